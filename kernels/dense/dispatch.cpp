#include "kernels/dense/shapes.hpp"

namespace spgpu::cuda {
namespace {

/// Wide blocks of doubles need more loads in flight than registers hold, which the ring gives. It
/// also has a tile of 48, where those in registers would be half empty.
template <class T>
bool suitsRegisters(const Gemm<T>& job, bool fastDoubles) {
  const int64_t widest = greater(job.m, job.n);
  if (fastDoubles && std::is_same_v<RealOf<T>, double>) return widest <= (isComplex<T> ? 12 : 16);
  if (fastDoubles && isComplex<T> && widest > 32 && widest <= 48) return false;
  return widest <= thinWidth;
}

}  // namespace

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
  if (job.a.alongInner && job.b.alongInner && suitsRegisters(job, abilities.fastDoubles)) {
    return multiplyInner(context, job, abilities.fastDoubles);
  }
  multiplyTiled(context, job, abilities);
}

/// One lane has a whole row, and has read all of it before it writes any.
template <class T>
void gemmInPlace(Context& context, const Gemm<T>& job) {
  multiplyTall(context, job, false);
}

#define SPGPU_STAMP(T)                                     \
  template void gemm(Context&, const Gemm<T>&, Abilities); \
  template void gemmInPlace(Context&, const Gemm<T>&);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::cuda
