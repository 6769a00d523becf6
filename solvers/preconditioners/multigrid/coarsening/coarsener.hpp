// Picks the coarsening for a matrix, and a cheaper one for any level where that stalls or fills.
#pragma once

#include "engine/hints.hpp"
#include "solvers/preconditioners/multigrid/coarsening/galerkin.hpp"
#include "solvers/preconditioners/multigrid/options.hpp"

namespace spgpu::solvers {

/// All that leads from a level to the next.
struct Descent {
  Transfer transfer;
  Galerkin galerkin{};
};

class Coarsener {
 public:
  Coarsener(const Queue& queue, const LevelMatrix& finest, const Hints& hints,
            const MultigridOptions& options, bool isUpdatable);

  /// For the next level to be coarsened.
  [[nodiscard]] bool aggregates() const { return modes_.count > 0; }
  [[nodiscard]] const NearNullSpace& modes() const { return modes_; }

  /// With the Galerkin product begun. Null if the level has no coarser one that would help.
  std::unique_ptr<Descent> coarsen(const Queue& queue, LevelMatrix& level);
  /// Goes with the gathering of a level.
  void gather(const Queue& queue, const LevelMatrix& divided);

 private:
  [[nodiscard]] FillBudget budgetFor(const LevelMatrix& level) const;
  /// Null if the coarsening stalls or fills.
  std::unique_ptr<Descent> tryOut(const Queue& queue, LevelMatrix& level,
                                  std::optional<Prolongation> found, FillBudget budget) const;
  std::unique_ptr<Descent> aggregate(const Queue& queue, LevelMatrix& level,
                                     Prolongator prolongator, FillBudget budget);

  bool isUpdatable_;
  bool isAtFinest_ = true;
  NearNullSpace modes_;
  double mostProducts_;  ///< In any one product.
  int64_t entriesLeft_;  ///< For all coarser levels together.
};

}  // namespace spgpu::solvers
