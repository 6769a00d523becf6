// A matrix in one value type, as the CSR arrays that a solver would hold on the device.
#pragma once

#include "client/client.hpp"
#include "io/host_matrix.hpp"

namespace spgpu::bench {

struct Workload {
  /// `inventImaginaryParts` makes a real matrix properly complex, if the type is.
  Workload(const Queue& queue, const HostMatrix& matrix, Type type, bool inventImaginaryParts);

  /// The values are on the host, and of that type.
  Workload(const Queue& queue, const PatternView& pattern, Type type, Bytes givenValues);

  [[nodiscard]] client::OwnedMatrix create(spgpuHandle_t handle, const std::string& options,
                                           const void* givenValues) const;
  [[nodiscard]] int64_t csrBytes() const {
    return offsets.bytes() + columns.bytes() + values.bytes();
  }
  [[nodiscard]] int inputRows(spgpuOperation_t op) const {
    return op == SPGPU_OP_N ? host.cols : host.rows;
  }
  [[nodiscard]] int outputRows(spgpuOperation_t op) const {
    return op == SPGPU_OP_N ? host.rows : host.cols;
  }

  Queue queue;
  Type type;
  PatternView host;  ///< Belongs to the matrix that was given.
  Bytes hostValues;
  bool wideOffsets;  ///< Only where 32 bits will not do.
  Bytes offsets;
  Buffer<int> columns;
  Bytes values;
};

/// A copy of the transpose, or of the conjugate transpose, such as the library keeps for itself.
class TransposedWorkload {
 public:
  TransposedWorkload(const Workload& original, spgpuOperation_t op);

  [[nodiscard]] const Workload& get() const { return workload_; }

 private:
  Canonical transposed_;
  Workload workload_;
};

}  // namespace spgpu::bench
