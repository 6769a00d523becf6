// The mixed layout without hacks of blocks.
#include "kernels/product/mixed.cuh"

namespace spgpu::cuda {

template <class Tile>
int rowsInWave(Launcher launcher) {
  return launcher.multiprocessors * residentBlocks(Tile::threads, Tile::registers) * Tile::threads;
}

/// Whether half of the entries lie in rows of several pieces. The other rows are then few and
/// uneven, and a resident block's stretch of them would take far longer than another's.
inline bool isMostlyCut(const MixedView& matrix) {
  const double shareCut = static_cast<double>(matrix.longRows.partials) / matrix.longRows.count;
  return 2 * shareCut * matrix.census.longRows >= matrix.slots;
}

template <>
struct Traversal<MixedView> : MixedTraversal<false> {
  /// Where no row fills a round of the usual depth, more threads serve better.
  struct ForShortRows {
    static constexpr Depth depthFor4Bytes{5, 40};
    static constexpr Depth depthFor8Bytes{5, 48};
    static constexpr Access matrixAccess = Access::streamed;
  };

  /// In the cache, longer rows that just overflow one wave of blocks do better with more threads.
  struct ForOneWave {
    static constexpr Depth depthFor4Bytes{3, 32};
    static constexpr Depth depthFor8Bytes{3, 40};
    static constexpr Access matrixAccess = Access::reused;
  };

  template <class T, class Stored>
  static void launchVector(Launcher launcher, const MixedView& matrix,
                           const Product<T, Stored>& product) {
    if (fitsCache(launcher, matrix, product)) {
      using Usual = VectorTile<ForCached, T>;
      if constexpr (!isComplex<T>) {
        using Lean = VectorTile<ForOneWave, T>;
        if (matrix.rows > rowsInWave<Usual>(launcher) &&
            matrix.rows <= rowsInWave<Lean>(launcher) && matrix.census.mostSteps > Usual::unroll &&
            matrix.longRows.count == 0) {
          return launchProduct<Lean>(launcher, matrix, product);
        }
      }
      return launchProduct<Usual>(launcher, matrix, product);
    }
    if constexpr (sizeof(T) <= widestPopularElement) {
      if (matrix.popular.places > 0)
        return launchProduct<TableTile<Traversal, T>>(launcher, matrix, product);
      if (matrix.isSkewed() && !isMostlyCut(matrix))
        return launchProduct<ResidentTile<ForShortRows, T>>(launcher, matrix, product);
      if (matrix.census.mostSteps <= ForShortRows::depthFor8Bytes.unroll)
        return launchProduct<VectorTile<ForShortRows, T>>(launcher, matrix, product);
    }
    PlainTraversal::launchVector(launcher, matrix, product);
  }
};

SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP_PRODUCT, MixedView)

}  // namespace spgpu::cuda
