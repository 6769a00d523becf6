// The workload in cuSPARSE's other two formats, where they suit it.
#pragma once

#include <optional>

#include "algebra/transpose.hpp"
#include "client/uploaded_csr.hpp"

namespace spgpu::bench {

struct PeerArrays {
  int size;  ///< The rows of a slice, or of a block.
  Buffer<int> offsets;
  Buffer<int> columns;
  Bytes values;
};

/// Nothing if padding would more than triple the entries.
std::optional<PeerArrays> toSlicedEll(const client::UploadedCsr& workload);

/// With row-major blocks. Nothing unless the matrix consists of full, aligned blocks.
std::optional<PeerArrays> toBsr(const client::UploadedCsr& workload);

/// A copy of the transpose, or of the conjugate transpose, such as the library keeps for itself.
struct StoredTranspose {
  StoredTranspose(const client::UploadedCsr& original, spgpuOperation_t op)
      : matrix(transpose({}, original.host, {original.type, original.hostValues.data()},
                         op == SPGPU_OP_C)),
        uploaded(original.queue, matrix, original.type, false) {}

  Csr matrix;
  client::UploadedCsr uploaded;
};

}  // namespace spgpu::bench
