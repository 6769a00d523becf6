#include "kernels/vector/indexed.hpp"

#include "kernels/common/access.cuh"
#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

/// In one piece, so that of two writes to one place, one wins whole.
template <class T>
SPGPU_INLINE void put(T* target, T value) {
#ifdef __CUDA_ARCH__
  cuda::store<cuda::Access::reused>(target, value);
#else
  *target = value;
#endif
}

template <class Real>
__device__ void addAtomically(Real* target, Real value) {
  if constexpr (std::is_same_v<Real, float>) {  // Its own atomic addition drops subnormals.
    auto* bits = reinterpret_cast<unsigned*>(target);
    for (unsigned seen = *bits, assumed = ~seen; seen != assumed;) {
      assumed = seen;
      seen = atomicCAS(bits, assumed, __float_as_uint(__uint_as_float(assumed) + value));
    }
  } else {
    atomicAdd(target, value);
  }
}

template <class T>
SPGPU_INLINE void accumulate(T* target, T value) {
#ifdef __CUDA_ARCH__
  auto* parts = reinterpret_cast<RealOf<T>*>(target);
  addAtomically(parts, realPart(value));
  if (isComplex<T>) addAtomically(parts + 1, imaginaryPart(value));
#else
  *target = add(*target, value);
#endif
}

/// The host takes repeated indices in order, on one thread.
template <class Body>
void forEachWrite(const Queue& queue, int count, const Body& body) {
  if (!queue.onHost()) return forEach(queue, count, body);
  for (int position = 0; position < count; ++position) body(position);
}

}  // namespace

template <class T>
void gather(const Queue& queue, const IndexList& list, const T* vector, T* values) {
  forEach(queue, list.count, [=] SPGPU_HOST_DEVICE(int64_t position) {
    const int64_t index = list[position];
    if (index >= 0) put(values + position, vector[index]);
  });
}

template <class T>
void scatter(const Queue& queue, const IndexList& list, const T* values, T beta, T* vector) {
  forEachWrite(queue, list.count, [=] SPGPU_HOST_DEVICE(int64_t position) {
    const int64_t index = list[position];
    if (index < 0) return;
    const T value = values[position];
    if (isOne(beta)) return accumulate(vector + index, value);
    put(vector + index, isZero(beta) ? value : multiplyAdd(beta, vector[index], value));
  });
}

template <class T>
void overwriteEntries(const Queue& queue, const EllpackView& matrix, const IndexList& rows,
                      const int* columns, T alpha, const T* values, T* slots) {
  forEachWrite(queue, rows.count, [=] SPGPU_HOST_DEVICE(int64_t position) {
    const int64_t row = rows[position];
    if (row < 0) return;
    const int wanted = columns[position];
    for (int64_t low = 0, high = matrix.lengths[row]; low < high;) {
      const int64_t step = (low + high) / 2;
      const int column = matrix.columns[row + step * matrix.columnStride];
      if (column == wanted)
        return put(slots + row + step * matrix.hackSize, times(alpha, values[position]));
      if (column < wanted) {
        low = step + 1;
      } else {
        high = step;
      }
    }
  });
}

#define SPGPU_STAMP_MOVES(T)                                          \
  template void gather(const Queue&, const IndexList&, const T*, T*); \
  template void scatter(const Queue&, const IndexList&, const T*, T, T*);
#define SPGPU_STAMP(T)                                                                           \
  SPGPU_STAMP_MOVES(T)                                                                           \
  template void overwriteEntries(const Queue&, const EllpackView&, const IndexList&, const int*, \
                                 T, const T*, T*);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)
SPGPU_STAMP_MOVES(int)

}  // namespace spgpu
