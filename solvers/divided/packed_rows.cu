#include "runtime/parallel.hpp"
#include "solvers/divided/packed_rows.hpp"

namespace spgpu::solvers {
namespace {

template <class T>
struct MoveElement {
  const int64_t* rows;
  Strided block;
  T* packed;
  bool adds;

  SPGPU_HOST_DEVICE void operator()(int64_t place) const {
    T& element = static_cast<T*>(block.data)[rows[place / block.count] * block.rowStride +
                                             place % block.count * block.columnStride];
    if (adds) {
      element = element + packed[place];
    } else {
      packed[place] = element;
    }
  }
};

void move(const Queue& queue, Type type, const RowList& list, const Strided& block, void* packed,
          bool adds) {
  withType(type, [&](auto zero) {
    using T = decltype(zero);
    forEach(queue, list.size * block.count,
            MoveElement<T>{list.rows, block, static_cast<T*>(packed), adds});
  });
}

}  // namespace

void gatherRows(const Queue& queue, Type type, const RowList& list, const Strided& block,
                void* packed) {
  move(queue, type, list, block, packed, false);
}

void addRows(const Queue& queue, Type type, const RowList& list, const void* packed,
             const Strided& block) {
  move(queue, type, list, block, const_cast<void*>(packed), true);
}

}  // namespace spgpu::solvers
