#include "runtime/staging.hpp"

#include <cuda_runtime_api.h>
#include <omp.h>

#include <array>
#include <cstring>
#include <mutex>

#include "runtime/error.hpp"
#include "runtime/memory.hpp"
#include "runtime/owned.hpp"

namespace spgpu {
namespace {

struct StagingPolicy {
  static constexpr int64_t pieceBytes = 4 << 20;
  static constexpr int pieces = 3;
  static constexpr int mostThreads = 8;
  static constexpr int64_t bytesForThread = 128 << 10;
};

/// One for the process. It is registered, not allocated, by CUDA, so a reset cannot take it away.
alignas(4096) std::array<unsigned char, StagingPolicy::pieces * StagingPolicy::pieceBytes> ring;
std::mutex ringMutex;

bool pinRing() {
  if (residenceOf(ring.data()).kind != Residence::Kind::pageable ||
      cudaHostRegister(ring.data(), ring.size(), cudaHostRegisterPortable) == cudaSuccess)
    return true;
  cudaGetLastError();
  return false;
}

void copyWithThreads(unsigned char* destination, const unsigned char* source, int64_t bytes) {
  constexpr int64_t share = StagingPolicy::bytesForThread;
#pragma omp parallel for num_threads(lesser(omp_get_max_threads(), StagingPolicy::mostThreads))
  for (int64_t first = 0; first < bytes; first += share)
    std::memcpy(destination + first, source + first, lesser(share, bytes - first));
}

class Transfer {
 public:
  Transfer(const Queue& queue, void* destination, const void* source, int64_t bytes)
      : queue_(queue),
        destination_(static_cast<unsigned char*>(destination)),
        source_(static_cast<const unsigned char*>(source)),
        bytes_(bytes),
        count_(divideUp(bytes, StagingPolicy::pieceBytes)) {
    for (Owned<cudaEvent_t>& kept : events_) {
      cudaEvent_t event = nullptr;
      checkCuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
      kept = {event, ReleaseOn{queue.device}};
    }
  }

  void upload() const {
    for (int64_t piece = 0; piece < count_; ++piece) {
      await(piece);
      copyWithThreads(bufferOf(piece), source_ + startOf(piece), sizeOf(piece));
      send(piece, destination_ + startOf(piece), bufferOf(piece));
    }
    queue_.wait();
  }

  void download() const {
    for (int64_t piece = -StagingPolicy::pieces; piece < count_; ++piece) {
      if (piece >= 0) {
        await(piece);
        copyWithThreads(destination_ + startOf(piece), bufferOf(piece), sizeOf(piece));
      }
      const int64_t next = piece + StagingPolicy::pieces;
      if (next < count_) send(next, bufferOf(next), source_ + startOf(next));
    }
  }

 private:
  static int64_t startOf(int64_t piece) { return piece * StagingPolicy::pieceBytes; }
  static unsigned char* bufferOf(int64_t piece) {
    return ring.data() + startOf(piece % StagingPolicy::pieces);
  }
  [[nodiscard]] int64_t sizeOf(int64_t piece) const {
    return lesser(StagingPolicy::pieceBytes, bytes_ - startOf(piece));
  }
  [[nodiscard]] cudaEvent_t eventOf(int64_t piece) const {
    return events_.at(piece % StagingPolicy::pieces).get();
  }

  void send(int64_t piece, void* to, const void* from) const {
    checkCuda(cudaMemcpyAsync(to, from, sizeOf(piece), cudaMemcpyDefault, queue_.stream), "copy");
    checkCuda(cudaEventRecord(eventOf(piece), queue_.stream), "record an event");
  }
  /// For the last copy that used its buffer.
  void await(int64_t piece) const { checkCuda(cudaEventSynchronize(eventOf(piece)), "copy"); }

  const Queue& queue_;
  unsigned char* destination_;
  const unsigned char* source_;
  int64_t bytes_;
  int64_t count_;
  std::array<Owned<cudaEvent_t>, StagingPolicy::pieces> events_;
};

}  // namespace

bool copyByStaging(const Queue& queue, void* destination, const void* source, int64_t bytes) {
  using Kind = Residence::Kind;
  if (bytes < StagingPolicy::pieceBytes || queue.isCapturing()) return false;
  const Kind from = residenceOf(source).kind;
  const Kind to = residenceOf(destination).kind;
  const bool isUpload = from == Kind::pageable && to == Kind::device;
  if (!isUpload && (from != Kind::device || to != Kind::pageable)) return false;
  queue.wait();  // Earlier work may write the source, and should not hold up the ring.
  const std::unique_lock lock(ringMutex, std::try_to_lock);
  if (!lock || !pinRing()) return false;
  const Transfer transfer(queue, destination, source, bytes);
  isUpload ? transfer.upload() : transfer.download();
  return true;
}

}  // namespace spgpu
