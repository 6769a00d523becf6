// Sparse products with OpenMP. One thread sums a row or a piece, always in the same order, so the
// number of threads does not change the result.
#include "formats/clustered.hpp"
#include "formats/layout.hpp"
#include "kernels/product/product.hpp"
#include "runtime/parallel.hpp"

#include <array>

namespace spgpu::host {
namespace {

struct HostPolicy {
  static constexpr int groupColumns = 8;
  static constexpr int64_t bandsPerChunk = 16;
  static constexpr int64_t bandsWorthThreads = 64;
};

template <class T>
void finish(const Epilogue<T>& epilogue, int64_t row, int column, T sum) {
  const int64_t target = epilogue.targetOf(row);
  *epilogue.z.at(target, column) =
      epilogue.combine(sum, epilogue.readsY() ? *epilogue.y.at(target, column) : T{});
}

template <class View, class T, class Stored>
T operandAt(const Product<T, Stored>& product, int64_t slot) {
  if constexpr (std::is_same_v<View, StencilView> && isComplex<T>) {
    return conjugateIf((slot & conjugateBit) != 0,
                       product.operand(product.values[slot & ~conjugateBit]));
  }
  const bool isUniform = View::hasLongRows && product.isUniform;
  return product.operand(isUniform ? product.uniformValue : product.values[slot]);
}

/// Columns [first, first + Width) of one band. `Contiguous` vectors let the loops vectorise.
template <int Width, bool Contiguous, class View, class T, class Stored>
void multiplyBand(const View& matrix, const Product<T, Stored>& product, int64_t band, int first) {
  std::array<std::array<T, Width>, bandRows> sums{};
  Block<const T> x = product.x.fromColumn(first);
  if (Contiguous) x.rowStride = 1;
  matrix.forEachInBand(band, [&](int lane, int column, int64_t slot) {
    const T value = operandAt<View>(product, slot);
    if (std::is_same_v<View, PaddedEllView> && isZero(value)) return;
    const bool absent = View::hasFill && isZero(value);
    for (int index = 0; index < Width; ++index) {
      const T factor = *x.at(column, index);
      sums[lane][index] = multiplyAdd(value, absent ? T{} : factor, sums[lane][index]);
    }
  });
  for (int lane = 0; lane < rowsInBand(matrix.rows, band); ++lane) {
    const int64_t row = band * bandRows + lane;
    if constexpr (View::hasLongRows) {
      if (matrix.isLong(row)) continue;
    }
    for (int index = 0; index < Width; ++index) {
      finish(product.epilogue, row, first + index, sums[lane][index]);
    }
  }
}

template <class View, class T, class Stored>
void multiplyShortRows(const View& matrix, const Product<T, Stored>& product) {
  constexpr int wide = HostPolicy::groupColumns;
  const int64_t bands = bandCount(matrix.rows);
#pragma omp parallel for schedule( \
    dynamic,                       \
    HostPolicy::bandsPerChunk) if (bands * product.count >= HostPolicy::bandsWorthThreads)
  for (int64_t band = 0; band < bands; ++band) {
    int first = 0;  // The band stays in cache from one group of columns to the next.
    for (; first + wide <= product.count; first += wide) {
      multiplyBand<wide, false>(matrix, product, band, first);
    }
    for (; first + 2 <= product.count; first += 2) {
      multiplyBand<2, false>(matrix, product, band, first);
    }
    if (first == product.count) continue;
    if (product.x.rowStride == 1) {
      multiplyBand<1, true>(matrix, product, band, first);
    } else {
      multiplyBand<1, false>(matrix, product, band, first);
    }
  }
}

template <class T, class Stored>
void multiplyLongRows(const LongRowsView& longRows, const Product<T, Stored>& product) {
  const auto partialsOf = [&](const Piece& piece, int rank) {
    return product.partials + int64_t{piece.firstPartial + rank} * product.count;
  };
#pragma omp parallel for schedule(dynamic, 8) if (longRows.count > 16)
  for (int index = 0; index < longRows.count; ++index) {
    const Piece& piece = longRows.pieces[index];
    std::array<T, mostPassBytes / sizeof(T)> sums{};
    for (int64_t entry = piece.first; entry < piece.first + piece.length; ++entry) {
      const T value = operandAt<CsrView>(product, longRows.firstSlot + entry);
      for (int column = 0; column < product.count; ++column) {
        const T factor = *product.x.at(longRows.columns[entry], column);
        sums[column] = multiplyAdd(value, factor, sums[column]);
      }
    }
    for (int column = 0; column < product.count; ++column) {
      if (piece.siblings == 1) {
        finish(product.epilogue, piece.row, column, sums[column]);
      } else {
        partialsOf(piece, piece.rank)[column] = sums[column];
      }
    }
  }
#pragma omp parallel for if (longRows.partials > 1024)
  for (int index = 0; index < longRows.count; ++index) {
    const Piece& piece = longRows.pieces[index];
    if (piece.siblings == 1 || piece.rank > 0) continue;
    for (int column = 0; column < product.count; ++column) {
      T sum{};
      for (int rank = 0; rank < piece.siblings; ++rank) sum = sum + partialsOf(piece, rank)[column];
      finish(product.epilogue, piece.row, column, sum);
    }
  }
}

/// Columns [first, first + Width) of the group at that position.
template <int Width, class T, class Stored>
void multiplyGroup(const ClusteredView& matrix, const Product<T, Stored>& product, int64_t position,
                   int first) {
  const auto lane = static_cast<int>(position % ClusteredView::sliceGroups);
  const int64_t* steps = matrix.firstSteps + position / ClusteredView::sliceGroups;
  const RowGroup group = matrix.groups[position];
  for (int row = 0; row < matrix.side; ++row) {
    std::array<T, Width> sums{};
    for (int64_t step = steps[0]; step < steps[1]; ++step) {
      const Run run = matrix.runs[ClusteredView::runOf(step, lane)];
      for (int column = 0; column < run.length(); ++column) {
        const T value = product.operand(
            product.values[ClusteredView::slotOf(matrix.side, step, lane, row, column)]);
        const T* factors = product.x.at(run.first() + column, first);
        for (int index = 0; index < Width; ++index)
          sums[index] = multiplyAdd(value, factors[index], sums[index]);
      }
    }
    for (int index = 0; index < Width && hasBit(group.rows, row); ++index)
      finish(product.epilogue, group.first + row, first + index, sums[index]);
  }
}

}  // namespace

template <class T, class Stored>
void multiply(const ClusteredView& matrix, const Product<T, Stored>& product) {
  constexpr int wide = HostPolicy::groupColumns;
  const auto multiplyAt = [&](int64_t position) {
    int first = 0;
    for (; first + wide <= product.count; first += wide)
      multiplyGroup<wide>(matrix, product, position, first);
    for (; first < product.count; ++first) multiplyGroup<1>(matrix, product, position, first);
  };
  forEachOnHost(int64_t{matrix.slices} * ClusteredView::sliceGroups, multiplyAt, product.count);
}

template <class View, class T, class Stored>
void multiply(const View& matrix, const Product<T, Stored>& product) {
  if constexpr (isBuilt<T>) {
    if (!product.takesOnlyLongRows) multiplyShortRows(matrix, product);
    if constexpr (View::hasLongRows) multiplyLongRows(matrix.longRows, product);
  } else {
    refuseTypeThatIsNotBuilt();
  }
}

#define SPGPU_STAMP(View, T, Stored) template void multiply(const View&, const Product<T, Stored>&);
SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP, CsrView)
SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP, EllpackView)
SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP, DiagonalView)
SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP, StencilView)
SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP, MixedView)
SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP, ClusteredView)
SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP, PaddedEllView)
SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP, RawCsrView)
SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP, RawHdiaView)

}  // namespace spgpu::host
