// A copy of a factor that runs along its inner index, in which it runs along its outer one.
#pragma once

#include "kernels/common/access.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/dense/gemm.hpp"

namespace spgpu::cuda {

struct TransposePolicy {
  static constexpr int side = 64;
  static constexpr int threads = 256;
  static constexpr int together = threads / side;
};

template <class T>
__global__ void __launch_bounds__(TransposePolicy::threads)
    transposeKernel(const Factor<T> factor, const int64_t outers, const int64_t inners, T* copy,
                    const int64_t pitch) {
  constexpr int side = TransposePolicy::side;
  __shared__ T square[side][side + 1];
  const auto squaresAlong = static_cast<unsigned>(divideUp(inners, side));
  const int64_t outer = int64_t{blockIdx.x / squaresAlong} * side;
  const int64_t inner = int64_t{blockIdx.x % squaresAlong} * side;
  const int place = threadIdx.x % side;
  const auto forEachLine = [](const auto& body) {
    unrolled<side / TransposePolicy::together>(
        [&](int round) { body(round * TransposePolicy::together + threadIdx.x / side); });
  };
  awaitEarlierKernels();
  forEachLine([&](int line) {
    startCopy(&square[line][place], factor.at(outer + line, inner + place),
              outer + line < outers && inner + place < inners);
  });
  closeCopies();
  awaitCopies<0>();
  __syncthreads();
  forEachLine([&](int line) {
    if (outer + place >= outers || inner + line >= inners) return;
    store<Access::reused>(copy + (inner + line) * pitch + outer + place, square[place][line]);
  });
}

template <class T>
Factor<T> transposedCopy(Launcher launcher, const Factor<T>& factor, int64_t outers, int64_t inners,
                         T* copy, int64_t pitch) {
  const int64_t squares =
      divideUp(outers, TransposePolicy::side) * divideUp(inners, TransposePolicy::side);
  launch(launcher, transposeKernel<T>, {squares, TransposePolicy::threads}, factor, outers, inners,
         copy, pitch);
  return {copy, 1, pitch, false, factor.conjugate};
}

}  // namespace spgpu::cuda
