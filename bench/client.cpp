#include "bench/client.hpp"

#include "runtime/error.hpp"

namespace spgpu::client {
namespace {

template <class Public>
Public scalarOf(ComplexDouble value) {
  if constexpr (std::is_floating_point_v<Public>) {
    return static_cast<Public>(value.real);
  } else {
    using Part = decltype(Public::x);
    return {static_cast<Part>(value.real), static_cast<Part>(value.imaginary)};
  }
}

template <class Public, class Spmv, class Spmm>
spgpuStatus_t multiplyAs(Spmv spmv, Spmm spmm, spgpuHandle_t handle, spgpuMatrix_t matrix,
                         const Call& call) {
  const auto alpha = scalarOf<Public>(call.alpha);
  const auto beta = scalarOf<Public>(call.beta);
  const auto* x = static_cast<const Public*>(call.x);
  auto* y = static_cast<Public*>(call.y);
  if (call.isVector()) return spmv(handle, call.op, alpha, matrix, x, beta, y);
  return spmm(handle, call.op, call.layout, call.count, alpha, matrix, x, call.ldx, beta, y,
              call.ldy);
}

}  // namespace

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
  switch (type) {
    case Type::realFloat:
      return multiplyAs<float>(spgpuSspmv, spgpuSspmm, handle, matrix, call);
    case Type::realDouble:
      return multiplyAs<double>(spgpuDspmv, spgpuDspmm, handle, matrix, call);
    case Type::complexFloat:
      return multiplyAs<cuFloatComplex>(spgpuCspmv, spgpuCspmm, handle, matrix, call);
    default:
      return multiplyAs<cuDoubleComplex>(spgpuZspmv, spgpuZspmm, handle, matrix, call);
  }
}

}  // namespace spgpu::client
