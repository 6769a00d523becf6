// The dense steps of a tiled factorisation on the host: syrk, potrf and trsm, for one thread.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/dense/pivoting.hpp"
#include "runtime/host_vectors.hpp"

namespace spgpu::host {

/// Column-major, with the pitch of a whole tile.
template <class T>
struct alignas(64) HostTile {
  T* column(int index) { return elements.data() + index * tileSide; }
  [[nodiscard]] const T* column(int index) const { return elements.data() + index * tileSide; }

  std::array<T, size_t{tileSide} * tileSide> elements;
};

/// y += x·factor
template <class T>
void axpy(int count, T factor, const T* x, T* y) {
#pragma omp simd
  for (int index = 0; index < count; ++index) y[index] = multiplyAdd(x[index], factor, y[index]);
}

/// y = x·factor, or the same with the conjugate of x.
template <class T>
void scale(int count, T factor, const T* x, bool conjugates, T* y) {
#pragma omp simd
  for (int index = 0; index < count; ++index)
    y[index] = times(conjugateIf(conjugates, x[index]), factor);
}

/// C = C·Uᴴ in the first columns.
template <class T>
void interchangeColumns(HostTile<T>& c, int rows, const Interchange* u, int count,
                        HostTile<T>& spare) {
  for (int column = 0; column < count; ++column)
    std::copy_n(c.column(u[column].source), rows, spare.column(column));
  for (int column = 0; column < count; ++column) {
    const Interchange own = u[column];
    for (int row = 0; row < rows; ++row)
      c.column(column)[row] =
          own.mix(spare.column(column)[row], spare.column(column + own.partner)[row], true);
  }
}

/// sum += z / i, for the complex numbers in a register. With it, the products with the real and the
/// imaginary part of a factor make up that with its conjugate.
template <int Lanes>
void addOverI(const typename Register<Lanes>::Type& z, typename Register<Lanes>::Type& sum) {
  for (int lane = 0; lane < Lanes; ++lane) sum[lane] += lane % 2 == 0 ? z[lane ^ 1] : -z[lane ^ 1];
}

/// A factor of a product, cut into strips of so many doubles, each of which lies in one piece. So
/// complex rows count as two real ones (Goto and van de Geijn, 2008).
template <class T, int Width>
struct alignas(64) Strips {
  static constexpr int parts = isComplex<T> ? 2 : 1;

  void pack(const T* matrix, int pitch, int rows, int inners) {
    const int whole = rows * parts / Width;
    const int rest = rows * parts % Width;
    for (int inner = 0; inner < inners; ++inner) {
      const auto* source = reinterpret_cast<const double*>(matrix + inner * pitch);
      for (int index = 0; index < whole; ++index)
        std::memcpy(strips[index][inner], source + index * Width, sizeof strips[0][0]);
      for (int lane = 0; rest > 0 && lane < Width; ++lane)
        strips[whole][inner][lane] = lane < rest ? source[whole * Width + lane] : 0;
    }
  }

  double strips[tileSide * parts / Width][tileSide + 1][Width];  // The 1 spreads them over a cache.
};

/// C -= A·Bᴴ, from sums that fill the vector registers.
template <class T, int Lanes>
class TileProduct {
  static constexpr int parts = isComplex<T> ? 2 : 1;
  static constexpr int down = 2 * Lanes;
  static constexpr int across = Lanes == 8 ? 8 : 4;
  using Vector = typename Register<Lanes>::Type;

 public:
  enum class Shape { full, lower };

  void setRight(const T* b, int pitch, int columns, int inners) {
    b_.pack(b, pitch, columns_ = columns, inners_ = inners);
  }

  /// A shape lets it skip what lies above the diagonal of C. Meanwhile it brings the
  /// tile at `next` into the cache.
  void subtractFrom(HostTile<T>& c, const T* a, int pitch, int rows, Shape shape = Shape::full,
                    const T* next = nullptr) {
    a_.pack(a, pitch, rows, inners_);
    const auto* line = reinterpret_cast<const char*>(next);
    for (int top = 0; top < rows * parts; top += down) {
      const int end =
          shape == Shape::lower ? lesser(columns_ * parts, top + down) : columns_ * parts;
      for (int left = 0; left < end; left += across) {
        for (int count = 0; next != nullptr && count < down * across / 8 / parts;
             ++count, line += 64)
          __builtin_prefetch(line, 0, 2);
        subtractStrip(a_.strips[top / down][0], b_.strips[left / across][0], inners_,
                      c.column(left / parts) + top / parts);
      }
    }
  }

 private:
  static void subtractStrip(const double* a, const double* b, int inners, T* c) {
    Vector sums[across][2] = {};
#pragma GCC unroll 4
    for (int inner = 0; inner < inners; ++inner) {
      const auto* lefts = reinterpret_cast<const Vector*>(a + inner * down);
#pragma GCC unroll 8
      for (int column = 0; column < across; ++column) {
        sums[column][0] += lefts[0] * b[inner * across + column];
        sums[column][1] += lefts[1] * b[inner * across + column];
      }
    }
#pragma GCC unroll 16
    for (int index = 0; index < 2 * across / parts; ++index) {
      const int column = index / 2;
      Vector sum = sums[column * parts][index % 2];
      if constexpr (isComplex<T>) addOverI<Lanes>(sums[column * parts + 1][index % 2], sum);
      reinterpret_cast<Vector*>(c + column * tileSide)[index % 2] -= sum;
    }
  }

  Strips<T, down> a_;
  Strips<T, across> b_;
  int columns_;
  int inners_;
};

/// The first columns of L, from the lower triangle, with reciprocals on the diagonal. The later
/// columns are left as they are.
template <class T>
void potrf(HostTile<T>& tile, int order, int count, double* pivots) {
  for (int column = 0; column < count; ++column) {
    T* own = tile.column(column) + column;
    for (int left = 0; left < column; ++left) {
      const T* earlier = tile.column(left) + column;
      axpy(order - column, -conjugateIf(true, *earlier), earlier, own);
    }
    const double reciprocal = 1 / std::sqrt(pivots[column] = realPart(*own));
    for (int row = 1; row < order - column; ++row) own[row] = scaled(own[row], reciprocal);
    *own = fromParts<T>(reciprocal, 0.0);
  }
}

/// C = C·L⁻ᴴ for such an L, which is the identity beyond those columns.
template <int Lanes, class T>
void trsm(HostTile<T>& c, int rows, const HostTile<T>& l, int order, int count) {
  using Vector = typename Register<Lanes>::Type;
  constexpr int vectors = 4;
  constexpr int strip = vectors * sizeof(Vector) / sizeof(T);
  for (int top = 0; top < rows; top += strip) {
    const auto stripOf = [&](int column) {
      return reinterpret_cast<Vector*>(c.column(column) + top);
    };
    for (int column = 0; column < order; ++column) {
      Vector byReal[vectors] = {};
      Vector byImaginary[vectors] = {};
      for (int left = 0; left < lesser(column, count); ++left) {
        const T factor = l.column(left)[column];
#pragma GCC unroll 4
        for (int index = 0; index < vectors; ++index) {
          byReal[index] += stripOf(left)[index] * realPart(factor);
          if constexpr (isComplex<T>)
            byImaginary[index] += stripOf(left)[index] * imaginaryPart(factor);
        }
      }
      const double reciprocal = column < count ? realPart(l.column(column)[column]) : 1;
#pragma GCC unroll 4
      for (int index = 0; index < vectors; ++index) {
        if constexpr (isComplex<T>) addOverI<Lanes>(byImaginary[index], byReal[index]);
        stripOf(column)[index] = (stripOf(column)[index] - byReal[index]) * reciprocal;
      }
    }
  }
}

}  // namespace spgpu::host
