// C = alpha·A·Bᵀ + beta·C, of which GEMV and GER are special cases. The shape picks the kernel.
#pragma once

#include "kernels/common/block.hpp"
#include "kernels/common/launcher.hpp"
#include "runtime/narrow.hpp"
#include "runtime/scalar.hpp"

namespace spgpu {

/// A or B. Its outer index is C's row or column, and the sum runs over its inner index.
template <class T>
struct Factor {
  const T* data;
  int64_t outerStride;
  int64_t innerStride;
  /// Whether neighbours in memory differ in the inner index. This picks the order of summation,
  /// so it must not be guessed from strides that happen to be 1.
  bool alongInner;
  bool conjugate = false;

  [[nodiscard]] SPGPU_INLINE const T* at(int64_t outer, int64_t inner) const {
    return data + outer * outerStride + inner * innerStride;
  }
};

/// No size is 0. Only a vector, where one of the sizes is 1, may have no stride of 1.
template <class T, class Input = T>
struct Gemm {
  int64_t m;
  int64_t n;
  int64_t k;
  Factor<Input> a;
  Factor<Input> b;
  T alpha;
  T beta;
  Block<T> c;

  /// `old` is zero unless C is read.
  [[nodiscard]] SPGPU_INLINE T combine(T sum, T old) const {
    return multiplyAdd(alpha, sum, kept(old));
  }
  /// A complex 1 is not multiplied by, which would turn the other part of an infinity into NaN.
  [[nodiscard]] SPGPU_INLINE T kept(T old) const {
    return isComplex<T> && isOne(beta) ? old : times(beta, old);
  }
  SPGPU_INLINE void finish(int64_t row, int64_t column, T sum) const {
    T& element = *c.at(row, column);
    element = combine(sum, isZero(beta) ? T{} : element);
  }
  [[nodiscard]] Gemm transposed() const {
    return {n, m, k, b, a, alpha, beta, {c.data, c.columnStride, c.rowStride}};
  }
};

/// Every type of C, with every type of A and B that goes with it.
#define SPGPU_FOR_EACH_NARROW_GEMM(STAMP) \
  STAMP(int, int8_t) STAMP(float, Half) STAMP(float, BrainFloat)

/// Up to this many columns, and twice as many in A, a product whose A runs along its outer index
/// can overwrite columns of A: on the host always, and on a GPU through gemmInPlace.
constexpr int widestInPlace = 16;

namespace host {
template <class T, class Input>
void gemm(const Gemm<T, Input>& job);
}

namespace cuda {

/// What a GPU and the code built for it can do. Any lesser claim is true as well.
struct Abilities {
  bool fastDoubles;  ///< Tensor cores multiply doubles about as fast as the GPU does floats.
  enum class Narrow { plain, warp, warpGroup } narrow;  ///< Who can multiply 8 and 16-bit tiles.
  int sharedBytes = 64 * 1024;                          ///< For one block.

  static Abilities of(const DeviceProperties& gpu) {
    const bool hasWarpGroups = gpu.capabilityMajor == 9 && gpu.capabilityMinor == 0;
    return {gpu.builtFor >= 80 && gpu.floatsPerDouble <= 4,
            hasWarpGroups        ? Narrow::warpGroup
            : gpu.builtFor >= 80 ? Narrow::warp
                                 : Narrow::plain,
            gpu.sharedBytesPerBlock};
  }
};

/// Both grow the stream's scratch if they must.
template <class T>
void gemm(Context& context, const Gemm<T>& job, Abilities abilities);
template <class T, class Input>
void narrowGemm(Context& context, const Gemm<T, Input>& job, Abilities abilities);

template <class T>
void gemmInPlace(Context& context, const Gemm<T>& job);

}  // namespace cuda
}  // namespace spgpu
