#include <algorithm>
#include <climits>
#include <memory>
#include <vector>

#include "interfaces/cholmod/boundary.hpp"
#include "runtime/scalar.hpp"

using namespace spgpu;
using spgpu::cholmod::guard;

namespace {

/// CHOLMOD has each call twice.
bool isWide(const cholmod_common* common) {
  return common->itype == CHOLMOD_LONG;
}

template <class Object>
Object* made(Object* object, const cholmod_common* common) {
  if (object != nullptr) return object;
  fail(common->status == CHOLMOD_OUT_OF_MEMORY ? Status::outOfMemory : Status::unspecified,
       "CHOLMOD failed with the status ", common->status);
}

struct FreeTriplet {
  cholmod_common* common;
  void operator()(cholmod_triplet* triplet) const {
    (isWide(common) ? cholmod_l_free_triplet : cholmod_free_triplet)(&triplet, common);
  }
};
using OwnedTriplet = std::unique_ptr<cholmod_triplet, FreeTriplet>;

template <class Index>
void expandOffsets(const std::vector<int64_t>& offsets, void* rows) {
  for (size_t row = 0; row + 1 < offsets.size(); ++row) {
    std::fill(static_cast<Index*>(rows) + offsets[row],
              static_cast<Index*>(rows) + offsets[row + 1], static_cast<Index>(row));
  }
}

OwnedTriplet exportTriplet(spgpuHandle_t handle, spgpuMatrix_t matrix, const void* result,
                           cholmod_common* common) {
  require(result != nullptr, "result is NULL");
  require(common != nullptr, "common is NULL");
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t count = 0;
  spgpuType_t code = 0;
  relay(spgpuMatrixGetSize(matrix, &rows, &cols, &count));
  relay(spgpuMatrixGetType(matrix, &code));
  require(isWide(common) || count <= INT_MAX, "A has ", count,
          " entries, so common must be started by cholmod_l_start");
  const auto type = static_cast<Type>(code);
  const auto allocate = isWide(common) ? cholmod_l_allocate_triplet : cholmod_allocate_triplet;
  OwnedTriplet triplet(made(allocate(rows, cols, count, 0,
                                     isComplexType(type) ? CHOLMOD_COMPLEX : CHOLMOD_REAL, common),
                            common),
                       {common});
  std::vector<int64_t> offsets(rows + 1);
  withType(type, [&](auto zero) {
    using T = decltype(zero);
    std::vector<T> values(count);
    relay(spgpuMatrixExportCsr(handle, matrix, SPGPU_INDEX_64, offsets.data(),
                               isWide(common) ? SPGPU_INDEX_64 : SPGPU_INDEX_32, triplet->j,
                               values.data(), 0));
    std::transform(values.begin(), values.end(), static_cast<DoubleOf<T>*>(triplet->x),
                   convert<DoubleOf<T>, T>);
  });
  (isWide(common) ? expandOffsets<int64_t> : expandOffsets<int>)(offsets, triplet->i);
  triplet->nnz = count;
  return triplet;
}

}  // namespace

spgpuStatus_t spgpuMatrixExportCholmodTriplet(spgpuHandle_t handle, spgpuMatrix_t A,
                                              cholmod_triplet** result, cholmod_common* common) {
  if (result != nullptr) *result = nullptr;
  return guard(__func__, [&] { *result = exportTriplet(handle, A, result, common).release(); });
}

spgpuStatus_t spgpuMatrixExportCholmodSparse(spgpuHandle_t handle, spgpuMatrix_t A,
                                             cholmod_sparse** result, cholmod_common* common) {
  if (result != nullptr) *result = nullptr;
  return guard(__func__, [&] {
    const OwnedTriplet triplet = exportTriplet(handle, A, result, common);
    *result = made((isWide(common) ? cholmod_l_triplet_to_sparse : cholmod_triplet_to_sparse)(
                       triplet.get(), 0, common),
                   common);
  });
}
