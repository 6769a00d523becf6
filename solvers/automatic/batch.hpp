// Many systems of one pattern, each with its own values, right-hand side and result.
#pragma once

#include "direct/band_batch.hpp"
#include "solvers/krylov/group.hpp"

namespace spgpu::solvers {

/// They can name only the tolerances.
SolverOptions parseBatchOptions(const char* words, Type type);

/// `pattern` is square and updatable, and each column of `values` is as its `setValues` takes one.
/// X is NaN for a system that is singular or not finite. It has finished on return.
std::vector<ColumnResult> solveBatch(Context& context, const Matrix& pattern, const Columns& values,
                                     const Columns& b, const Columns& x,
                                     const SolverOptions& options);

}  // namespace spgpu::solvers
