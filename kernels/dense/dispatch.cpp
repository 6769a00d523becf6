#include "kernels/dense/shapes.hpp"

namespace spgpu::cuda {
namespace {

/// Wide blocks of doubles need more loads in flight than registers hold, which the ring gives.
template <class T>
bool suitsRegisters(const Gemm<T>& job, bool fastDoubles) {
  const int64_t widest = greater(job.m, job.n);
  if (!std::is_same_v<RealOf<T>, double> || !fastDoubles) return widest <= thinWidth;
  if (!isComplex<T>) return widest <= 16;
  // A ring for 64 columns is half empty here. Tiles in registers do better, until the blocks that
  // share rows have drifted further apart than L2 reaches.
  constexpr int64_t mostRowsInStep = 1 << 19;
  return widest <= 12 || (widest > 32 && widest <= 48 && job.k <= mostRowsInStep);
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
