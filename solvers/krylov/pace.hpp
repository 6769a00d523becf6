// How many iterations to queue before the host synchronises. That idles the GPU, and iterations
// queued past convergence are wasted; no result depends on the balance.
#pragma once

#include "runtime/scalar.hpp"

namespace spgpu::solvers {

/// Those of its operators, and about a dozen vectors of so many elements.
int64_t bytesPerIteration(int64_t operatorBytes, int64_t elements, Type type);

/// The iterations in one graph, from the bytes that one of them moves.
int iterationsPerBatch(int64_t bytes);

/// For a column whose residual has gone from `first` to `latest` in so many iterations. At least 1.
int batchesBeforeSynchronising(int perBatch, int64_t iterations, double first, double latest,
                               double target);

}  // namespace spgpu::solvers
