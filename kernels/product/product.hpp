// What every sparse product is given, on either back end: Z = alpha·A·X + beta·Y.
#pragma once

#include "kernels/common/block.hpp"
#include "kernels/common/launcher.hpp"
#include "runtime/scalar.hpp"

namespace spgpu {

// Each format's kernels include its header themselves, so that a change to one rebuilds no other.
struct BlockedView;
struct ClusteredView;
struct CsrView;
struct DiagonalView;
struct PaddedEllView;
struct RawCsrView;
struct RawHdiaView;
struct StencilView;

/// A GPU can leave wᴴz and zᴴz of a single column in parts, while z is still in its registers.
template <class T>
struct DotParts {
  const T* w = nullptr;  ///< Null if none are wanted.
  DoubleOf<T>* dots = nullptr;
  DoubleOf<T>* squares = nullptr;
};

/// Each warp's rows have a part, and each piece. A row's pieces all use that of its first.
template <class View>
int64_t dotPartsOf(const View& matrix) {
  int64_t lanes = matrix.rows;
  if constexpr (std::is_same_v<View, CsrView>) lanes <<= matrix.shareBits;
  if constexpr (View::hasLongRows) lanes += int64_t{matrix.longRows.count} * warpLanes;
  return divideUp(lanes, warpLanes);
}

/// Receives the finished sums of every kernel: Z = alpha·sums + beta·Y.
template <class T>
struct Epilogue {
  T alpha;
  T beta;
  Block<const T> y;
  Block<T> z;
  const int* rowMap = nullptr;  ///< The row of Y and Z for each row of sums. Null: the same.
  DotParts<T> parts{};

  [[nodiscard]] Epilogue fromColumn(int64_t column) const {
    return {alpha, beta, y.fromColumn(column), z.fromColumn(column), rowMap, parts};
  }

  [[nodiscard]] SPGPU_INLINE bool readsY() const { return !isZero(beta); }
  [[nodiscard]] SPGPU_INLINE int64_t targetOf(int64_t row) const {
    return rowMap != nullptr ? rowMap[row] : row;
  }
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
  /// Whether a GPU moves the rows of Y and Z in its widest accesses. The launcher finds that out.
  bool finishesByPackets = false;
  /// Whether all entries have `uniformValue`, and `values` must not be read. That value is finite,
  /// and else 0, so an absent entry may take it too.
  bool isUniform = false;
  Stored uniformValue{};
  bool takesOnlyLongRows = false;  ///< A clustered copy has the others.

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
  int width;         ///< A multiple of 16 bytes, or 1.
  const int* ranks;  ///< Those of a Ranking, which say where each row goes. Null: the same place.

  [[nodiscard]] SPGPU_INLINE int64_t targetOf(int64_t row) const {
    return ranks != nullptr ? ranks[row] : row;
  }
};

/// Sums that lie as a Packing leaves X, and what is to become of them.
template <class T>
struct Unpacking {
  const T* packed;
  int width;
  int rows;
  int count;
  Epilogue<T> epilogue;
};

namespace host {
template <class View, class T, class Stored>
void multiply(const View& matrix, const Product<T, Stored>& product);
template <class T, class Stored>
void multiply(const ClusteredView& matrix, const Product<T, Stored>& product);
template <class T>
void pack(const Packing<T>& packing);
template <class T>
void unpack(const Unpacking<T>& unpacking);
template <class T>
void scale(int64_t rows, int64_t count, const Epilogue<T>& epilogue);
}  // namespace host

namespace cuda {
template <class View, class T, class Stored>
void multiply(Launcher launcher, const View& matrix, const Product<T, Stored>& product);
template <class T, class Stored>
void multiply(Launcher launcher, const ClusteredView& matrix, const Product<T, Stored>& product);
template <class T>
void pack(Launcher launcher, const Packing<T>& packing);
template <class T>
void unpack(Launcher launcher, const Unpacking<T>& unpacking);
/// Z = beta·Y.
template <class T>
void scale(Launcher launcher, int64_t rows, int64_t count, const Epilogue<T>& epilogue);
}  // namespace cuda

/// Every type of the vectors, with the matrix stored in the same,
#define SPGPU_FOR_EACH_NATIVE_PRODUCT(STAMP, View) \
  STAMP(View, float, float)                        \
  STAMP(View, double, double)                      \
  STAMP(View, ComplexFloat, ComplexFloat)          \
  STAMP(View, ComplexDouble, ComplexDouble)

/// or in single precision.
#define SPGPU_FOR_EACH_PRODUCT(STAMP, View)  \
  SPGPU_FOR_EACH_NATIVE_PRODUCT(STAMP, View) \
  STAMP(View, double, float)                 \
  STAMP(View, ComplexDouble, ComplexFloat)

}  // namespace spgpu
