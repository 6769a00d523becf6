// amg-smoother=ilu. A sweep is x += (L·U)⁻¹·(b - W·A·x), with the incomplete factors of W·A, or of
// this rank's own block of it.
#include "solvers/core/columns.hpp"
#include "solvers/divided/entries.hpp"
#include "solvers/preconditioners/multigrid/operators.hpp"
#include "solvers/preconditioners/multigrid/options.hpp"

namespace spgpu::solvers {
namespace {

class IluSmoother : public Smoother {
 public:
  IluSmoother(const FactorOptions& options, Type type, bool isUpdatable)
      : options_(options), type_(type), isUpdatable_(isUpdatable) {}

  void build(const Queue& queue, const LevelMatrix& level) override {
    const Bytes values = scaledValues(queue, level);
    const CsrRef all{level.pattern, {level.type(), values.data()}};
    const Csr own = level.division ? leftPart(queue, all, level.rows()) : Csr();
    const CsrRef block = level.division ? own.ref() : all;
    if (!factors_) {
      factors_ = std::make_unique<IncompleteFactors>(queue, block.pattern, Factorisation::lu, type_,
                                                     options_, isUpdatable_);
    }
    factors_->factor(queue, block);
  }

  [[nodiscard]] Columns presmooth(const Visit& visit) const override {
    factors_->apply(visit.space, visit.b, visit.guess, {visit.operation});
    sweep(visit, visit.sweeps - 1);
    return visit.guess;
  }
  PartialDots postsmooth(const Visit& visit) const override {
    sweep(visit, visit.sweeps);
    return {};
  }
  [[nodiscard]] bool endsInOther(int /*sweeps*/) const override { return false; }

  [[nodiscard]] int64_t bytes() const override { return factors_->bytes(); }
  [[nodiscard]] int64_t cost() const override { return factors_->cost(); }

 private:
  void sweep(const Visit& visit, int times) const {
    for (int done = 0; done < times; ++done) {
      const Columns residual = visit.residualOf(visit.guess);
      factors_->apply(visit.space, residual, residual, {visit.operation});
      combine(visit.space, 1, residual, 1, visit.guess);
    }
  }

  FactorOptions options_;
  Type type_;
  bool isUpdatable_;
  std::unique_ptr<IncompleteFactors> factors_;
};

}  // namespace

std::unique_ptr<Smoother> makeIluSmoother(const MultigridOptions& options, Type type,
                                          bool isUpdatable) {
  return std::make_unique<IluSmoother>(options.ilu, type, isUpdatable);
}

}  // namespace spgpu::solvers
