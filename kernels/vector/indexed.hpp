// Moves through a list of indices, on either back end. An index below the base is skipped.
#pragma once

#include "formats/ellpack.hpp"

namespace spgpu {

struct IndexList {
  const int* indices;
  int count;
  int base;

  [[nodiscard]] SPGPU_INLINE int64_t operator[](int64_t position) const {
    return int64_t{indices[position]} - base;
  }
};

/// values[i] = vector[list[i]]
template <class T>
void gather(const Queue& queue, const IndexList& list, const T* vector, T* values);

/// vector[list[i]] = beta·vector[list[i]] + values[i]. Indices may repeat if beta is 0 or 1.
template <class T>
void scatter(const Queue& queue, const IndexList& list, const T* values, T beta, T* vector);

/// Puts alpha·values[i] in the slot of (rows[i], columns[i]), if the matrix has one. Its rows must
/// ascend, and `columns` count from its base.
template <class T>
void overwriteEntries(const Queue& queue, const EllpackView& matrix, const IndexList& rows,
                      const int* columns, T alpha, const T* values, T* slots);

}  // namespace spgpu
