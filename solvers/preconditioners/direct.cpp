// preconditioner=direct: the complete factors of this rank's rows, by the multifrontal method.
#include "direct/cholesky.hpp"
#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {
namespace {

class Direct : public Preconditioner {
 public:
  Direct(const Origin& origin, const direct::Options& options)
      : Preconditioner(origin), matrix_(*system().localMatrix()), options_(options) {}
  ~Direct() override { clearance_.emplace(matrix_.device()); }
  Direct(const Direct&) = delete;
  Direct& operator=(const Direct&) = delete;

  [[nodiscard]] int64_t bytes() const override { return factor_ ? factor_->bytes() : 0; }
  [[nodiscard]] int64_t cost() const override {
    constexpr int64_t bytesPerLevel = 30000000;  // A GPU moves so many while it waits for a front.
    return factor_ ? 2 * (factor_->bytes() + factor_->analysis().sizes().depth * bytesPerLevel) : 0;
  }
  [[nodiscard]] bool isExact() const override { return true; }

 private:
  [[nodiscard]] bool hasWork() const { return rows() > 0 && !isFinal_; }

  Arrays build(const Space& space) override {
    if (hasWork() && !matrix_.isUpdatable()) factor_.reset();  // It has failed.
    const Arrays arrays = factor_ ? Arrays::kept : Arrays::moved;
    collectively(space.ranks, [&] {
      if (!hasWork()) return;
      if (!factor_)
        factor_ = std::make_unique<direct::Cholesky>(space.context, matrix_, options_.order);
      factor_->factor(space.context);
      factor_->check(space.context);
      isFinal_ = !matrix_.isUpdatable();
    });
    return arrays;
  }

  bool queueBuild(const Space& space) override {
    if (hasWork()) factor_->factor(space.context);
    return true;
  }

  void multiply(const Space& space, Operation operation, const Columns& r,
                const Columns& z) override {
    if (factor_)
      factor_->solve(space.context, operation,
                     {space.type, r.count, r.data, r.pitch, z.data, z.pitch});
  }

  [[nodiscard]] std::string findings() const override {
    if (!factor_) return {};
    const direct::Analysis& analysis = factor_->analysis();
    const double flops = (isComplexType(matrix_.type()) ? 4 : 1) * analysis.sizes().flops;
    std::string facts =
        fact("factor-kind", "cholesky") + fact("factor-ordering", nameOf(analysis.order())) +
        fact("factor-entries", analysis.sizes().entries) +
        fact("factor-flops", std::llround(flops)) + fact("fronts", analysis.tree().count) +
        fact("largest-front", analysis.sizes().largestFront) + fact("perturbed-pivots", 0);
    const auto [isNegative, logarithm] = factor_->determinant();
    if (!std::isfinite(logarithm)) return facts;  // A graph's factorisation has failed.
    return facts + fact("log-determinant", shortest(logarithm)) +
           fact("inertia", text(isNegative ? 0 : rows(), ',', isNegative ? rows() : 0, ",0"));
  }
  [[nodiscard]] bool needsPadding() const override { return false; }

  std::optional<Pool::Clearance> clearance_;  ///< From the destructor on.
  const Matrix& matrix_;
  direct::Options options_;
  std::unique_ptr<direct::Cholesky> factor_;  ///< Null until it is built, and without rows.
  bool isFinal_ = false;                      ///< Whether it is of values that cannot change.
};

}  // namespace

std::unique_ptr<Preconditioner> makeDirect(const Space& /*space*/,
                                           const Preconditioner::Origin& origin,
                                           const PreconditionerOptions& options) {
  return std::make_unique<Direct>(origin, options.direct);
}

}  // namespace spgpu::solvers
