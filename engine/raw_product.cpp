#include "engine/raw_product.hpp"

#include "engine/plan.hpp"
#include "formats/csr_layout.hpp"
#include "formats/diagonal.hpp"
#include "formats/ellpack.hpp"

namespace spgpu {

template <class View, class T>
void multiplyRaw(Context& context, const View& matrix, const T* values, int64_t count,
                 Block<const T> x, const Epilogue<T>& epilogue) {
  const int passColumns = columnsPerColumnMajorPass(count, sizeof(T));
  Product<T, T> product{values, false, false, 0, 0, {}, {}, nullptr, nullptr};
  if constexpr (std::is_same_v<View, RawCsrView>) {
    const int64_t pieces = context.queue().onHost() ? 0 : matrix.pieceCount();
    Scratch& scratch = context.scratch();
    scratch.reserve(context.queue(),
                    {pieces * passColumns * int64_t{sizeof(T)}, pieces * mostColumnGroups});
    product.partials = reinterpret_cast<T*>(scratch.bytes());
    product.counters = scratch.counters();
  }
  for (int64_t first = 0; first < count; first += passColumns) {
    product.count = product.readable =
        static_cast<int>(lesser<int64_t>(passColumns, count - first));
    product.x = x.fromColumn(first);
    product.epilogue = epilogue.fromColumn(first);
    if (context.queue().onHost()) {
      host::multiply(matrix, product);
    } else {
      cuda::multiply(cuda::Launcher(context), matrix, product);
    }
  }
}

#define SPGPU_STAMP(View, T, Stored)                                                  \
  template void multiplyRaw(Context&, const View&, const T*, int64_t, Block<const T>, \
                            const Epilogue<T>&);
SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP, EllpackView)
SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP, PaddedEllView)
SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP, DiagonalView)
SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP, RawCsrView)
SPGPU_FOR_EACH_NATIVE_PRODUCT(SPGPU_STAMP, RawHdiaView)

}  // namespace spgpu
