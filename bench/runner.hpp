// Checks and times the products of one matrix, by the method of docs/performance.md.
#pragma once

#include "bench/peers/peer.hpp"

namespace spgpu::bench {

struct Request {
  std::vector<std::string> formats;
  std::string options;  ///< Further words for every creation.
  std::vector<client::Form> forms;
};

/// What it costs to have the matrix in one format.
struct Setup {
  std::string format;
  client::MatrixFacts facts;
  int64_t csrBytes = 0;
  int64_t peakBytes = 0;  ///< The most that creation held at once, the matrix included.
  double creationMicroseconds = 0;
  double setValuesMicroseconds = 0;
  bool setValuesCorrect = false;
  std::optional<double> transposeMicroseconds;
};

struct Result {
  std::string format;
  client::Form form;
  bool correct = false;
  double microseconds = 0;
  double flops = 0;
  double bytes = 0;                         ///< Those of the floor.
  std::optional<double> setupMicroseconds;  ///< Creation, and transposing if the product needs it.
  double floorMicroseconds = 0;
  std::optional<double> formatFloorMicroseconds;  ///< Of a classic call, with all of its arrays.
  PeerTimes peer;
};

/// Hears of each measurement as it is made.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void skipped(const std::string& format, const std::string& reason) = 0;
  virtual void prepared(const Setup& setup) = 0;
  virtual void measured(const Result& result) = 0;
};

class Runner {
 public:
  /// The handle's device must be current. The host back end has no peer.
  Runner(const client::Handle& handle, bool withPeer);

  [[nodiscard]] double copyBytesPerMicrosecond() const { return copySpeed_; }
  [[nodiscard]] bool hasPeer() const { return peer_.has_value(); }
  void run(const client::UploadedCsr& workload, const Request& request, Listener& listener) const;

 private:
  const client::Handle& handle_;
  double copySpeed_;
  std::optional<Peer> peer_;
};

}  // namespace spgpu::bench
