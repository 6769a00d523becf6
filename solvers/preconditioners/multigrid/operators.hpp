// The values of the operators that a cycle applies; cycle.hpp defines them. Each function queues
// their writing, in the order of a canonical pattern.
#pragma once

#include "solvers/preconditioners/multigrid/thinning.hpp"

namespace spgpu::solvers {

/// In the level's type, or in single precision.
struct Destination {
  Type type;
  void* values;
};

constexpr int mostDenseRows = 128;

void writeCopy(const Queue& queue, ValuesView values, int64_t count, Destination destination);

/// S = I - W·A, of the thinned A.
void writeIteration(const Queue& queue, const LevelMatrix& level, const Thinning& thinning,
                    Destination destination);

/// W·A, in the level's type.
Bytes scaledValues(const Queue& queue, const LevelMatrix& level);

/// W(coarse)·R·W(fine)⁻¹
void writeRestriction(const Queue& queue, const CsrRef& restriction, const LevelMatrix& fine,
                      const LevelMatrix& coarse, Destination destination);

/// (W·A)⁻¹, as a dense matrix. It leaves out what is singular within that relative error.
void writeInverse(const Queue& queue, const LevelMatrix& level, double noise,
                  Destination destination);

}  // namespace spgpu::solvers
