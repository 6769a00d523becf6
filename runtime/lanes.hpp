// Work for 32 lanes that is written once: a warp does it on a GPU, and a loop on the host.
// Control flow outside the lambdas must be the same for all lanes.
#pragma once

#include "runtime/parallel.hpp"

namespace spgpu::lanes {

#ifdef __CUDA_ARCH__
constexpr int perThread = 1;
#else
constexpr int perThread = warpLanes;
#endif

/// A value for each lane. Only that lane may touch it.
template <class T>
struct Own {
  SPGPU_INLINE T& operator[](int lane) { return values[lane % perThread]; }
  SPGPU_INLINE T operator[](int lane) const { return values[lane % perThread]; }

  T values[perThread] = {};
};

/// Calls body(lane) for every lane. What they write to memory is then visible to all.
template <class Body>
SPGPU_INLINE void each(const Body& body) {
#ifdef __CUDA_ARCH__
  body(static_cast<int>(threadIdx.x % warpLanes));
  __syncwarp();
#else
  for (int lane = 0; lane < warpLanes; ++lane) body(lane);
#endif
}

template <class Body>
SPGPU_INLINE void once(const Body& body) {
#ifdef __CUDA_ARCH__
  if (threadIdx.x % warpLanes == 0) body();
  __syncwarp();
#else
  body();
#endif
}

/// A bit for each lane that satisfies the predicate.
template <class Predicate>
SPGPU_INLINE uint32_t vote(const Predicate& predicate) {
#ifdef __CUDA_ARCH__
  return __ballot_sync(~0U, predicate(static_cast<int>(threadIdx.x % warpLanes)));
#else
  uint32_t votes = 0;
  for (int lane = 0; lane < warpLanes; ++lane) votes |= (predicate(lane) ? 1U : 0U) << lane;
  return votes;
#endif
}

template <class Value, class Combine>
SPGPU_INLINE auto reduce(const Value& value, const Combine& combine) {
#ifdef __CUDA_ARCH__
  auto result = value(static_cast<int>(threadIdx.x % warpLanes));
  for (int bit = 1; bit < warpLanes; bit *= 2) {
    result = combine(result, __shfl_xor_sync(~0U, result, bit));
  }
#else
  auto result = value(0);
  for (int lane = 1; lane < warpLanes; ++lane) result = combine(result, value(lane));
#endif
  return result;
}

template <class Value>
SPGPU_INLINE auto sum(const Value& value) {
  return reduce(value, [](auto left, auto right) { return left + right; });
}

template <class Value>
SPGPU_INLINE auto least(const Value& value) {
  return reduce(value, [](auto left, auto right) { return lesser(left, right); });
}

template <class Value>
SPGPU_INLINE auto greatest(const Value& value) {
  return reduce(value, [](auto left, auto right) { return greater(left, right); });
}

SPGPU_INLINE int count(uint32_t votes) {
#ifdef __CUDA_ARCH__
  return __popc(votes);
#else
  return __builtin_popcount(votes);
#endif
}

SPGPU_INLINE int countBefore(uint32_t votes, int lane) {
  return count(votes & ((1U << lane) - 1));
}

/// The first lane that voted; 32 if none did.
SPGPU_INLINE int first(uint32_t votes) {
  return count(~votes & (votes - 1));
}

/// Queues body(index) for every index below `count`, with 32 lanes for each.
template <class Body>
void forEach(const Queue& queue, int64_t count, const Body& body) {
  const int threads = queue.onHost() ? 1 : warpLanes;
  const auto run = [=] SPGPU_HOST_DEVICE(int64_t thread) { body(thread * perThread / warpLanes); };
  spgpu::forEach(queue, count * threads, run, 8 * warpLanes);
}

}  // namespace spgpu::lanes
