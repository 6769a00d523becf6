// Knyazev's LOBPCG (2001), with the orthonormal basis of Duersch, Shao, Yang and Gu (arXiv
// 1704.07458).
#pragma once

#include "solvers/eigen/pencil.hpp"
#include "solvers/eigen/verdict.hpp"
#include "solvers/krylov/group.hpp"

namespace spgpu::solvers {

struct EigenResults {
  std::vector<PairResult> pairs;
  int64_t iterations = 0;
  int width = 0;  ///< The pairs and their guard vectors.
};

struct EigenTask {
  const Pencil& pencil;
  const PencilOutline& outline;
  const EigenOptions& options;
  /// The preconditioner or null, for the lowest Ritz pair of sign·A so far.
  std::function<Operator*(const PairResult& lowest)> preconditionerFor;
  const Monitor& monitor;
  Columns x;  ///< Its count is that of the pairs, and its data may be null.
  int starts;
};

/// It has finished on return, and writes X only if it does not throw.
EigenResults runLobpcg(const Space& space, const EigenTask& task);

}  // namespace spgpu::solvers
