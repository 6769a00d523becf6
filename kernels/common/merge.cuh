// Sums over a block and over a grid, in an order that the launch's shape alone decides.
#pragma once

#include "kernels/common/access.cuh"
#include "kernels/common/warp.cuh"

namespace spgpu::cuda {

/// Applies `change` to each word of an object, so that any sum can be shuffled and loaded.
template <class Object, class Change>
__device__ __forceinline__ Object byWords(Object object, const Change& change) {
  unsigned words[sizeof object / sizeof(unsigned)];
  memcpy(words, &object, sizeof object);
  unrolled<sizeof object / sizeof(unsigned)>(
      [&](int index) { words[index] = change(words[index], index); });
  memcpy(&object, words, sizeof object);
  return object;
}

/// The first thread gets the total. The whole block calls it.
template <int Threads, class Sum, class Merge>
__device__ __forceinline__ Sum mergeBlock(Sum sum, const Merge& merge) {
  constexpr int warps = Threads / warpLanes;
  __shared__ Sum ofWarps[warps];
  const auto mergeLanes = [&](int lanes) {
#pragma unroll
    for (int bit = 1; bit < lanes; bit *= 2) {
      sum =
          merge(sum, byWords(sum, [&](unsigned word, int) { return exchangeWithLane(word, bit); }));
    }
  };
  mergeLanes(warpLanes);
  if (threadIdx.x % warpLanes == 0) ofWarps[threadIdx.x / warpLanes] = sum;
  __syncthreads();
  sum = ofWarps[threadIdx.x % warps];
  mergeLanes(warps);
  return sum;
}

/// Publishes this thread's writes, and says whether it is the last of `count` to do so. The last
/// sees what the others published, and leaves the counter at 0.
__device__ __forceinline__ bool countIn(unsigned* counter, unsigned count) {
  unsigned before = 0;
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(counter), "r"(count - 1)
               : "memory");
  return before == count - 1;
}

/// The memory through which the blocks of a grid add up one sum.
template <class Sum>
struct GridReduction {
  unsigned blocks;
  Sum* sums;          ///< One for each block.
  unsigned* counter;  ///< At 0.
};

/// Each block leaves its sum, and the last to finish merges them in order. True in the one thread
/// whose `sum` is then the total. All threads call it.
template <int Threads, class Sum, class Merge>
__device__ __forceinline__ bool mergeBlocks(Sum& sum, unsigned block,
                                            const GridReduction<Sum>& reduction,
                                            const Merge& merge) {
  sum = mergeBlock<Threads>(sum, merge);
  if (reduction.blocks > 1) {
    bool isLast = false;
    if (threadIdx.x == 0) {
      reduction.sums[block] = sum;
      isLast = countIn(reduction.counter, reduction.blocks);
    }
    if (!__syncthreads_or(isLast)) return false;
    sum = {};
#pragma unroll 4
    for (unsigned other = threadIdx.x; other < reduction.blocks; other += Threads) {
      const auto* words = reinterpret_cast<const unsigned*>(reduction.sums + other);
      sum = merge(sum, byWords(sum, [&](unsigned, int index) {
                    return load<Access::coherent>(words + index);
                  }));
    }
    sum = mergeBlock<Threads>(sum, merge);
  }
  return threadIdx.x == 0;
}

/// As few blocks as take no more turns, so that the last turn is not left to some of them.
inline int64_t blocksForTiles(int64_t tiles, int64_t mostAtOnce) {
  return tiles > 1 ? divideUp(tiles, divideUp(tiles, mostAtOnce)) : 1;
}

}  // namespace spgpu::cuda
