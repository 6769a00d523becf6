// An eigenproblem on the device, its solution through the public calls, and an independent check.
#pragma once

#include "client/uploaded_csr.hpp"
#include "io/array.hpp"

namespace spgpu::client {

class Eigenproblem {
 public:
  /// The matrices must outlive it. `b` may be null.
  Eigenproblem(const UploadedCsr& a, const UploadedCsr* b, int count);

  [[nodiscard]] int count() const { return values_.rows; }
  /// At most `count` columns.
  void setStartVectors(const HostArray& vectors);

  [[nodiscard]] OwnedEigensolver createSolver(spgpuHandle_t handle, const Geometry& geometry,
                                              const std::string& matrixOptions,
                                              const std::string& options) const;
  /// Throws on any failure but that of not converging, which it returns.
  spgpuStatus_t solve(spgpuHandle_t handle, spgpuEigensolver_t solver) const;

  [[nodiscard]] std::vector<double> values() const;
  [[nodiscard]] HostArray vectors() const;
  /// ‖A·x - λ·B·x‖ / ‖B·x‖ of each pair, computed on the host.
  [[nodiscard]] std::vector<double> residuals() const;

 private:
  const UploadedCsr& a_;
  const UploadedCsr* b_;
  HostArray values_;
  Bytes x_;
  int starts_ = 0;
};

}  // namespace spgpu::client
