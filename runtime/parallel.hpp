// Loops over functors that are written once and run on either back end.
#pragma once

#include <array>

#include "runtime/buffer.hpp"
#include "runtime/error.hpp"
#include "runtime/launch.hpp"

namespace spgpu {

/// Calls body(index) for every index below `count`, in no order. `weight` is roughly the number of
/// elements that one call handles.
template <class Body>
void forEachOnHost(int64_t count, const Body& body, int64_t weight = 1) {
  const int64_t chunk = divideUp(8192, weight);
#pragma omp parallel for schedule(dynamic, chunk) if (count > chunk)
  for (int64_t index = 0; index < count; ++index) body(index);
}

#ifdef __CUDACC__
template <class Body>
__global__ void forEachKernel(int64_t count, Body body) {
  const int64_t stride = int64_t{gridDim.x} * blockDim.x;
  for (int64_t index = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; index < count;
       index += stride) {
    body(index);
  }
}

/// Queues the same on either back end.
template <class Body>
void forEach(const Queue& queue, int64_t count, const Body& body, int64_t weight = 1) {
  if (count <= 0) return;
  if (queue.onHost()) return forEachOnHost(count, body, weight);
  const int threads = weight > 1 ? 64 : 256;  // Few, heavy calls must still spread over the GPU.
  const Grid grid{lesser<int64_t>(divideUp(count, threads), 1 << 24), threads};
  launchKernel(queue, forEachKernel<Body>, grid, false, count, body);
}
#else
template <class Body>
void forEach(const Queue& /*queue*/, int64_t /*count*/, const Body& /*body*/,
             int64_t /*weight*/ = 1) {
  static_assert(sizeof(Body) == 0, "only a .cu file can queue on a GPU; or use forEachOnHost");
}
#endif

// Integer atomics only: their result does not depend on the order of the threads.

SPGPU_INLINE void atomicIncrease(int64_t* target, int64_t amount) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(target), static_cast<unsigned long long>(amount));
#else
  __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
#endif
}

SPGPU_INLINE void atomicRaise(int64_t* target, int64_t value) {
#ifdef __CUDA_ARCH__
  if (*static_cast<volatile int64_t*>(target) < value) {
    atomicMax(reinterpret_cast<long long*>(target), static_cast<long long>(value));
  }
#else
  int64_t seen = __atomic_load_n(target, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n(target, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
#endif
}

/// Runs body(index, totals) for every index, and returns the totals, which start as all zeros
/// and which the body changes atomically.
template <class Totals, class Body>
Totals tally(const Queue& queue, int64_t count, const Body& body, int64_t weight = 1) {
  const auto totals = Buffer<Totals>::filled(queue, 1, 0);
  Totals* target = totals.data();
  forEach(
      queue, count, [=] SPGPU_HOST_DEVICE(int64_t index) { body(index, *target); }, weight);
  return fetch(queue, target);
}

/// The first index below `count` that satisfies the predicate, or `count`.
template <class Predicate>
int64_t findFirst(const Queue& queue, int64_t count, const Predicate& predicate) {
  return count - tally<int64_t>(queue, count, [=] SPGPU_HOST_DEVICE(int64_t index, int64_t & left) {
           if (predicate(index)) atomicRaise(&left, count - index);
         });
}

/// The first index in [first, last) whose element is not below `value`, or `last`.
template <class T>
SPGPU_INLINE int64_t lowerBound(const T* sorted, int64_t first, int64_t last, T value) {
  while (first < last) {
    const int64_t middle = first + (last - first) / 2;
    if (sorted[middle] < value) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

}  // namespace spgpu
