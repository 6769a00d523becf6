// Low-precision GEMM: packs the factors, a panel at a time, and has them multiplied.
#include "kernels/dense/packed.cuh"

namespace spgpu::cuda {
namespace {

struct NarrowPolicy {
  static constexpr int threads = 256;
  static constexpr int64_t panelBytes = int64_t{1}
                                        << 27;  ///< Of each factor; it bounds the scratch.
  static constexpr int64_t mostInnerBytes = 16384;
};

template <class Input>
struct Source {
  Factor<Input> factor;
  int64_t outers;
  int64_t inners;
};

using Words = Packet<unsigned, 4>;

/// The 16 bytes from one element on, in the direction in which the factor runs.
template <class Input>
__device__ __forceinline__ Words readRun(const Source<Input>& source, int64_t outer,
                                         int64_t inner) {
  constexpr int count = widestPacket<Input>;
  const bool exists = outer < source.outers && inner < source.inners;
  const int64_t left = !exists                    ? 0
                       : source.factor.alongInner ? source.inners - inner
                                                  : source.outers - outer;
  const Input* first = source.factor.at(outer, inner);
  const bool wide = left >= count && rowsAreAligned(first, 0);
  Words words = loadIf<Access::streamed>(wide, reinterpret_cast<const Words*>(first));
  if (wide || left == 0) return words;
  unrolled<count>([&](int index) {
    constexpr int bytes = sizeof(Input);
    words[index * bytes / 4] |= loadIf<Access::reused>(index < left, first + index)
                                << (index * bytes % 4 * 8);
  });
  return words;
}

/// A block makes one brick. It reads it into shared memory as it lies, and then gathers its cores.
template <class Input>
__global__ void __launch_bounds__(NarrowPolicy::threads)
    packKernel(const Source<Input> a, const Source<Input> b, const unsigned bricksOfA,
               const unsigned depth, unsigned char* packed) {
  constexpr int bytes = sizeof(Input);
  constexpr int inners = Brick::innerBytes / bytes;
  constexpr int runs = Brick::bytes / widestAccess / NarrowPolicy::threads;
  __shared__ alignas(widestAccess) unsigned char lines[Brick::bytes + Brick::outers * widestAccess];
  const Source<Input> source = blockIdx.x < bricksOfA ? a : b;
  const unsigned brick = blockIdx.x - (blockIdx.x < bricksOfA ? 0 : bricksOfA);
  const int64_t top = int64_t{brick / depth} * Brick::outers;
  const int64_t first = brick % depth * inners;
  const bool alongInner = source.factor.alongInner;
  const int runsInLine =
      alongInner ? Brick::innerBytes / widestAccess : Brick::outers * bytes / widestAccess;
  const int pitch = (runsInLine + 1) * widestAccess;

  awaitEarlierKernels();
  Words words[runs];
  unrolled<runs>([&](int round) {
    const int run = round * NarrowPolicy::threads + threadIdx.x;
    const int place = run % runsInLine * widestPacket<Input>;
    words[round] = alongInner ? readRun(source, top + run / runsInLine, first + place)
                              : readRun(source, top + place, first + run / runsInLine);
  });
  unrolled<runs>([&](int round) {
    const int run = round * NarrowPolicy::threads + threadIdx.x;
    store<Access::plain>(
        reinterpret_cast<Words*>(lines + run / runsInLine * pitch) + run % runsInLine,
        words[round]);
  });
  __syncthreads();
  unrolled<runs>([&](int round) {
    const int run = round * NarrowPolicy::threads + threadIdx.x;
    const int outer = run % Brick::outers;
    const int innerByte = run / Brick::outers * widestAccess;
    Words core{};
    if (alongInner) {
      core = load<Access::plain>(reinterpret_cast<const Words*>(lines + outer * pitch + innerByte));
    } else {
      using Bits = std::conditional_t<bytes == 1, uint8_t, uint16_t>;
      unrolled<widestPacket<Input>>([&](int index) {
        const unsigned bits =
            reinterpret_cast<const Bits*>(lines + (innerByte / bytes + index) * pitch)[outer];
        core[index * bytes / 4] |= bits << (index * bytes % 4 * 8);
      });
    }
    store<Access::reused>(reinterpret_cast<Words*>(packed + int64_t{blockIdx.x} * Brick::bytes +
                                                   Brick::offsetOf(outer, innerByte)),
                          core);
  });
}

template <class T, class Input>
void multiplyPanel(Context& context, const Gemm<T, Input>& job, Abilities::Narrow ability) {
  using Packed = PackedGemm<T, Input>;
  const TileOrder order{divideUp(job.m, Packed::tileRows), divideUp(job.n, Packed::tileColumns)};
  const auto depth = static_cast<unsigned>(divideUp(job.k * sizeof(Input), Brick::innerBytes));
  const auto bricksOfA = static_cast<unsigned>(order.down * depth);
  const int64_t bricks = bricksOfA + order.across * 2 * depth;
  context.scratch().reserve(context.queue(), {bricks * Brick::bytes, 0});
  unsigned char* scratch = context.scratch().bytes();

  const Launcher launcher(context);
  launch(launcher, packKernel<Input>, {bricks, NarrowPolicy::threads},
         Source<Input>{job.a, job.m, job.k}, Source<Input>{job.b, job.n, job.k}, bricksOfA, depth,
         scratch);
  const Packed packed{job, order, static_cast<int>(depth), scratch,
                      scratch + int64_t{bricksOfA} * Brick::bytes};
  if (ability == Abilities::Narrow::warpGroup) return multiplyByWarpGroups(launcher, packed);
  multiplyByWarps(launcher, packed, ability == Abilities::Narrow::warp);
}

}  // namespace

template <class T, class Input>
void narrowGemm(Context& context, const Gemm<T, Input>& job, Abilities abilities) {
  const int64_t inners = lesser<int64_t>(job.k, NarrowPolicy::mostInnerBytes / sizeof(Input));
  const int64_t outers = NarrowPolicy::panelBytes >>
                         bitsFor(greater<int64_t>(inners * sizeof(Input), Brick::innerBytes));
  for (int64_t left = 0; left < job.n; left += outers) {
    for (int64_t top = 0; top < job.m; top += outers) {
      for (int64_t first = 0; first < job.k; first += inners) {
        Gemm<T, Input> panel = job;
        panel.m = lesser(outers, job.m - top);
        panel.n = lesser(outers, job.n - left);
        panel.k = lesser(inners, job.k - first);
        panel.a.data = job.a.at(top, first);
        panel.b.data = job.b.at(left, first);
        panel.c.data = job.c.at(top, left);
        if (first > 0) panel.beta = 1;
        multiplyPanel(context, panel, abilities.narrow);
      }
    }
  }
}

#define SPGPU_STAMP(T, Input) template void narrowGemm(Context&, const Gemm<T, Input>&, Abilities);
SPGPU_FOR_EACH_NARROW_GEMM(SPGPU_STAMP)

}  // namespace spgpu::cuda
