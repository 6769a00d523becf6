// preconditioner=direct: the complete factors of this rank's rows, by the multifrontal method.
#include "direct/solver.hpp"
#include "solvers/core/traits.hpp"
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
    return factor_ ? 2 * (factor_->bytes() + factor_->analysis()->sizes().depth * bytesPerLevel)
                   : 0;
  }
  [[nodiscard]] bool isExact() const override { return !options_.acceptsSingular; }
  [[nodiscard]] double errorOfApplication() const override {
    return factor_ && followsValues() ? factor_->errorOfSolve() : INFINITY;
  }

 private:
  [[nodiscard]] bool hasWork() const { return rows() > 0 && !isFinal_; }

  /// Of this rank's block.
  [[nodiscard]] Traits traitsIn(const Space& space) const {
    const Phase phase("reading");
    const auto block = makeOperator({std::shared_ptr<Matrix>(), const_cast<Matrix*>(&matrix_)});
    return findTraits(space.local(), *block, RowScales(space.local(), *block));
  }

  /// A rank's block may be singular though the whole is not.
  [[nodiscard]] bool mayBeSingular(const Space& space) const {
    return space.ranks != nullptr || options_.acceptsSingular || matrix_.hints().nullSpace ||
           (options_.knowsConstants && traitsIn(space).hasConstantNullVector);
  }

  Arrays build(const Space& space) override {
    if (hasWork() && !matrix_.isUpdatable()) factor_.reset();  // It has failed.
    Arrays arrays = factor_ ? Arrays::kept : Arrays::moved;
    const auto discard = [&](std::unique_ptr<direct::Factor> old) {
      arrays = Arrays::moved;
      if (isInGraphs()) old->factor(space.context);  // As well as its old pivots allow.
      retire(std::move(old));
    };
    collectively(space.ranks, [&] {
      if (!hasWork()) return;
      direct::Options options = options_;
      options.mustBeRegular |= space.ranks != nullptr;
      direct::findFactor(space.context,
                         {matrix_, options, [&] { return traitsIn(space).mayBeDefinite(); },
                          [&] { return mayBeSingular(space); }, discard},
                         factor_);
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
    const direct::Analysis& analysis = *factor_->analysis();
    const int sides = factor_->sides();
    const double flops = sides * (isComplexType(matrix_.type()) ? 4 : 1) * analysis.sizes().flops;
    const direct::PivotSummary pivots = factor_->summary();
    const auto yesIf = [](bool holds) { return holds ? "yes" : "no"; };
    std::string facts =
        fact("factor-kind", nameOf(factor_->kind())) +
        fact("factor-ordering", nameOf(analysis.order())) +
        fact("factor-matching", yesIf(pivots.isMatched)) +
        fact("factor-entries", sides * analysis.sizes().entries - (sides - 1) * rows()) +
        fact("factor-flops", std::llround(flops)) + fact("fronts", analysis.tree().count) +
        fact("largest-front", analysis.sizes().largestFront) +
        fact("delayed-pivots", pivots.delayed) + fact("perturbed-pivots", pivots.perturbed);
    // The rest would be of other values, or of a graph's factorisation that has failed.
    if (isKept() || std::isnan(pivots.logDeterminant)) return facts;
    facts += fact("log-determinant", shortest(pivots.logDeterminant));
    if (const std::optional<direct::Inertia>& inertia = pivots.inertia) {
      facts +=
          fact("inertia", text(inertia->positive, ',', inertia->negative, ',', inertia->zero)) +
          fact("inertia-exact", yesIf(inertia->isExact));
    }
    return facts;
  }
  [[nodiscard]] bool needsPadding() const override { return false; }

  std::optional<Pool::Clearance> clearance_;  ///< From the destructor on.
  const Matrix& matrix_;
  direct::Options options_;
  std::unique_ptr<direct::Factor> factor_;  ///< Null until it is built, and without rows.
  bool isFinal_ = false;                    ///< Whether it is of values that cannot change.
};

}  // namespace

std::unique_ptr<Preconditioner> makeDirect(const Space& /*space*/,
                                           const Preconditioner::Origin& origin,
                                           const PreconditionerOptions& options) {
  return std::make_unique<Direct>(origin, options.direct);
}

}  // namespace spgpu::solvers
