// The mixed layout with hacks of blocks.
#include "kernels/product/mixed.cuh"

namespace spgpu::cuda {

template <>
struct Traversal<BlockedView> : MixedTraversal<true> {
  template <class T, class Stored>
  static void launchVector(Launcher launcher, const BlockedView& matrix,
                           const Product<T, Stored>& product) {
    if (fitsCache(launcher, matrix, product))
      return launchProduct<VectorTile<ForCached, T>>(launcher, matrix, product);
    if constexpr (sizeof(T) <= widestPopularElement) {
      if (matrix.popular.places > 0)
        return launchProduct<TableTile<Traversal, T>>(launcher, matrix, product);
    }
    PlainTraversal::launchVector(launcher, matrix, product);
  }
};

SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP_PRODUCT, BlockedView)

}  // namespace spgpu::cuda
