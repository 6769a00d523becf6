// preconditioner=amg: one V-cycle of algebraic multigrid.
#include "solvers/preconditioners/multigrid/hierarchy.hpp"
#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {
namespace {

/// A GPU moves about so many in the time of the launches on one small level.
constexpr int64_t bytesPerLevel = 30000000;

class Multigrid : public Preconditioner {
 public:
  Multigrid(const Origin& origin, const MultigridOptions& options)
      : Preconditioner(origin), options_(options) {}

  [[nodiscard]] int64_t bytes() const override { return hierarchy_ ? hierarchy_->bytes() : 0; }

  [[nodiscard]] int64_t cost() const override {
    if (!hierarchy_) return 0;
    const Cycle& cycle = hierarchy_->cycle();
    int64_t sweep = 2 * hierarchy_->operatorBytes();
    for (const Cycle::Level& level : cycle.levels)
      sweep += bytesPerLevel + (level.smoother ? 2 * level.smoother->cost() : 0);
    return cycle.sweeps * sweep;
  }

 private:
  Arrays build(const Space& space) override {
    if (!onAnyRank(space.ranks, space.rows > 0)) return Arrays::kept;
    const Pool::Scope scope(space.context.pool(), space.queue());
    if (!onAnyRank(space.ranks, !hierarchy_ || !hierarchy_->update(space.queue(), isInGraphs())))
      return Arrays::kept;
    retire(std::move(hierarchy_));
    auto made = std::make_unique<Hierarchy>(system(), space.ranks, options_);
    collectively(space.ranks, [&] { made->setUp(space.queue()); });
    hierarchy_ = std::move(made);
    ++setUps_;
    return Arrays::moved;
  }

  void multiply(const Space& space, Operation operation, const Columns& r,
                const Columns& z) override {
    if (hierarchy_) hierarchy_->cycle().apply(space, operation, r, z);
  }

  [[nodiscard]] std::string findings() const override {
    return fact("setups", setUps_) + (hierarchy_ ? hierarchy_->findings() : fact("levels", 0));
  }
  [[nodiscard]] bool needsPadding() const override { return false; }

  MultigridOptions options_;
  std::unique_ptr<Hierarchy> hierarchy_;  ///< Null until it is built, and without rows.
  int64_t setUps_ = 0;
};

}  // namespace

std::unique_ptr<Preconditioner> makeMultigrid(const Space& /*space*/,
                                              const Preconditioner::Origin& origin,
                                              const PreconditionerOptions& options) {
  return std::make_unique<Multigrid>(origin, options);
}

}  // namespace spgpu::solvers
