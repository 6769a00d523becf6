// A cursor leads one thread along a row. It has
//   steps: how many there are;
//   read(step): starts the load of the step's index, in the format's own code;
//   decode(step, code): the entry, if the row has one at this step;
//   hasFill: whether a value of zero may stand for an absent entry.
// Both calls come in the order of the steps, and go on a little past the last.
#pragma once

#include "kernels/common/access.cuh"

namespace spgpu::cuda {

template <class Stored>
struct Entry {
  bool present;
  unsigned column;
  const Stored* value;
};

/// Entries with explicit columns, a fixed distance apart: a row of ELL or HELL, or one lane's
/// share of a CSR row or of a piece.
template <Access access, class Stored, class Stride = unsigned>
struct StridedCursor {
  static constexpr bool hasFill = false;
  const Stored* values;
  const int* columns;
  Stride valueStride;
  Stride columnStride;
  unsigned base;
  int steps;

  __device__ __forceinline__ int read(int step) {
    const int column = loadIf<access>(step < steps, columns);
    columns += columnStride;
    return column;
  }
  __device__ __forceinline__ Entry<Stored> decode(int step, int column) {
    const Entry<Stored> entry{step < steps, column - base, values};
    values += valueStride;
    return entry;
  }
};

}  // namespace spgpu::cuda
