// Passes over a dense block, with OpenMP.
#include "formats/ranking.hpp"
#include "kernels/product/product.hpp"

namespace spgpu::host {
namespace {
constexpr int64_t elementsWorthThreads = 16384;
}

template <class T>
void pack(const Packing<T>& packing) {
#pragma omp parallel for if (int64_t{packing.rows} * packing.width > elementsWorthThreads)
  for (int64_t row = 0; row < packing.rows; ++row) {
    const int64_t target = packing.targetOf(row);
    if (target == Ranking::unused) continue;
    for (int column = 0; column < packing.width; ++column) {
      packing.packed[target * packing.width + column] =
          column < packing.count ? *packing.source.at(row, column) : T{};
    }
  }
}

template <class T>
void unpack(const Unpacking<T>& unpacking) {
  const Epilogue<T>& epilogue = unpacking.epilogue;
#pragma omp parallel for if (int64_t{unpacking.rows} * unpacking.count > elementsWorthThreads)
  for (int64_t row = 0; row < unpacking.rows; ++row) {
    const int64_t target = epilogue.targetOf(row);
    for (int column = 0; column < unpacking.count; ++column) {
      *epilogue.z.at(target, column) =
          epilogue.combine(unpacking.packed[row * unpacking.width + column],
                           epilogue.readsY() ? *epilogue.y.at(target, column) : T{});
    }
  }
}

template <class T>
void scale(int64_t rows, int64_t count, const Epilogue<T>& epilogue) {
  const bool byRow = epilogue.z.rowStride > epilogue.z.columnStride;
  const int64_t lines = byRow ? rows : count;
  const int64_t length = byRow ? count : rows;
#pragma omp parallel for collapse(2) if (rows * count > elementsWorthThreads)
  for (int64_t line = 0; line < lines; ++line) {
    for (int64_t index = 0; index < length; ++index) {
      const int64_t row = epilogue.targetOf(byRow ? line : index);
      const int64_t column = byRow ? index : line;
      *epilogue.z.at(row, column) =
          epilogue.combine(T{}, epilogue.readsY() ? *epilogue.y.at(row, column) : T{});
    }
  }
}

#define SPGPU_STAMP(T)                       \
  template void pack(const Packing<T>&);     \
  template void unpack(const Unpacking<T>&); \
  template void scale(int64_t, int64_t, const Epilogue<T>&);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)
template void scale(int64_t, int64_t, const Epilogue<int>&);

}  // namespace spgpu::host
