// What the peers that call cuSPARSE share.
#pragma once

#define DISABLE_CUSPARSE_DEPRECATED  // As bsrmv and csrilu02 are, with nothing in their place.
#include <cusparse.h>

#include <array>
#include <memory>

#include "runtime/error.hpp"
#include "runtime/scalar.hpp"

namespace spgpu::bench {

/// cuSPARSE has no such algorithm for this product, or no room for it.
struct Declined : std::runtime_error {
  Declined() : std::runtime_error("cuSPARSE declines this matrix") {}
};

inline void checkPeer(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  if (status == CUSPARSE_STATUS_NOT_SUPPORTED || status == CUSPARSE_STATUS_INVALID_VALUE ||
      status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES || status == CUSPARSE_STATUS_ALLOC_FAILED) {
    throw Declined{};
  }
  fail(Status::cudaError, "cuSPARSE failed: ", cusparseGetErrorString(status));
}

/// Calls create(&descriptor, arguments...), and owns the result.
template <class Descriptor, class Destroy, class... Parameters, class... Arguments>
std::shared_ptr<Descriptor> describe(cusparseStatus_t (*create)(Descriptor**, Parameters...),
                                     Destroy destroy, const Arguments&... arguments) {
  Descriptor* descriptor = nullptr;
  checkPeer(create(&descriptor, arguments...));
  return {descriptor, destroy};
}

using SparseDescriptor = std::shared_ptr<cusparseSpMatDescr>;
constexpr cusparseIndexType_t index32 = CUSPARSE_INDEX_32I;
constexpr cusparseIndexBase_t baseZero = CUSPARSE_INDEX_BASE_ZERO;

inline cudaDataType peerTypeOf(Type type) {
  return std::array{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}.at(static_cast<size_t>(type) -
                                                                       1);
}

}  // namespace spgpu::bench
