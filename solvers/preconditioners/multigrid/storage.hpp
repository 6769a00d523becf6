// The operators that a cycle applies, as prepared matrices. cycle.hpp defines them.
#pragma once

#include "solvers/core/operator.hpp"
#include "solvers/preconditioners/multigrid/operators.hpp"

namespace spgpu::solvers {

struct StoredOperator {
  std::shared_ptr<Matrix> matrix{};  ///< Of this rank's own columns.
  std::shared_ptr<Operator> whole{};
  int64_t borderBytes = 0;
};

/// Each `store` makes its operator, or gives it new values at the old addresses.
struct Storage {
  Type type;       ///< Of the vectors,
  Type levelType;  ///< and of the sparse matrices.
  int finestRows;
  bool isUpdatable;

  void storeWeights(const Queue& queue, const LevelMatrix& finest,
                    std::shared_ptr<Operator>& stored) const;
  void storeIteration(const Queue& queue, const LevelMatrix& level, const Thinning& thinning,
                      StoredOperator& stored) const;
  /// `noise` is the relative error of the level's entries.
  void storeInverse(const Queue& queue, const LevelMatrix& level, double noise,
                    StoredOperator& stored) const;
  void storeProlongation(const Queue& queue, const CsrRef& p, const Division* coarse,
                         StoredOperator& stored) const;
  /// Both levels must have their weights.
  void storeRestriction(const Queue& queue, const CsrRef& r, const LevelMatrix& fine,
                        const LevelMatrix& coarse, StoredOperator& stored) const;
};

}  // namespace spgpu::solvers
