// A linear system on the device, its solution through the public calls, and an independent check.
#pragma once

#include "client/uploaded_csr.hpp"
#include "io/array.hpp"

namespace spgpu::client {

/// A·X for a known X: 1 + (row mod 7) / 7 in the first column, and seeded numbers from 1 to 2 in
/// the others.
HostArray knownRightSides(const UploadedCsr& uploaded, int count);

/// One column of ones.
HostArray onesFor(const UploadedCsr& uploaded);

class LinearSystem {
 public:
  /// The uploaded must outlive it. X starts as zeros.
  LinearSystem(const UploadedCsr& uploaded, HostArray b);

  [[nodiscard]] int count() const { return b_.cols; }
  [[nodiscard]] const void* b() const { return deviceB_.data(); }
  [[nodiscard]] void* x() const { return x_.data(); }

  void clearSolution() const;
  void setGuess(const HostArray& guess) const;
  /// Throws on any failure but that of not converging, which it returns.
  spgpuStatus_t solve(spgpuHandle_t handle, spgpuSolver_t solver) const;
  [[nodiscard]] HostArray solution() const;
  /// The greatest ‖b - Ax‖ / ‖b‖, computed on the host.
  [[nodiscard]] double worstResidual() const;

 private:
  const UploadedCsr& uploaded_;
  HostArray b_;
  Bytes deviceB_;
  Bytes x_;
};

}  // namespace spgpu::client
