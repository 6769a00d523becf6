// What every sparse product is given, on either back end: Y = alpha·A·X + beta·Y.
#pragma once

#include "formats/layout.hpp"
#include "runtime/scalar.hpp"

namespace spgpu {

/// A dense block of columns, in either order.
template <class T>
struct Block {
  T* data = nullptr;
  int64_t rowStride = 1;
  int64_t columnStride = 1;

  [[nodiscard]] SPGPU_INLINE T* at(int64_t row, int64_t column) const {
    return data + row * rowStride + column * columnStride;
  }
  [[nodiscard]] Block fromColumn(int64_t column) const {
    return {data != nullptr ? at(0, column) : nullptr, rowStride, columnStride};
  }
};

/// Receives the finished sums of every kernel.
template <class T>
struct Epilogue {
  T alpha;
  T beta;
  Block<T> y;

  [[nodiscard]] SPGPU_INLINE bool readsY() const { return !isZero(beta); }
  /// `old` is zero unless Y is read.
  [[nodiscard]] SPGPU_INLINE T combine(T sum, T old) const {
    return multiplyAdd(alpha, sum, multiplyAdd(beta, old, T{}));
  }
};

/// The columns that one pass over the matrix can serve.
constexpr int mostPassBytes = 512;
constexpr int mostColumnGroups = 16;

template <class T, class Stored>
struct Product {
  const Stored* values;
  bool conjugate;
  /// Whether X's column stride is 1, rather than its row stride. This picks the order of
  /// summation, so it must not be guessed from strides that happen to be 1.
  bool interleaved;
  int count;  ///< At most mostPassBytes / sizeof(T).
  /// The columns of X that may be read. More than `count` lets the last wide load run over.
  int readable;
  Block<const T> x;
  Epilogue<T> epilogue;
  T* partials;         ///< `count` for each partial sum of a long row,
  unsigned* counters;  ///< and `mostColumnGroups` of these, all zero.

  [[nodiscard]] SPGPU_INLINE T operand(Stored value) const {
    return conjugateIf(conjugate, convert<T>(value));
  }
};

/// A copy of X in which each row's columns lie side by side, padded with zeros to `width`.
template <class T>
struct Packing {
  Block<const T> source;
  int rows;
  int count;
  T* packed;
  int width;  ///< A multiple of 16 bytes.
};

/// Preparing a product goes through the motions with `load`, which only loads the kernels.
enum class Mode { run, load };

namespace host {
template <class View, class T, class Stored>
void multiply(const View& matrix, const Product<T, Stored>& product);
template <class T>
void pack(const Packing<T>& packing);
template <class T>
void scale(int rows, int64_t count, const Epilogue<T>& epilogue);
}  // namespace host

namespace cuda {
struct Launcher {
  cudaStream_t stream;
  Mode mode;
  bool overlaps;  ///< Whether a kernel may start while the one before it ends.
  int multiprocessors;
};
template <class View, class T, class Stored>
void multiply(Launcher launcher, const View& matrix, const Product<T, Stored>& product);
template <class T>
void pack(Launcher launcher, const Packing<T>& packing);
/// Y = beta·Y.
template <class T>
void scale(Launcher launcher, int rows, int64_t count, const Epilogue<T>& epilogue);
}  // namespace cuda

#define SPGPU_FOR_EACH_TYPE(STAMP) \
  STAMP(float) STAMP(double) STAMP(ComplexFloat) STAMP(ComplexDouble)

/// Every type of the vectors, with every type that the matrix may be stored in for it.
#define SPGPU_FOR_EACH_PRODUCT(STAMP, View) \
  STAMP(View, float, float)                 \
  STAMP(View, double, double)               \
  STAMP(View, double, float)                \
  STAMP(View, ComplexFloat, ComplexFloat)   \
  STAMP(View, ComplexDouble, ComplexDouble) \
  STAMP(View, ComplexDouble, ComplexFloat)

}  // namespace spgpu
