// cuSPARSE, given all that a competent user would try for a product: every algorithm and format,
// a stored transpose, and a loop of SpMVs over the columns.
#pragma once

#include "bench/operands.hpp"
#include "bench/peers/peer_formats.hpp"

struct cusparseContext;

namespace spgpu::bench {

struct PeerTime {
  std::string algorithm;
  double microseconds;
  double setupMicroseconds;  ///< Of the preprocessing call; conversions are not counted.
};

/// An algorithm that has run and given the right result.
struct PeerEntry {
  std::string algorithm;
  bool isCsr;
  bool transposesByFlag;
  double setupMicroseconds;
  Work product;
};

struct PeerTimes {
  void add(const PeerEntry& entry, double microseconds);

  std::optional<PeerTime> csr;
  std::optional<PeerTime> best;
  std::optional<PeerTime> byFlag;  ///< Of a transposed product, without a stored transpose.
};

std::string peerVersion();

class Peer {
 public:
  /// The queue must be a GPU's.
  explicit Peer(const Queue& queue);
  ~Peer();
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

  /// The ways to compute op(A)·X that give what is expected. The workload must outlive them.
  [[nodiscard]] std::vector<PeerEntry> enter(const client::UploadedCsr& workload,
                                             spgpuOperation_t op, const Operands& operands,
                                             const Buffer<Expected>& expected) const;

 private:
  cusparseContext* handle_ = nullptr;
};

}  // namespace spgpu::bench
