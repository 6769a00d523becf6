// preconditioner=amg: one V-cycle of algebraic multigrid.
#include "solvers/preconditioners/multigrid/hierarchy.hpp"
#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {
namespace {

class Multigrid : public Preconditioner {
 public:
  Multigrid(const Origin& origin, const MultigridOptions& options)
      : Preconditioner(origin), options_(options) {}

  [[nodiscard]] int64_t bytes() const override { return hierarchy_ ? bytesOf(*hierarchy_) : 0; }
  [[nodiscard]] int64_t cost() const override { return hierarchy_ ? costOf(*hierarchy_) : 0; }

  PartialDots applyWithDots(const Space& space, const Columns& r, const Columns& z,
                            const WantedDots& dots, const Terms& terms) override {
    if (!hierarchy_ || terms.alpha != 1 || terms.beta != 0)
      return Preconditioner::applyWithDots(space, r, z, dots, terms);
    return hierarchy_->cycle.apply(space, terms.operation, r, z, &dots);
  }

 private:
  Arrays build(const Space& space) override {
    if (!onAnyRank(space.ranks, space.rows > 0)) return Arrays::kept;
    const Pool::Scope scope(space.context.pool(), space.queue());
    isUpdated_ = !onAnyRank(
        space.ranks, !hierarchy_ || !updateHierarchy(space.context, *hierarchy_, isInGraphs()));
    if (isUpdated_) return Arrays::kept;
    retire(std::move(hierarchy_));
    std::unique_ptr<Hierarchy> made;
    collectively(space.ranks, [&] { made = setUpHierarchy(space, system(), options_); });
    hierarchy_ = std::move(made);
    ++setUps_;
    return Arrays::moved;
  }

  [[nodiscard]] bool hasOldStructure() const override {
    return isUpdated_ && hierarchy_->storage.isUpdatable;
  }
  void forgetStructure() override { retire(std::move(hierarchy_)); }

  void multiply(const Space& space, Operation operation, const Columns& r,
                const Columns& z) override {
    if (hierarchy_) hierarchy_->cycle.apply(space, operation, r, z);
  }

  [[nodiscard]] std::string findings() const override {
    return fact("setups", setUps_) + (hierarchy_ ? factsOf(*hierarchy_) : fact("levels", 0));
  }
  [[nodiscard]] bool needsPadding() const override { return false; }

  MultigridOptions options_;
  std::unique_ptr<Hierarchy> hierarchy_;  ///< Null until it is built, and without rows.
  int64_t setUps_ = 0;
  bool isUpdated_ = false;  ///< By the last build, rather than set up.
};

}  // namespace

std::unique_ptr<Preconditioner> makeMultigrid(const Space& /*space*/,
                                              const Preconditioner::Origin& origin,
                                              const PreconditionerOptions& options) {
  return std::make_unique<Multigrid>(origin, options.amg);
}

}  // namespace spgpu::solvers
