// One launch: each block leaves a sum, and the last to finish merges them in order. Which thread
// takes which element depends on the length alone, not on alignment or the number of columns.
#include "kernels/cuda/access.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/reduction.hpp"

namespace spgpu::cuda {
namespace {

template <class Fold>
struct ReductionPolicy {
  static constexpr int threads = 256;
  static constexpr int blocksPerMultiprocessor = 4;
  static constexpr int packet = widestPacket<typename Fold::Value>;
  static constexpr int rounds = 8 / Fold::operands;  ///< Packets in flight from each operand.
  static constexpr int tileLength = threads * rounds * packet;
  static constexpr int64_t mostBlocks = 1 << 16;  ///< In one launch, which bounds the scratch.
};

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
template <class Fold, class Sum>
__device__ __forceinline__ Sum mergeBlock(Sum sum) {
  constexpr int warps = ReductionPolicy<Fold>::threads / warpLanes;
  __shared__ Sum ofWarps[warps];
  const auto mergeLanes = [&](int lanes) {
#pragma unroll
    for (int bit = 1; bit < lanes; bit *= 2) {
      sum = Fold::merge(
          sum, byWords(sum, [&](unsigned word, int) { return exchangeWithLane(word, bit); }));
    }
  };
  mergeLanes(warpLanes);
  if (threadIdx.x % warpLanes == 0) ofWarps[threadIdx.x / warpLanes] = sum;
  __syncthreads();
  sum = ofWarps[threadIdx.x % warps];
  mergeLanes(warps);
  return sum;
}

/// Elements from `left` on count as zeros, which no fold minds.
template <bool Wide, class T>
__device__ __forceinline__ Packet<T, widestPacket<T>> loadPacket(const T* source, int64_t left) {
  using Elements = Packet<T, widestPacket<T>>;
  if (Wide) return load<Access::reused>(reinterpret_cast<const Elements*>(source));
  Elements elements;
  unrolled<widestPacket<T>>(
      [&](int index) { elements[index] = loadIf<Access::reused>(index < left, source + index); });
  return elements;
}

template <bool Wide, class Fold, class Sum, class T>
__device__ __forceinline__ Sum addTile(const Fold& fold, Sum sum, const T* first, const T* second,
                                       int64_t left) {
  using Policy = ReductionPolicy<Fold>;
  Packet<T, Policy::packet> firsts[Policy::rounds];
  Packet<T, Policy::packet> seconds[Policy::rounds]{};
  unrolled<Policy::rounds>([&](int round) {
    const int offset = (round * Policy::threads + threadIdx.x) * Policy::packet;
    firsts[round] = loadPacket<Wide>(first + offset, left - offset);
    if (Fold::operands == 2) seconds[round] = loadPacket<Wide>(second + offset, left - offset);
  });
  unrolled<Policy::rounds>([&](int round) {
    unrolled<Policy::packet>(
        [&](int index) { sum = fold.add(sum, firsts[round][index], seconds[round][index]); });
  });
  return sum;
}

/// Publishes this thread's writes, and says whether it is the last of `count` to do so. The last
/// sees what the others published, and leaves the counter at 0.
__device__ __forceinline__ bool countIn(unsigned* counter, unsigned count) {
  unsigned before = 0;
#if __CUDA_ARCH__ >= 700
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(counter), "r"(count - 1)
               : "memory");
#else
  __threadfence();
  before = atomicInc(counter, count - 1);
  __threadfence();
#endif
  return before == count - 1;
}

template <class Fold>
struct Shares {
  int64_t firstResult;
  unsigned results;  ///< Neighbouring blocks take them, and share columns in L2.
  unsigned blocks;   ///< For each.
  typename Fold::Sum* sums;
  unsigned* counters;
};

template <class Fold>
__global__ void __launch_bounds__(ReductionPolicy<Fold>::threads,
                                  ReductionPolicy<Fold>::blocksPerMultiprocessor)
    reductionKernel(const Reduction<Fold> job, const Shares<Fold> shares) {
  using Policy = ReductionPolicy<Fold>;
  using Sum = typename Fold::Sum;
  const unsigned own = blockIdx.x % shares.results;
  const unsigned block = blockIdx.x / shares.results;
  const auto* first = job.firstOf(shares.firstResult + own);
  const auto* second = job.secondOf(shares.firstResult + own);
  const bool aligned = rowsAreAligned(first, 0) && rowsAreAligned(second, 0);

  awaitEarlierKernels();
  Sum sum{};
  for (int64_t top = int64_t{block} * Policy::tileLength; top < job.extent.length;
       top += int64_t{shares.blocks} * Policy::tileLength) {
    const int64_t left = job.extent.length - top;
    sum = aligned && left >= Policy::tileLength
              ? addTile<true>(job.fold, sum, first + top, second + top, left)
              : addTile<false>(job.fold, sum, first + top, second + top, left);
  }
  sum = mergeBlock<Fold>(sum);

  if (shares.blocks > 1) {
    Sum* sums = shares.sums + own * shares.blocks;
    bool isLast = false;
    if (threadIdx.x == 0) {
      sums[block] = sum;
      isLast = countIn(shares.counters + own, shares.blocks);
    }
    if (!__syncthreads_or(isLast)) return;
    sum = {};
    for (unsigned other = threadIdx.x; other < shares.blocks; other += Policy::threads) {
      const auto* words = reinterpret_cast<const unsigned*>(sums + other);
      sum = Fold::merge(sum, byWords(sum, [&](unsigned, int index) {
                          return load<Access::coherent>(words + index);
                        }));
    }
    sum = mergeBlock<Fold>(sum);
  }
  if (threadIdx.x == 0) job.results[shares.firstResult + own] = Fold::finish(sum);
}

}  // namespace

template <class Fold>
void reduce(Context& context, const Reduction<Fold>& job) {
  using Policy = ReductionPolicy<Fold>;
  const Launcher launcher(context);
  const int64_t tiles = greater<int64_t>(divideUp(job.extent.length, Policy::tileLength), 1);
  // As few blocks as take no more turns, so that the last turn is not left to some of them.
  const int64_t blocks =
      divideUp(tiles, divideUp(tiles, launcher.multiprocessors * Policy::blocksPerMultiprocessor));
  const int64_t together = lesser(job.resultCount(), Policy::mostBlocks / blocks);
  Scratch& scratch = context.scratch();
  if (blocks > 1)
    scratch.reserve(context.queue(),
                    {together * blocks * int64_t{sizeof(typename Fold::Sum)}, together});
  for (int64_t first = 0; first < job.resultCount(); first += together) {
    const Shares<Fold> shares{
        first, static_cast<unsigned>(lesser(together, job.resultCount() - first)),
        static_cast<unsigned>(blocks), reinterpret_cast<typename Fold::Sum*>(scratch.bytes()),
        scratch.counters()};
    launch(launcher, reductionKernel<Fold>, {shares.results * blocks, Policy::threads}, job,
           shares);
  }
}

#define SPGPU_STAMP_FOLD(Fold) template void reduce(Context&, const Reduction<Fold>&);
#define SPGPU_STAMP(T) SPGPU_FOR_EACH_FOLD(SPGPU_STAMP_FOLD, T)
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::cuda
