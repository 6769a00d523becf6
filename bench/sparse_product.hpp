// Checks and times A·A, from CSR to CSR.
#pragma once

#include "bench/peers/peer.hpp"

namespace spgpu::bench {

struct SparseProductResult {
  int64_t entries = 0;
  double microseconds = 0;
  double recomputeMicroseconds = 0;
  int64_t bytes = 0;      ///< Of the result,
  int64_t peakBytes = 0;  ///< and the most on the way to it.
  bool correct = false;
  std::optional<PeerTime> peer{};
};

SparseProductResult measureSparseProduct(const client::Handle& handle,
                                         const client::UploadedCsr& workload,
                                         const std::string& matrixOptions, bool withPeer);

}  // namespace spgpu::bench
