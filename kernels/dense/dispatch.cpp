#include "kernels/dense/shapes.hpp"

namespace spgpu::cuda {

template <class T>
void gemm(Context& context, const Gemm<T>& job, Abilities abilities) {
  if (job.k == 1) return multiplyOuter(context, job);
  if (job.n == 1) return multiplyVector(context, job);
  if (job.m == 1) return multiplyVector(context, job.transposed());
  if (job.n <= thinWidth && job.k <= thinWidth && !job.a.alongInner)
    return multiplyTall(context, job);
  if (job.m <= thinWidth && job.n <= thinWidth && job.a.alongInner && job.b.alongInner) {
    return multiplyInner(context, job, abilities.fastDoubles);
  }
  multiplyTiled(context, job, abilities.fastDoubles);
}

#define SPGPU_STAMP(T) template void gemm(Context&, const Gemm<T>&, Abilities);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::cuda
