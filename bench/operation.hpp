// Checks and times a call that has no sparse matrix, beside cuBLAS where that has the like.
#pragma once

#include "bench/peers/blas_peer.hpp"
#include "bench/peers/peer.hpp"
#include "runtime/error.hpp"

namespace spgpu::bench {

struct OperationResult {
  std::string name;
  std::string type;
  std::vector<std::pair<const char*, int64_t>> sizes;
  bool correct = false;
  double microseconds = 0;
  double floorMicroseconds = 0;
  std::optional<PeerTime> peer{};
};

class OperationBench {
 public:
  using Report = std::function<void(const OperationResult&)>;
  /// Sets the operands up, runs the work once, and says whether the result is right.
  using Check = std::function<bool(const Work&)>;
  using PeerWork = std::function<void(const BlasPeer&)>;

  OperationBench(const client::Handle& handle, double copyBytesPerMicrosecond, bool withPeer,
                 Report report)
      : handle_(handle), copySpeed_(copyBytesPerMicrosecond), report_(std::move(report)) {
    if (withPeer) peer_.emplace(handle.queue());
  }

  [[nodiscard]] const client::Handle& handle() const { return handle_; }

  /// `bytes` are those that it must read and write. The peer counts only if it is right too.
  void measure(OperationResult result, int64_t bytes, const Check& check, const Work& work,
               const PeerWork& peerWork = {}) const {
    result.correct = check(work);
    std::vector<Work> works{work};
    const Work peer = [&] { peerWork(*peer_); };
    try {
      if (peer_ && peerWork && check(peer)) works.push_back(peer);
    } catch (const Error& error) {
      if (error.status() != Status::unsupported) throw;
    }
    const std::vector<double> times = timeInTurns(handle_.queue(), works);
    client::check(spgpuGetLastStatus(handle_));
    result.microseconds = times[0];
    result.floorMicroseconds = static_cast<double>(bytes) / copySpeed_;
    if (times.size() > 1) result.peer = {"cuBLAS", times[1], 0};
    report_(result);
  }

 private:
  const client::Handle& handle_;
  double copySpeed_;
  Report report_;
  std::optional<BlasPeer> peer_;
};

}  // namespace spgpu::bench
