// Work on columns between the runs of a method, whatever their type.
#pragma once

#include "solvers/core/space.hpp"

namespace spgpu::solvers {

/// The power of 2 that brings a norm near 1, within the type's range.
double scaleNearOne(Type type, double norm);

/// Queues Y = gain·X + keep·Y, for the columns of Y. A factor of 0 does not read its columns.
void combine(const Space& space, double gain, const Columns& x, double keep, const Columns& y);

/// Queues r = b - r, where r holds A·x. It is NaN wherever x is not finite, since an unknown whose
/// column of A is empty would otherwise leave no trace.
void subtractFrom(const Space& space, const Columns& b, const Columns& x, const Columns& r);

/// Queues the norm of one of the solver's own columns, which neither overflows nor underflows.
void findNorm(const Space& space, const Columns& column, double* result);

/// The same for any one column. It waits.
double normOf(const Space& space, const Columns& column);

/// The same of weights·column. Null stands for ones.
double weightedNorm(const Space& space, const void* weights, const Columns& column);

/// Queues y = weights·x for any columns, row by row. The weights have their type.
void weigh(const Space& space, const void* weights, const Columns& x, const Columns& y,
           bool conjugatesWeights = false);

/// Queues the filling of a column with real numbers from -1 to 1, which depend on the seed and on
/// the row among those of all ranks.
void fillRandomly(const Space& space, const Columns& column, int seed);

/// Queues y = ±gain·x for one column, with signs that depend only on the row among those of all
/// ranks.
void signRandomly(const Space& space, double gain, const Columns& x, const Columns& y);

}  // namespace spgpu::solvers
