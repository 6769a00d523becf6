// Picks the coarsening for a matrix, and a cheaper one for any level where that stalls or fills.
#pragma once

#include "algebra/product.hpp"
#include "engine/hints.hpp"
#include "solvers/preconditioners/multigrid/coarsening/interpolation.hpp"
#include "solvers/preconditioners/multigrid/options.hpp"

namespace spgpu::solvers {

/// All that leads from a level's values to those of Pᴴ·A·P.
struct Transfer {
  std::unique_ptr<Interpolation> interpolation;
  Pattern p;
  Canonical r;
  ProductPattern ap;
  ProductPattern rap;

  [[nodiscard]] int64_t bytes() const {
    return interpolation->bytes() + p.bytes() + r.pattern.bytes() + r.inputMap.order.bytes() +
           ap.bytes() + rap.bytes();
  }
};

/// For a product on the way to the next level, and for that level.
struct FillBudget {
  ProductLimits product;
  ProductLimits coarse;
};

/// A transfer from a divided level, with its values. New ones take a new set-up.
struct DividedTransfer {
  Csr p;
  Csr r;
  LevelMatrix coarse;
};

class Coarsener {
 public:
  Coarsener(const Queue& queue, const LevelMatrix& finest, const Hints& hints,
            const MultigridOptions& options);

  /// For the next level to be coarsened.
  [[nodiscard]] bool aggregates() const { return modes_.count > 0; }
  [[nodiscard]] const NearNullSpace& modes() const { return modes_; }

  /// Leaves P's values. Null if the level has no coarser one that would help.
  std::unique_ptr<Transfer> coarsen(const Queue& queue, const LevelMatrix& level, Bytes& weights);
  /// The same for a divided level, which then has its ghosts' fine diagonals and weights.
  std::optional<DividedTransfer> coarsenDivided(const Queue& queue, LevelMatrix& level,
                                                bool isFinest);
  /// Goes with the gathering of a level.
  void gather(const Queue& queue, const LevelMatrix& divided);

 private:
  [[nodiscard]] FillBudget budgetFor(const LevelMatrix& level) const;
  void spend(int64_t entries) { entriesLeft_ = greater<int64_t>(entriesLeft_ - entries, 0); }
  /// The first result of form(prolongation, budget), from the best prolongator to the cheapest.
  template <class Form>
  auto aggregate(const Queue& queue, const LevelMatrix& level, const Form& form);

  NearNullSpace modes_;
  double mostProducts_;  ///< In any one product.
  int64_t entriesLeft_;  ///< For all coarser levels together.
};

}  // namespace spgpu::solvers
