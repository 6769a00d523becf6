// Some rows and columns of a matrix, in their old order.
#pragma once

#include "formats/csr.hpp"

namespace spgpu {

struct Subset {
  Buffer<int> members;  ///< Ascending.
  Buffer<int> places;   ///< Of each index among the members, or -1.

  /// The indices whose flag has that value.
  static Subset of(const Queue& queue, const Buffer<uint8_t>& flags, uint8_t wanted);

  [[nodiscard]] int size() const { return static_cast<int>(members.size()); }
};

/// Of a matrix with values in double precision.
Csr submatrix(const Queue& queue, const CsrRef& a, const Subset& rows, const Subset& columns);

/// The matrix whose row k takes element `sources[k]` of a vector of that length, times `factors[k]`
/// unless those are null. The arrays lie on the queue's device.
Csr gatherMatrix(const Queue& queue, Type type, const Buffer<int>& sources, int length,
                 const double* factors = nullptr);

}  // namespace spgpu
