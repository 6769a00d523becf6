// Checks and times ILU(0): its set-up, and its two triangular solves.
#pragma once

#include "bench/peers/peer.hpp"

namespace spgpu::bench {

struct FactorResult {
  static constexpr int blockColumns = 8;

  int levels = 0;
  double setupMicroseconds = 0;  ///< From CSR on the device, with the creation of the matrix.
  double microseconds = 0;
  double blockMicroseconds = 0;
  int64_t bytes = 0;
  int64_t csrBytes = 0;
  bool correct = false;
  std::optional<PeerTime> peer{};
};

/// Refuses a matrix that needs a shift or lacks a diagonal entry, which the peer would not take.
FactorResult measureFactors(const client::Handle& handle, const client::UploadedCsr& workload,
                            const std::string& matrixOptions, bool withPeer);

}  // namespace spgpu::bench
