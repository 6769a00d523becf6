// The workload in cuSPARSE's other two formats, where they suit it.
#pragma once

#include <optional>

#include "client/workload.hpp"

namespace spgpu::bench {

struct PeerArrays {
  int size;  ///< The rows of a slice, or of a block.
  Buffer<int> offsets;
  Buffer<int> columns;
  Bytes values;
};

/// Nothing if padding would more than triple the entries.
std::optional<PeerArrays> toSlicedEll(const Workload& workload);

/// With row-major blocks. Nothing unless the matrix consists of full, aligned blocks.
std::optional<PeerArrays> toBsr(const Workload& workload);

}  // namespace spgpu::bench
