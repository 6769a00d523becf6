// A block's copy of the popular elements of x. It is all of the kernel's dynamic shared memory: the
// elements, and then their columns.
#pragma once

#include "formats/popular.hpp"
#include "kernels/common/access.cuh"

namespace spgpu::cuda {

template <class T>
struct Table {
  PopularView popular;

  [[nodiscard]] int bytes() const { return popular.places * (sizeof(T) + sizeof(int)); }

  __device__ __forceinline__ void fill(const T* x) const {
#pragma unroll 4
    for (int place = threadIdx.x; place < popular.places; place += blockDim.x) {
      const int column = load<Access::reused>(popular.columns + place);
      store<Access::plain>(columns() + place, column);
      store<Access::plain>(elements() + place, loadIf<Access::reused>(column >= 0, x + column));
    }
  }

  __device__ __forceinline__ T gather(bool present, const T* x, unsigned column) const {
    const unsigned place = popular.placeOf(column);
    const bool kept = load<Access::plain>(columns() + place) == static_cast<int>(column);
    return loadIf<Access::reused>(present && !kept, x + column,
                                  loadIf<Access::plain>(present && kept, elements() + place));
  }

 private:
  __device__ static T* elements() {
    extern __shared__ ulonglong2 shared[];
    return reinterpret_cast<T*>(shared);
  }
  __device__ int* columns() const {
    return reinterpret_cast<int*>(elements() + popular.places);
  }
};

}  // namespace spgpu::cuda
