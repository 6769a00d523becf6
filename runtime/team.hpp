// Work for a team of threads that is written once. On a GPU a team is some lanes of a warp, or a
// whole block; on the host it is one thread.
//
// The teams of a warp go in step: all must make the same calls of a team's methods, unless a whole
// team returns from the body. A loop that has such a call in it therefore asks `goesOn`.
#pragma once

#include <algorithm>
#include <cstring>

#include "runtime/parallel.hpp"

namespace spgpu {

struct TeamShape {
  int lanes;      ///< A power of 2.
  int bytes = 0;  ///< Of memory that only this team sees.

  static constexpr int mostBytes = 48 * 1024;
};

/// The least power of 2 that is not below `wanted`, within these bounds.
inline int lanesFor(int64_t wanted, int most = warpLanes) {
  return 1 << bitsFor(lesser<int64_t>(wanted, most));
}

struct Team {
  int lane;
  int size;
  unsigned char* memory;

  [[nodiscard]] SPGPU_INLINE bool leads() const { return lane == 0; }

  /// Calls body(index) for this lane's share of a range.
  template <class Index, class Body>
  SPGPU_INLINE void each(Index first, Index end, const Body& body) const {
    for (Index index = first + lane; index < end; index += size) body(index);
  }

  /// What the lanes have written is then visible to all.
  SPGPU_INLINE void synchronise() const {
#ifdef __CUDA_ARCH__
    size > warpLanes ? __syncthreads() : __syncwarp();
#endif
  }

  /// Whether this team, or one that goes in step with it, wants to.
  [[nodiscard]] SPGPU_INLINE bool goesOn(bool wanted) const {
#ifdef __CUDA_ARCH__
    return __any_sync(~0U, wanted) != 0;
#else
    return wanted;
#endif
  }

  /// Of keys in the team's memory. A GPU uses Batcher's bitonic network, in the form in which every
  /// comparison puts the lesser key first, so that the count need not be a power of 2.
  SPGPU_INLINE void sort(int* keys, int count) const {
#ifdef __CUDA_ARCH__
    for (int run = 1; goesOn(run < count); run *= 2) {
      for (int gap = run; gap > 0; gap /= 2) {
        for (int pair = lane;; pair += size) {
          const int low = pair + (pair & -gap);
          const int high = gap == run ? low ^ (2 * run - 1) : low + gap;
          if (low >= count) break;
          if (high >= count) continue;
          const int first = keys[low];
          const int second = keys[high];
          keys[low] = lesser(first, second);
          keys[high] = greater(first, second);
        }
        synchronise();
      }
    }
#else
    std::sort(keys, keys + count);
#endif
  }

  // The next six are for teams within a warp.

  /// The value that the lane of this number has.
  template <class T>
  [[nodiscard]] SPGPU_INLINE T from([[maybe_unused]] int source, T value) const {
#ifdef __CUDA_ARCH__
    int words[sizeof(T) / sizeof(int)];
    memcpy(words, &value, sizeof value);
    for (int& word : words) word = __shfl_sync(~0U, word, source, size);
    memcpy(&value, words, sizeof value);
#endif
    return value;
  }

  /// All lanes get the result, so `combine` must commute.
  template <class T, class Combine>
  [[nodiscard]] SPGPU_INLINE T reduce(T value, [[maybe_unused]] const Combine& combine) const {
#ifdef __CUDA_ARCH__
#pragma unroll
    for (int bit = 1; bit < warpLanes; bit *= 2) {
      if (bit >= size) break;
      int words[sizeof(T) / sizeof(int)];
      memcpy(words, &value, sizeof value);
      for (int& word : words) word = __shfl_xor_sync(~0U, word, bit);
      T other;
      memcpy(&other, words, sizeof other);
      value = combine(value, other);
    }
#endif
    return value;
  }
  template <class T>
  [[nodiscard]] SPGPU_INLINE T sum(T value) const {
    return reduce(value, [](T left, T right) { return left + right; });
  }
  template <class T>
  [[nodiscard]] SPGPU_INLINE T greatest(T value) const {
#if __CUDA_ARCH__ >= 800
    if constexpr (std::is_same_v<T, int>) {
      if (size == warpLanes) return __reduce_max_sync(~0U, value);
    }
#endif
    return reduce(value, [](T left, T right) { return greater(left, right); });
  }

  [[nodiscard]] SPGPU_INLINE int least(int value) const {
    return ~greatest(~value);
  }

  /// Calls visit(index, place) for the indices that are kept, whose places count up from `place`.
  template <class Keeps, class Visit>
  SPGPU_INLINE void compact(int64_t first, int64_t end, int64_t place, const Keeps& keeps,
                            const Visit& visit) const {
    for (int64_t index = first + lane; goesOn(index < end); index += size) {
      const bool isKept = index < end && keeps(index);
#ifdef __CUDA_ARCH__
      const unsigned kept = __ballot_sync(~0U, isKept) >> (threadIdx.x % warpLanes - lane)
                                                              << (warpLanes - size);
      if (isKept) visit(index, place + __popc(kept << 1 << (size - 1 - lane)));
      place += __popc(kept);
#else
      if (isKept) visit(index, place++);
#endif
    }
  }

  // Atomic changes to the team's memory. Those with a result give the old value.

  SPGPU_INLINE int exchangeIf(int* target, int expected, int value) const {
#ifdef __CUDA_ARCH__
    return atomicCAS(target, expected, value);
#else
    return *target == expected ? std::exchange(*target, value) : *target;
#endif
  }
  SPGPU_INLINE int increment(int* target) const {
#ifdef __CUDA_ARCH__
    return atomicAdd(target, 1);
#else
    return (*target)++;
#endif
  }
  SPGPU_INLINE void setBits(uint32_t* target, uint32_t bits) const {
#ifdef __CUDA_ARCH__
    atomicOr(target, bits);
#else
    *target |= bits;
#endif
  }
  SPGPU_INLINE void raise(int* target, int value) const {
#ifdef __CUDA_ARCH__
    atomicMax(target, value);
#else
    *target = greater(*target, value);
#endif
  }
};

/// Adds 1 to a counter that all teams share, and returns its old value.
SPGPU_INLINE int atomicIncrement(int* counter) {
#ifdef __CUDA_ARCH__
  return atomicAdd(counter, 1);
#else
  return __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
#endif
}

/// For a word that other threads of the same loop may write, where either value will do.
template <class T>
SPGPU_INLINE T relaxedLoad(const T* word) {
#ifdef __CUDA_ARCH__
  return *word;
#else
  return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}

template <class T>
SPGPU_INLINE void relaxedStore(T* word, T value) {
#ifdef __CUDA_ARCH__
  *word = value;
#else
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
#endif
}

/// For a word that all threads raise. A GPU may look in its L1 cache first, or they would queue.
SPGPU_INLINE void raiseShared(int64_t* target, int64_t value) {
  if (relaxedLoad(target) >= value) return;
#if __CUDA_ARCH__ >= 800
  // At first all threads come here, so only the best of a warp goes on.
  const unsigned peers = __activemask();
  int haveOneTarget = 0;
  __match_all_sync(peers, reinterpret_cast<uint64_t>(target), &haveOneTarget);
  if (haveOneTarget != 0) {
    const auto high = static_cast<int>(value >> 32);
    const bool isHighest = high == __reduce_max_sync(peers, high);
    const uint32_t low = isHighest ? static_cast<uint32_t>(value) : 0;
    const bool isBest = low == __reduce_max_sync(peers, low) && isHighest;
    if (__ffs(__ballot_sync(peers, isBest)) - 1 != threadIdx.x % warpLanes) return;
  }
#endif
  atomicRaise(target, value);
}

#ifdef __CUDACC__
template <class Body>
__global__ void teamKernel(int64_t count, int laneBits, int bytes, Body body) {
  extern __shared__ __align__(16) unsigned char teamMemory[];
  const int size = 1 << laneBits;
  const int64_t index = (int64_t{blockIdx.x} * blockDim.x + threadIdx.x) >> laneBits;
  if (index >= count) return;
  body(Team{static_cast<int>(threadIdx.x) & (size - 1), size,
            teamMemory + (threadIdx.x >> laneBits) * bytes},
       index);
}

/// Queues body(team, index) for every index below `count`.
template <class Body>
void forEachTeam(const Queue& queue, int64_t count, TeamShape shape, const Body& body) {
  if (count <= 0) return;
  if (queue.onHost()) {
    const auto alone = [&](int64_t index) {
      alignas(16) unsigned char memory[TeamShape::mostBytes];
      body(Team{0, 1, memory}, index);
    };
    return forEachOnHost(count, alone, 8 * shape.lanes);
  }
  // An odd number of 16 bytes, so that teams at the same place in theirs use different banks.
  const int bytes = shape.bytes > 0 ? static_cast<int>(roundUp(shape.bytes, 16)) | 16 : 0;
  int threads = shape.lanes > warpLanes ? shape.lanes : 128;
  while (threads > greater(shape.lanes, +warpLanes) &&
         threads / shape.lanes * bytes > TeamShape::mostBytes)
    threads /= 2;
  const Grid grid{divideUp(count * shape.lanes, threads), threads, threads / shape.lanes * bytes};
  launchKernel(queue, teamKernel<Body>, grid, false, count, bitsFor(shape.lanes), bytes, body);
}
#endif

}  // namespace spgpu
