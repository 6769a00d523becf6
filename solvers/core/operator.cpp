#include "solvers/core/operator.hpp"

#include "engine/multiply.hpp"
#include "runtime/error.hpp"
#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

class MatrixOperator : public Operator {
 public:
  explicit MatrixOperator(std::shared_ptr<Matrix> matrix)
      : Operator(matrix->shape().rows, matrix->shape().cols), matrix_(std::move(matrix)) {}

  PartialDots applyWithDots(const Space& space, const Columns& x, const Columns& y,
                            const WantedDots& wanted, const Terms& terms) override {
    if (space.queue().onHost() || matrix_->shape().entries == 0)
      return Operator::applyWithDots(space, x, y, wanted, terms);
    const int64_t count = dotPartCount(*matrix_);
    const int64_t doubles = isComplexType(space.type) ? 2 * count : count;
    Vectors<double>& parts = wanted.room;
    if (parts.count() == 0 || parts.pitch() < doubles)
      parts = {{space.context, Type::realDouble, doubles, nullptr}, 2};
    run(space, terms, x, y, wanted.w, {parts[0], parts[1]});
    return {parts[0], parts[1], count};
  }

  [[nodiscard]] const Matrix* localMatrix() const override { return matrix_.get(); }

 private:
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    run(space, {operation}, x, y, nullptr, {});
  }
  void multiplyAndAdd(const Space& space, const Terms& terms, const Columns& x,
                      const Columns& y) override {
    run(space, terms, x, y, nullptr, {});
  }

  void run(const Space& space, const Terms& terms, const Columns& x, const Columns& y,
           const void* w, std::array<void*, 2> parts) const {
    withType(space.type, [&](auto zero) {
      using T = decltype(zero);
      const DotParts<T> wanted{static_cast<const T*>(w), static_cast<DoubleOf<T>*>(parts[0]),
                               static_cast<DoubleOf<T>*>(parts[1])};
      const Columns& addend = terms.beta != 0 ? terms.z : y;
      spgpu::multiply<T>(space.context, *matrix_, {terms.operation, Order::columnMajor, x.count},
                         {static_cast<const T*>(x.data), 1, x.pitch},
                         {fromParts<T>(terms.alpha, 0.0),
                          fromParts<T>(terms.beta, 0.0),
                          {static_cast<const T*>(addend.data), 1, addend.pitch},
                          {static_cast<T*>(y.data), 1, y.pitch},
                          nullptr,
                          wanted});
    });
  }

  std::shared_ptr<Matrix> matrix_;
};

class FunctionOperator : public Operator {
 public:
  FunctionOperator(int64_t rows, ApplyFunction function)
      : Operator(rows, rows), function_(std::move(function)) {}

  [[nodiscard]] bool hasCallbacks() const override { return true; }

 private:
  void multiply(const Space& /*space*/, Operation operation, const Columns& x,
                const Columns& y) override {
    if (operation != Operation::plain) fail(Status::unsupported, "a callback has no transpose");
    function_(x, y);
  }

  ApplyFunction function_;
};

class Adjoint : public Operator {
 public:
  Adjoint(std::shared_ptr<Operator> original, Type type)
      : Operator(original->cols(), original->rows()),
        original_(std::move(original)),
        isReal_(!isComplexType(type)) {}

  [[nodiscard]] const Operator* original() const override { return original_.get(); }
  [[nodiscard]] bool isSquare() const override { return original_->isSquare(); }
  [[nodiscard]] bool hasTranspose() const override { return true; }
  [[nodiscard]] const void* diagonal() const override {
    return isReal_ ? original_->diagonal() : nullptr;
  }
  [[nodiscard]] int64_t cost() const override { return original_->cost(); }
  [[nodiscard]] bool hasCallbacks() const override { return original_->hasCallbacks(); }

 private:
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    multiplyAndAdd(space, {operation}, x, y);
  }
  void multiplyAndAdd(const Space& space, const Terms& terms, const Columns& x,
                      const Columns& y) override {
    if (terms.operation == Operation::transposed && !isReal_)
      fail(Status::unsupported, "an adjoint has no transpose");
    const Operation turned =
        terms.operation == Operation::plain ? Operation::adjoint : Operation::plain;
    original_->apply(space, x, y, {turned, terms.alpha, terms.beta, terms.z});
  }

  std::shared_ptr<Operator> original_;
  bool isReal_;
};

}  // namespace

void Operator::multiplyAndAdd(const Space& space, const Terms& terms, const Columns& x,
                              const Columns& y) {
  const Space results = space.withRows(terms.operation == Operation::plain ? rows_ : cols_);
  const WorkColumns product(results, x.count);
  multiply(space, terms.operation, x, product.all());
  const bool isInPlace = terms.z.data == y.data;
  combine(results, terms.alpha, product.all(), isInPlace ? terms.beta : 0, y);
  if (!isInPlace && terms.beta != 0) combine(results, terms.beta, terms.z, 1, y);
}

std::shared_ptr<Operator> makeOperator(std::shared_ptr<Matrix> matrix) {
  return std::make_shared<MatrixOperator>(std::move(matrix));
}

std::shared_ptr<Operator> makeOperator(const Queue& queue, Csr matrix) {
  return makeOperator(std::make_shared<Matrix>(queue, std::move(matrix), MatrixOptions{}));
}

std::shared_ptr<Operator> makeOperator(int64_t rows, ApplyFunction function) {
  return std::make_shared<FunctionOperator>(rows, std::move(function));
}

std::shared_ptr<Operator> adjointOf(std::shared_ptr<Operator> original, Type type) {
  return std::make_shared<Adjoint>(std::move(original), type);
}

int64_t bytesOf(const Operator& matrix) {
  const Matrix::Facts facts = matrix.localMatrix()->facts();
  return facts.bytes + facts.transposeBytes;
}

}  // namespace spgpu::solvers
