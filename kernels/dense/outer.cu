// GER. A block's tile is no taller than the matrix, so that short columns still fill a warp.
#include "kernels/common/access.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/dense/shapes.hpp"

namespace spgpu::cuda {
namespace {

struct OuterPolicy {
  static constexpr int threadBits = 8;
  static constexpr int columnsPerThread = 8;
};

template <class T>
__global__ void __launch_bounds__(1 << OuterPolicy::threadBits)
    outerKernel(const Gemm<T> job, const int rowBits, const int64_t tileRows, const int64_t tiles) {
  constexpr int count = OuterPolicy::columnsPerThread;
  const int across = 1 << (OuterPolicy::threadBits - rowBits);
  awaitEarlierKernels();
  for (int64_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const int64_t row = (tile % tileRows << rowBits) + (threadIdx.x & ((1 << rowBits) - 1));
    const int64_t first = tile / tileRows * across * count + (threadIdx.x >> rowBits);
    if (row >= job.m) continue;
    const T own = load<Access::reused>(job.a.at(row, 0));
    T factors[count];
    T olds[count];
    unrolled<count>([&](int index) {
      const int64_t column = first + index * across;
      factors[index] = loadIf<Access::reused>(column < job.n, job.b.at(column, 0));
      olds[index] =
          loadIf<Access::updated>(column < job.n && !isZero(job.beta), job.c.at(row, column));
    });
    unrolled<count>([&](int index) {
      const int64_t column = first + index * across;
      const T term =
          times(conjugateIf(job.a.conjugate, own), conjugateIf(job.b.conjugate, factors[index]));
      if (column < job.n)
        store<Access::reused>(job.c.at(row, column), job.combine(term, olds[index]));
    });
  }
}

}  // namespace

template <class T>
void multiplyOuter(Context& context, const Gemm<T>& job) {
  const int rowBits = lesser(bitsFor(job.m), OuterPolicy::threadBits);
  const int64_t tileRows = divideUp(job.m, 1 << rowBits);
  const int64_t tiles = tileRows * divideUp(job.n, OuterPolicy::columnsPerThread
                                                       << (OuterPolicy::threadBits - rowBits));
  launch(Launcher(context), outerKernel<T>,
         {lesser(tiles, mostBlocks), 1 << OuterPolicy::threadBits}, job, rowBits, tileRows, tiles);
}

#define SPGPU_STAMP(T) template void multiplyOuter(Context&, const Gemm<T>&);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::cuda
