// A matrix in one value type, as the CSR arrays that a solver would hold on the device.
#pragma once

#include "client/client.hpp"
#include "formats/csr.hpp"

namespace spgpu::client {

struct UploadedCsr {
  /// `inventImaginaryParts` makes a real matrix properly complex, if the type is.
  UploadedCsr(const Queue& queue, const Csr& matrix, Type type, bool inventImaginaryParts);

  [[nodiscard]] OwnedMatrix create(spgpuHandle_t handle, const std::string& options,
                                   const void* givenValues) const;
  [[nodiscard]] OwnedMatrix create(spgpuHandle_t handle, const std::string& options) const {
    return create(handle, options, values.data());
  }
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

}  // namespace spgpu::client
