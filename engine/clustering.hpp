// Builds the clustered copy of a matrix, where that pays.
#pragma once

#include "engine/stored_matrix.hpp"

namespace spgpu {

/// Null if its products would gain too little, or if there is no room to spare. It waits.
std::unique_ptr<ClusteredCopy> makeClusteredCopy(const Queue& queue, const StoredMatrix& matrix,
                                                 Type storedType, const MatrixOptions& options);

/// Queues the copying of the matrix's present values.
void updateClusteredCopy(const Queue& queue, const StoredMatrix& matrix, Type storedType);

}  // namespace spgpu
