// A slab of a factor on its way into shared memory, where its outer index runs fastest whatever
// the transposition.
#pragma once

#include "kernels/cuda/access.cuh"
#include "kernels/dense/gemm.hpp"

namespace spgpu::cuda {

template <class T, int Outers, int Depth, int Threads>
struct Slab {
  /// The padding spreads the inner index over the banks.
  static constexpr int pitch = Outers + (sizeof(T) < 16 ? 4 : 2);
  static constexpr int elements = pitch * Depth;

  /// Starts the copy of the slab at (outer, inner), of which only so many outers and inners exist.
  /// The rest become zeros.
  __device__ __forceinline__ static void start(T* slab, const Factor<T>& factor, int64_t outer,
                                               int64_t inner, int outers, int inners) {
    const T* source = factor.at(outer, inner);
    const bool full = outers == Outers && inners == Depth;
    if (factor.alongInner) {
      if (full) return copyAlongInner<false>(slab, source, factor.outerStride, outers, inners);
      return copyAlongInner<true>(slab, source, factor.outerStride, outers, inners);
    }
    if (full && rowsAreAligned(factor.data, factor.innerStride)) {
      return copyAlongOuter<widestPacket<T>, false>(slab, source, factor.innerStride, outers,
                                                    inners);
    }
    copyAlongOuter<1, true>(slab, source, factor.innerStride, outers, inners);
  }

 private:
  template <bool Edge>
  __device__ __forceinline__ static void copyAlongInner(T* slab, const T* source, int64_t stride,
                                                        int outers, int inners) {
    constexpr int lanes = 8;
    constexpr int together = Threads / lanes;
    const int along = threadIdx.x % lanes;
    const int across = threadIdx.x / lanes;
    source += across * stride + along;
    slab += along * pitch + across;
    unrolled<Outers / together>([&](int line) {
      unrolled<Depth / lanes>([&](int run) {
        const bool exists =
            !Edge || (across + line * together < outers && along + run * lanes < inners);
        startCopy(slab + run * lanes * pitch + line * together, source + run * lanes, exists);
      });
      source = pinned(source + together * stride);
    });
  }

  template <int Count, bool Edge>
  __device__ __forceinline__ static void copyAlongOuter(T* slab, const T* source, int64_t stride,
                                                        int outers, int inners) {
    using Elements = Packet<T, Count>;
    constexpr int lanes = Outers / Count;
    constexpr int together = Threads / lanes;
    const int across = threadIdx.x % lanes * Count;
    const int along = threadIdx.x / lanes;
    source += along * stride + across;
    slab += along * pitch + across;
    unrolled<Depth / together>([&](int line) {
      const bool exists = !Edge || (across < outers && along + line * together < inners);
      startCopy(reinterpret_cast<Elements*>(slab + line * together * pitch),
                reinterpret_cast<const Elements*>(source), exists);
      source = pinned(source + together * stride);
    });
  }
};

}  // namespace spgpu::cuda
