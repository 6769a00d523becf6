// Cholesky's G = UᴴU in outer-product form, for the host's matrices and for those of a warp.
#pragma once

#include "runtime/scalar.hpp"

namespace spgpu {

/// One step: U gets the pivot's row, and `rest` becomes the Schur complement. The two may be one
/// matrix. eachColumn(body) and eachElement(body) visit those that have not been eliminated.
template <class Upper, class Rest, class EachColumn, class EachElement>
SPGPU_INLINE void eliminateHermitian(int pivot, double inverseRoot, Upper& upper, Rest& rest,
                                     const EachColumn& eachColumn, const EachElement& eachElement) {
  eachColumn([&](int column) { upper(pivot, column) = scaled(rest(pivot, column), inverseRoot); });
  eachElement([&](int row, int column) {
    rest(row, column) =
        multiplyAdd(-conjugateIf(true, upper(pivot, row)), upper(pivot, column), rest(row, column));
  });
}

}  // namespace spgpu
