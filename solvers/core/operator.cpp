#include "solvers/core/operator.hpp"

#include "engine/multiply.hpp"

namespace spgpu::solvers {
namespace {

class MatrixOperator : public Operator {
 public:
  explicit MatrixOperator(std::shared_ptr<Matrix> matrix) : matrix_(std::move(matrix)) {}

  void apply(const Space& space, const Columns& x, const Columns& y) override {
    multiplyWith(space, x, y, nullptr, {});
  }

  PartialDots applyWithDots(const Space& space, const Columns& x, const Columns& y,
                            const void* w) override {
    const StoredMatrix& stored = matrix_->stored();
    if (space.queue().onHost() || stored.shape.entries == 0)
      return Operator::applyWithDots(space, x, y, w);
    const int64_t count = std::visit([](const auto& layout) { return dotPartCount(layout.view()); },
                                     stored.choice.layout);
    if (parts_.count() == 0) {
      const int64_t doubles = isComplexType(space.type) ? 2 * count : count;
      parts_ = {{space.context, Type::realDouble, doubles, nullptr}, 2};
    }
    multiplyWith(space, x, y, w, {parts_[0], parts_[1]});
    return {parts_[0], parts_[1], count};
  }

  [[nodiscard]] const Matrix* localMatrix() const override { return matrix_.get(); }

 private:
  void multiplyWith(const Space& space, const Columns& x, const Columns& y, const void* w,
                    std::array<void*, 2> parts) const {
    withType(space.type, [&](auto zero) {
      using T = decltype(zero);
      auto* result = static_cast<T*>(y.data);
      const DotParts<T> wanted{static_cast<const T*>(w), static_cast<DoubleOf<T>*>(parts[0]),
                               static_cast<DoubleOf<T>*>(parts[1])};
      multiply<T>(
          space.context, *matrix_, {Operation::plain, Order::columnMajor, x.count},
          {static_cast<const T*>(x.data), 1, x.pitch},
          {fromParts<T>(1, 0), zero, {result, 1, y.pitch}, {result, 1, y.pitch}, nullptr, wanted});
    });
  }

  std::shared_ptr<Matrix> matrix_;
  Vectors<double> parts_;
};

class FunctionOperator : public Operator {
 public:
  FunctionOperator(ApplyFunction function, std::shared_ptr<Matrix> local)
      : function_(std::move(function)), local_(std::move(local)) {}

  void apply(const Space& /*space*/, const Columns& x, const Columns& y) override {
    function_(x, y);
  }
  [[nodiscard]] const Matrix* localMatrix() const override { return local_.get(); }
  [[nodiscard]] bool isCapturable() const override { return false; }

 private:
  ApplyFunction function_;
  std::shared_ptr<Matrix> local_;
};

}  // namespace

std::unique_ptr<Operator> makeOperator(std::shared_ptr<Matrix> matrix) {
  return std::make_unique<MatrixOperator>(std::move(matrix));
}

std::unique_ptr<Operator> makeOperator(ApplyFunction function, std::shared_ptr<Matrix> local) {
  return std::make_unique<FunctionOperator>(std::move(function), std::move(local));
}

}  // namespace spgpu::solvers
