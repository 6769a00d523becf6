#include "kernels/dense/shapes.hpp"

namespace spgpu::cuda {

template <class T>
void gemm(Context& context, const Gemm<T>& job, Abilities abilities) {
  if (job.k == 1) return multiplyOuter(context, job);
  if (job.n == 1) return multiplyVector(context, job);
  if (job.m == 1) return multiplyVector(context, job.transposed());
  if (job.n <= thinWidth && job.k <= thinWidth && !job.a.alongInner &&
      (thinWidth + 4) * roundUp(job.k, 4) * int64_t{sizeof(T)} <=
          abilities.sharedBytes) {  // With its padding.
    return multiplyTall(context, job, abilities.fastDoubles);
  }
  // Wide blocks of doubles need more loads in flight than registers hold, which the ring gives.
  const int widest = std::is_same_v<RealOf<T>, double> && abilities.fastDoubles ? 16 : thinWidth;
  if (job.m <= widest && job.n <= widest && job.a.alongInner && job.b.alongInner) {
    return multiplyInner(context, job, abilities.fastDoubles);
  }
  multiplyTiled(context, job, abilities);
}

#define SPGPU_STAMP(T) template void gemm(Context&, const Gemm<T>&, Abilities);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::cuda
