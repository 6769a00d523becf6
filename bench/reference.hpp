// What a product must give, worked out on the host with none of the library's kernels.
//
// Every column of X is one of three random vectors times its own signed power of two. Scaling by
// those is exact, so three host products check any number of columns, and tell them apart.
#pragma once

#include "client/uploaded_csr.hpp"
#include "matrices/patterns.hpp"

namespace spgpu::bench {

constexpr int baseVectors = 3;

template <class T>
SPGPU_INLINE T baseElement(int64_t row, int64_t vector) {
  constexpr uint64_t stream = 102;
  return fromParts<T>(2 * randomUnit(stream, row, 2 * vector) - 1,
                      2 * randomUnit(stream, row, 2 * vector + 1) - 1);
}

SPGPU_INLINE double columnScale(int64_t column) {
  const int64_t repeat = column / baseVectors;
  return (repeat % 2 == 0 ? 1.0 : -1.0) / (1 << (repeat / 2 % 12));
}

/// One row of the three products.
struct Expected {
  ComplexDouble sums[baseVectors];  // NOLINT(modernize-avoid-c-arrays): read on the device.
  double tolerances[baseVectors];   // NOLINT(modernize-avoid-c-arrays)
};

/// On the workload's device. `singleStorage` rounds the values as storage=fp32 does.
Buffer<Expected> computeExpected(const client::UploadedCsr& workload, spgpuOperation_t op,
                                 bool singleStorage);

}  // namespace spgpu::bench
