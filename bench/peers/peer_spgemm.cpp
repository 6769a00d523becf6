#include "bench/peers/peer_spgemm.hpp"

#include <cuda_runtime_api.h>

#include <cstring>

#include "bench/peers/sparse_calls.hpp"

namespace spgpu::bench {

PeerSpgemm::PeerSpgemm(const client::UploadedCsr& workload, int algorithm)
    : workload_(workload),
      algorithm_(algorithm),
      handle_(describe(cusparseCreate, cusparseDestroy)) {
  checkPeer(cusparseSetStream(handle_.get(), workload.queue.stream));
}

bool PeerSpgemm::multiply() {
  try {
    run();
    return true;
  } catch (const Declined&) {
    cudaGetLastError();
  } catch (const Error& error) {
    if (error.status() != Status::outOfMemory) throw;
  }
  return false;
}

void* PeerSpgemm::buffer(int which, size_t bytes) {
  Bytes& kept = buffers_.at(which);
  if (bytes > static_cast<size_t>(INT64_MAX)) throw Declined{};
  if (kept.size() < static_cast<int64_t>(bytes)) {
    kept = {};
    kept = {workload_.queue, static_cast<int64_t>(bytes)};
  }
  return kept.data();
}

void PeerSpgemm::run() {
  constexpr float shareAtOnce = 0.2F;  // Of the products, for the third algorithm.
  constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  const cusparseSpGEMMAlg_t algorithm =
      std::array{CUSPARSE_SPGEMM_ALG1, CUSPARSE_SPGEMM_ALG2, CUSPARSE_SPGEMM_ALG3}.at(algorithm_ -
                                                                                      1);
  const cudaDataType type = peerTypeOf(workload_.type);
  const Queue& queue = workload_.queue;
  const Shape& shape = workload_.host;
  ComplexDouble one{};
  const ComplexDouble zero{};
  withType(workload_.type, [&](auto nought) {
    const auto value = fromParts<decltype(nought)>(1, 0);
    std::memcpy(&one, &value, sizeof value);
  });

  result_.offsets = {queue, int64_t{shape.rows} + 1};
  const auto a = describe(cusparseCreateCsr, cusparseDestroySpMat, shape.rows, shape.cols,
                          shape.entries, workload_.offsets.data(), workload_.columns.data(),
                          workload_.values.data(), index32, index32, baseZero, type);
  const auto c =
      describe(cusparseCreateCsr, cusparseDestroySpMat, shape.rows, shape.cols, 0,
               result_.offsets.data(), nullptr, nullptr, index32, index32, baseZero, type);
  const auto plan = describe(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
  const auto call = [&](auto stage, auto... arguments) {
    checkPeer(stage(handle_.get(), plain, plain, &one, a.get(), a.get(), &zero, c.get(), type,
                    algorithm, plan.get(), arguments...));
  };

  std::array<size_t, 3> sizes{};
  size_t* bytes = sizes.data();
  call(cusparseSpGEMM_workEstimation, bytes, nullptr);
  call(cusparseSpGEMM_workEstimation, bytes, buffer(0, sizes[0]));
  if (algorithm_ == 1) {
    call(cusparseSpGEMM_compute, bytes + 1, nullptr);
  } else {
    call(cusparseSpGEMM_estimateMemory, shareAtOnce, bytes + 2, nullptr, nullptr);
    call(cusparseSpGEMM_estimateMemory, shareAtOnce, bytes + 2, buffer(2, sizes[2]), bytes + 1);
  }
  call(cusparseSpGEMM_compute, bytes + 1, buffer(1, sizes[1]));

  std::array<int64_t, 3> found{};
  checkPeer(cusparseSpMatGetSize(c.get(), found.data(), found.data() + 1, found.data() + 2));
  result_.columns = {queue, found[2]};
  result_.values = {queue, found[2] * sizeOf(workload_.type)};
  checkPeer(cusparseCsrSetPointers(c.get(), result_.offsets.data(), result_.columns.data(),
                                   result_.values.data()));
  call(cusparseSpGEMM_copy);
}

}  // namespace spgpu::bench
