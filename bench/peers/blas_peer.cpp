#include "bench/peers/blas_peer.hpp"

#include <cublas_v2.h>

#include <array>
#include <cstring>

#include "interfaces/calls.hpp"
#include "runtime/error.hpp"

namespace spgpu::bench {
namespace {

void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) fail(Status::unsupported, "cuBLAS lacks this case");
  if (status != CUBLAS_STATUS_SUCCESS)
    fail(Status::cudaError, "cuBLAS: ", cublasGetStatusString(status));
}

/// Calls the one of the four functions that is for this type.
template <class S, class D, class C, class Z, class... Arguments>
void callFor(Type type, S s, D d, C c, Z z, Arguments... arguments) {
  if (type == Type::realFloat) return check(s(arguments...));
  if (type == Type::realDouble) return check(d(arguments...));
  check(type == Type::complexFloat ? c(arguments...) : z(arguments...));
}

/// 0 or 1 in any type.
class Whole {
 public:
  Whole(int value, const DenseShape& shape) {
    if (shape.narrowing == Narrowing::int8) {
      std::memcpy(bytes_.data(), &value, sizeof value);
      return;
    }
    withType(shape.type, [&](auto zero) {
      const auto typed = fromParts<decltype(zero)>(value, 0);
      std::memcpy(bytes_.data(), &typed, sizeof typed);
    });
  }
  [[nodiscard]] client::Untyped address() const { return {bytes_.data()}; }

 private:
  alignas(16) std::array<unsigned char, 16> bytes_{};
};

cublasOperation_t operationOf(bool turns, const DenseShape& shape) {
  return !turns ? CUBLAS_OP_N : isComplexType(shape.type) ? CUBLAS_OP_C : CUBLAS_OP_T;
}

}  // namespace

using client::Untyped;

std::string blasPeerVersion() {
  const auto part = [](libraryPropertyType which) {
    int number = 0;
    check(cublasGetProperty(which, &number));
    return number;
  };
  return text(part(MAJOR_VERSION), '.', part(MINOR_VERSION), '.', part(PATCH_LEVEL));
}

BlasPeer::BlasPeer(const Queue& queue) {
  check(cublasCreate(&handle_));
  check(cublasSetStream(handle_, queue.stream));
}

BlasPeer::~BlasPeer() {
  cublasDestroy(handle_);
}

void BlasPeer::dot(Type type, int length, const void* first, const void* second,
                   void* result) const {
  callFor(type, cublasSdot, cublasDdot, cublasCdotc, cublasZdotc, handle_, length, Untyped{first},
          1, Untyped{second}, 1, Untyped{result});
}

void BlasPeer::norm(Type type, int length, const void* x, void* result) const {
  callFor(type, cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2, handle_, length, Untyped{x},
          1, Untyped{result});
}

void BlasPeer::ger(const DenseShape& shape, const DenseOperands& operands) const {
  callFor(shape.type, cublasSger, cublasDger, cublasCgerc, cublasZgerc, handle_, shape.m, shape.n,
          Whole(1, shape).address(), Untyped{operands.a.data()}, 1, Untyped{operands.b.data()}, 1,
          Untyped{operands.c.data()}, shape.m);
}

void BlasPeer::gemv(const DenseShape& shape, const DenseOperands& operands) const {
  callFor(shape.type, cublasSgemv, cublasDgemv, cublasCgemv, cublasZgemv, handle_,
          operationOf(shape.transposesA, shape), shape.lda(), shape.transposesA ? shape.m : shape.k,
          Whole(1, shape).address(), Untyped{operands.a.data()}, shape.lda(),
          Untyped{operands.b.data()}, 1, Whole(shape.beta, shape).address(),
          Untyped{operands.c.data()}, 1);
}

void BlasPeer::gemm(const DenseShape& shape, const DenseOperands& operands) const {
  const Whole alpha(1, shape);
  const Whole beta(shape.beta, shape);
  const cublasOperation_t opA = operationOf(shape.transposesA, shape);
  const cublasOperation_t opB = operationOf(shape.transposesB, shape);
  const Untyped a{operands.a.data()};
  const Untyped b{operands.b.data()};
  const Untyped c{operands.c.data()};
  if (shape.narrowing == Narrowing::none) {
    return callFor(shape.type, cublasSgemm, cublasDgemm, cublasCgemm, cublasZgemm, handle_, opA,
                   opB, shape.m, shape.n, shape.k, alpha.address(), a, shape.lda(), b, shape.ldb(),
                   beta.address(), c, shape.m);
  }
  const bool isInteger = shape.narrowing == Narrowing::int8;
  const cudaDataType input = isInteger                            ? CUDA_R_8I
                             : shape.narrowing == Narrowing::fp16 ? CUDA_R_16F
                                                                  : CUDA_R_16BF;
  check(cublasGemmEx(handle_, opA, opB, shape.m, shape.n, shape.k, alpha.address(), a, input,
                     shape.lda(), b, input, shape.ldb(), beta.address(), c,
                     isInteger ? CUDA_R_32I : CUDA_R_32F, shape.m,
                     isInteger ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

}  // namespace spgpu::bench
