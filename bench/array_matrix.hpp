// A workload in the arrays that PSBLAS would hold, multiplied as PSBLAS does: columns from 1, the
// result in place, and ELL without row lengths.
#pragma once

#include "client/arrays.hpp"
#include "client/uploaded_csr.hpp"
#include "engine/matrix.hpp"

namespace spgpu::bench {

class ArrayMatrix {
 public:
  ArrayMatrix(const client::UploadedCsr& workload, const MatrixOptions& options);

  /// Of the arrays that a product reads.
  [[nodiscard]] int64_t bytes() const { return bytes_; }
  void multiply(spgpuHandle_t handle, const client::Call& call) const {
    client::check(client::multiply(handle, arrays_, call, call.y, call.ldy));
  }

 private:
  std::unique_ptr<Matrix> converted_;
  Buffer<int> columns_;
  Buffer<int> starts_;
  client::Arrays arrays_;
  int64_t bytes_ = 0;
};

}  // namespace spgpu::bench
