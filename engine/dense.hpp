// Dense products on the context's back end.
#pragma once

#include "engine/raw_product.hpp"
#include "kernels/dense/gemm.hpp"

namespace spgpu {

/// Queues it. Any size may be 0; a zero alpha reads neither factor.
template <class T, class Input>
void gemm(Context& context, const Gemm<T, Input>& job) {
  if (job.m == 0 || job.n == 0) return;
  if (job.k == 0 || isZero(job.alpha)) {
    if (isOne(job.beta)) return;
    return scaleOnly<T>(context, job.m, job.n,
                        {{}, job.beta, {job.c.data, job.c.rowStride, job.c.columnStride}, job.c});
  }
  if (context.queue().onHost()) return host::gemm(job);
  const auto abilities = cuda::Abilities::of(context.properties());
  if constexpr (std::is_same_v<T, Input>) {
    cuda::gemm(context, job, abilities);
  } else {
    cuda::narrowGemm(context, job, abilities);
  }
}

/// Queues a product within the limits of `widestInPlace`, whose C may be columns of A.
template <class T>
void gemmInPlace(Context& context, const Gemm<T>& job) {
  if (job.m == 0) return;
  if (context.queue().onHost()) return host::gemm(job);
  cuda::gemmInPlace(context, job);
}

}  // namespace spgpu
