// Finite volume codes divide each equation by its cell's volume. Coarse levels add equations up, so
// multigrid undoes that first: it looks for the positive D that makes D·|A| symmetric.
#pragma once

#include "formats/csr.hpp"

namespace spgpu::solvers {

/// D's diagonal. Empty if there is no such D, if the rows are even, or if it spans
/// too much, as it does for convection.
Buffer<double> findSymmetrisingScales(const Queue& queue, const CsrRef& a);

/// Queues the finding of D·A's values.
Bytes scaleRows(const Queue& queue, const CsrRef& a, const Buffer<double>& scales);

/// Queues the same for a vector.
Bytes scaleElements(const Queue& queue, ValuesView vector, const Buffer<double>& scales);

}  // namespace spgpu::solvers
