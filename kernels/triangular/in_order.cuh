// One persistent kernel for work in which each row waits for earlier ones.
//
// It cannot hang, whichever blocks the GPU runs and in whatever order: a block claims its work by a
// ticket once it is running, and waits only for work with an earlier ticket, or for other warps of
// its own.
#pragma once

#include "formats/triangle.hpp"
#include "kernels/common/access.cuh"
#include "runtime/error.hpp"
#include "runtime/team.hpp"

namespace spgpu {

namespace cuda {

constexpr int threadsInOrder = 256;
/// On a multiprocessor. More would only poll, and keep memory from the warps whose turn it is.
constexpr int blocksInOrder = 4;
/// A level has more work for each column, so that more warps have their turn at once.
constexpr int blocksForManyColumns = 8;

/// Calls body(item) with a thread for each of `count` items. The last ticket starts as all ones.
template <class Body>
__global__ void __launch_bounds__(threadsInOrder)
    ticketKernel(int64_t count, unsigned* lastTicket, Body body) {
  __shared__ unsigned ticket;
  for (;;) {
    if (threadIdx.x == 0) ticket = atomicAdd(lastTicket, 1) + 1;
    __syncthreads();
    const int64_t first = int64_t{ticket} * threadsInOrder;
    __syncthreads();
    if (first >= count) return;
    body(first + threadIdx.x);
  }
}

/// Whole warps are called, also beyond the count.
template <class Body>
void forEachByTicket(const Queue& queue, int64_t count, unsigned* lastTicket, const Body& body,
                     int blocksEach = blocksInOrder) {
  int multiprocessors = 0;
  checkCuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, queue.device),
            "counting the multiprocessors");
  const int mostBlocks = multiprocessors * blocksEach;
  const Grid grid{lesser<int64_t>(divideUp(count, threadsInOrder), mostBlocks), threadsInOrder};
  if (count > 0) launchKernel(queue, ticketKernel<Body>, grid, false, count, lastTicket, body);
}

/// For a word that another warp polls.
template <class T>
__device__ __forceinline__ void publish(T* target, T value) {
  *static_cast<volatile T*>(target) = value;
}
template <class Real>
__device__ __forceinline__ void publish(Complex<Real>* target, Complex<Real> value) {
  publish(&target->real, value.real);
  publish(&target->imaginary, value.imaginary);
}

// An unknown can be its own flag. It starts with all bits set, a NaN that no result is allowed to
// be.

__device__ __forceinline__ bool isPending(float part) {
  return __float_as_int(part) == -1;
}
__device__ __forceinline__ bool isPending(double part) {
  return __double_as_longlong(part) == -1;
}
/// The parts may arrive one by one.
template <class Real>
__device__ __forceinline__ bool isPending(Complex<Real> value) {
  return isPending(value.real) || isPending(value.imaginary);
}

template <class T>
__device__ __forceinline__ T neverPending(T value) {
  const auto tidy = [](RealOf<T> part) {
    return isPending(part) ? static_cast<RealOf<T>>(NAN) : part;
  };
  return fromParts<T>(tidy(realPart(value)), tidy(imaginaryPart(value)));
}

/// Polls a word that says whether other data is ready, so that later loads see that data.
__device__ __forceinline__ int acquire(const int* word) {
  int value = 0;
  asm volatile("ld.acquire.gpu.global.b32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
  return value;
}

/// A team's row in a slice, and its column of a block. The teams that have no row must still go in
/// step with the others, and get the position of the first.
struct SliceRow : Team {
  __device__ SliceRow(const Slice& slice, int thread, int columns = 1)
      : Team{thread & ((1 << slice.laneBits) - 1), 1 << slice.laneBits, nullptr} {
    const int team = thread >> slice.laneBits;
    const int row = columns > 1 ? team / columns : team;
    exists = row < slice.rows;
    position = slice.first + (exists ? row : 0);
    column = team - row * columns;
  }

  bool exists;
  int position;
  int column;
};

}  // namespace cuda

/// Calls body(position) for every row on the host, level by level.
template <class Body>
void forEachInOrderOnHost(const TriangleView& triangle, const Body& body) {
  constexpr int fewestRowsForThreads = 2048;
  for (int level = 0; level < triangle.levels; ++level) {
    const int first = triangle.levelStarts[level];
    const int end = triangle.levelStarts[level + 1];
    if (end - first < fewestRowsForThreads) {
      for (int position = first; position < end; ++position) body(position);
      continue;
    }
#pragma omp parallel for
    for (int position = first; position < end; ++position) body(position);
  }
}

}  // namespace spgpu
