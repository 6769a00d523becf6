#include "bench/client.hpp"

#include "bench/calls.hpp"
#include "runtime/error.hpp"

namespace spgpu::client {

void check(spgpuStatus_t status) {
  if (status != SPGPU_SUCCESS) throw Error(static_cast<Status>(status), spgpuErrorMessage());
}

Handle::Handle(int device) {
  spgpuHandle_t handle = nullptr;
  check(spgpuCreate(&handle, device));
  handle_.reset(handle);
}

std::string Handle::deviceName() const {
  const char* name = nullptr;
  check(spgpuGetDeviceName(*this, &name, nullptr));
  return name;
}

std::string Handle::deviceReason() const {
  const char* reason = nullptr;
  check(spgpuGetDeviceName(*this, nullptr, &reason));
  return reason;
}

MatrixFacts factsOf(spgpuMatrix_t matrix) {
  const char* format = nullptr;
  const char* reason = nullptr;
  check(spgpuMatrixGetFormat(matrix, &format, &reason));
  MatrixFacts facts{format, reason};
  check(spgpuMatrixGetBytes(matrix, &facts.bytes, &facts.transposeBytes, &facts.updateBytes));
  return facts;
}

spgpuStatus_t multiply(spgpuHandle_t handle, Type type, spgpuMatrix_t matrix, const Call& call) {
  const Scalar alpha{call.alpha.real, call.alpha.imaginary};
  const Scalar beta{call.beta.real, call.beta.imaginary};
  const Untyped x{call.x};
  const Untyped y{call.y};
  return withCalls(type, [&](auto calls) {
    if (call.isVector()) return calls.spmv(handle, call.op, alpha, matrix, x, beta, y);
    return calls.spmm(handle, call.op, call.layout, call.count, alpha, matrix, x, call.ldx, beta, y,
                      call.ldy);
  });
}

}  // namespace spgpu::client
