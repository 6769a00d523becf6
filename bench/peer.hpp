// cuSPARSE, given every algorithm and format that it has for a product.
#pragma once

#include "bench/operands.hpp"
#include "bench/peer_formats.hpp"

struct cusparseContext;

namespace spgpu::bench {

struct PeerTime {
  std::string algorithm;
  double microseconds;
  double setupMicroseconds;  ///< Of the preprocessing call; conversions are not counted.
};

/// Among the algorithms that ran and gave the right result.
struct PeerTimes {
  std::optional<PeerTime> csr;
  std::optional<PeerTime> best;
};

std::string peerVersion();

class Peer {
 public:
  /// The queue must be a GPU's.
  explicit Peer(const Queue& queue);
  ~Peer();
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

  [[nodiscard]] PeerTimes measure(const Workload& workload, const Operands& operands,
                                  const Buffer<Expected>& expected) const;

 private:
  cusparseContext* handle_ = nullptr;
};

}  // namespace spgpu::bench
