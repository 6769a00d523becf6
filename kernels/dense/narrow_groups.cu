// Packed factors multiplied by warp groups. One thread keeps a ring of bricks filled, through the
// epilogues too, and two groups each sum half of the tile. Built for sm_90a alone.
#include "kernels/dense/hopper.cuh"

namespace spgpu::cuda {
namespace {

struct Ring {
  static constexpr int stages = 4;
  static constexpr int groups = 2;
  static constexpr int threads = groups * warpGroupThreads + warpLanes;

  unsigned char bricks[stages][3][Brick::bytes];  ///< One of A and two of B.
  Barrier filled[stages];
  Barrier drained[stages];
};

template <class T, class Input>
__device__ __forceinline__ void supply(Ring& ring, const PackedGemm<T, Input>& packed) {
  unsigned turn = 0;
  for (int64_t tile = blockIdx.x; tile < packed.order.count(); tile += gridDim.x) {
    const TileOrder::Place place = packed.order[tile];
    for (int inner = 0; inner < packed.depth; ++inner, ++turn) {
      const int stage = turn % Ring::stages;
      ring.drained[stage].await(turn / Ring::stages - 1);
      ring.filled[stage].arriveAndExpect(sizeof ring.bricks[stage]);
      const unsigned char* sources[]{packed.a + packed.brickAt(place.row, inner),
                                     packed.b + packed.brickAt(2 * place.column, inner),
                                     packed.b + packed.brickAt(2 * place.column + 1, inner)};
      unrolled<3>([&](int brick) {
        startBulkCopy(ring.bricks[stage][brick], sources[brick], Brick::bytes, ring.filled[stage]);
      });
    }
  }
}

template <class T, class Input>
__device__ __forceinline__ void consume(Ring& ring, const PackedGemm<T, Input>& packed, int warp) {
  const auto release = [&](unsigned turn) {
    if (threadIdx.x % warpLanes == 0) ring.drained[turn % Ring::stages].arrive();
  };
  WarpGroupSums group{};
  unsigned turn = 0;
  for (int64_t tile = blockIdx.x; tile < packed.order.count(); tile += gridDim.x) {
    for (int inner = 0; inner < packed.depth; ++inner, ++turn) {
      const int stage = turn % Ring::stages;
      ring.filled[stage].await(turn / Ring::stages);
      group.open();
      unrolled<Brick::innerBytes / Brick::stepBytes>([&](int step) {
        const int byte = step * Brick::stepBytes;
        group.start<Input>(
            describeCores(ring.bricks[stage][0] + Brick::offsetOf(warp / 4 * group.rows, byte)),
            describeCores(ring.bricks[stage][1] + Brick::offsetOf(0, byte)), step > 0 || inner > 0);
      });
      group.close();
      group.awaitEarlier();
      if (inner > 0) release(turn - 1);
    }
    group.awaitAll();
    release(turn - 1);
    const TileOrder::Place place = packed.order[tile];
    packed.finish(place.row * packed.tileRows + 16 * warp, place.column * packed.tileColumns,
                  group.sums);
  }
}

template <class T, class Input>
__global__ void __launch_bounds__(Ring::threads, 1)
    warpGroupsKernel(const PackedGemm<T, Input> packed) {
  extern __shared__ __align__(Brick::coreBytes) unsigned char memory[];
  Ring& ring = *reinterpret_cast<Ring*>(memory);
  constexpr int consumingWarps = Ring::groups * warpGroupThreads / warpLanes;
  if (threadIdx.x < Ring::stages) {
    ring.filled[threadIdx.x].open(1);
    ring.drained[threadIdx.x].open(consumingWarps);
  }
  __syncthreads();
  awaitEarlierKernels();
  const int warp = __shfl_sync(~0U, threadIdx.x / warpLanes, 0);
  if (warp < consumingWarps) {
    consume(ring, packed, warp);
  } else if (threadIdx.x % warpLanes == 0) {
    supply(ring, packed);
  }
}

}  // namespace

template <class T, class Input>
void multiplyByWarpGroups(Launcher launcher, const PackedGemm<T, Input>& packed) {
  launch(launcher, warpGroupsKernel<T, Input>,
         {lesser<int64_t>(packed.order.count(), launcher.multiprocessors), Ring::threads,
          sizeof(Ring)},
         packed);
}

#define SPGPU_STAMP(T, Input) \
  template void multiplyByWarpGroups(Launcher, const PackedGemm<T, Input>&);
SPGPU_FOR_EACH_NARROW_GEMM(SPGPU_STAMP)

}  // namespace spgpu::cuda
