// One launch. Which thread takes which element depends on the length alone, not on alignment or
// the number of columns.
#include "kernels/common/access.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/merge.cuh"
#include "kernels/vector/reduction.hpp"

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
  const GridReduction<Sum> reduction{shares.blocks, shares.sums + own * shares.blocks,
                                     shares.counters + own};
  const auto merge = [](Sum left, Sum right) { return Fold::merge(left, right); };
  if (mergeBlocks<Policy::threads>(sum, block, reduction, merge)) {
    job.results[shares.firstResult + own] = Fold::finish(sum);
  }
}

}  // namespace

template <class Fold>
void reduce(Context& context, const Reduction<Fold>& job) {
  using Policy = ReductionPolicy<Fold>;
  const Launcher launcher(context);
  const int64_t blocks = blocksForTiles(divideUp(job.extent.length, Policy::tileLength),
                                        launcher.multiprocessors * Policy::blocksPerMultiprocessor);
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
