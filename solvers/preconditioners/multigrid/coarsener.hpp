// Picks the coarsening for a matrix, and a cheaper one for any level where that stalls or fills.
#pragma once

#include "algebra/product.hpp"
#include "engine/hints.hpp"
#include "solvers/preconditioners/multigrid/interpolation.hpp"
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

class Coarsener {
 public:
  Coarsener(const Queue& queue, const LevelMatrix& finest, const Hints& hints,
            const MultigridOptions& options);

  /// For the next level to be coarsened.
  [[nodiscard]] bool aggregates() const { return modes_.count > 0; }
  [[nodiscard]] const NearNullSpace& modes() const { return modes_; }

  /// Leaves P's values. Null if the level has no coarser one that would help.
  std::unique_ptr<Transfer> coarsen(const Queue& queue, const LevelMatrix& level, Bytes& weights);

 private:
  NearNullSpace modes_;
  int64_t entriesLeft_;  ///< For all coarser levels together.
};

}  // namespace spgpu::solvers
