#include "bench/blas_peer.hpp"

#include <cublas_v2.h>

#include "bench/calls.hpp"
#include "runtime/error.hpp"

namespace spgpu::bench {
namespace {

void check(cublasStatus_t status) {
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

}  // namespace spgpu::bench
