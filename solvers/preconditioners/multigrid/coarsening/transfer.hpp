// What a coarsening returns: the prolongation P and the restriction R.
#pragma once

#include "solvers/preconditioners/multigrid/coarsening/interpolation.hpp"

namespace spgpu::solvers {

class Transfer {
 public:
  /// R is Pᴴ. On the finest level it also negates the equations whose diagonal is negative.
  /// Unless it is updatable, it keeps nothing but P and R.
  Transfer(const Queue& queue, LevelMatrix& level, Prolongation found, bool isFinest,
           bool isUpdatable);

  /// New values in the old patterns.
  void update(const Queue& queue, LevelMatrix& level);
  [[nodiscard]] int64_t bytes() const;

  Csr p;
  Csr r;
  std::shared_ptr<Division> coarse;  ///< Null unless the level is divided.

 private:
  void findRestriction(const Queue& queue, LevelMatrix& level);

  bool isFinest_;
  std::unique_ptr<Interpolation> interpolation_;
  Buffer<int64_t> order_;  ///< Of R's entries in P.
};

}  // namespace spgpu::solvers
