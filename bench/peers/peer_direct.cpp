#include "bench/peers/peer_direct.hpp"

#ifdef SPGPU_CUDSS_THREADS
#include <cudss.h>

#include <utility>

#include "runtime/error.hpp"

namespace spgpu::bench {
namespace {

void check(cudssStatus_t status) {
  if (status == CUDSS_STATUS_SUCCESS) return;
  fail(status == CUDSS_STATUS_ALLOC_FAILED ? Status::outOfMemory : Status::unspecified,
       "cuDSS failed with the status ", static_cast<int>(status));
}

template <class Handle>
using Held = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// What create(&handle, arguments...) makes.
template <class Handle, class Destroy, class Create, class... Arguments>
Held<Handle> hold(Destroy destroy, Create create, Arguments... arguments) {
  Handle handle = nullptr;
  check(create(&handle, arguments...));
  return {handle, destroy};
}

cudssMatrixType_t typeFor(PeerDirect::Structure structure, bool isReal) {
  using Structure = PeerDirect::Structure;
  if (structure == Structure::general) return CUDSS_MTYPE_GENERAL;
  if (structure == Structure::definite) return isReal ? CUDSS_MTYPE_SPD : CUDSS_MTYPE_HPD;
  return structure == Structure::symmetric || isReal ? CUDSS_MTYPE_SYMMETRIC
                                                     : CUDSS_MTYPE_HERMITIAN;
}

class Cudss : public PeerDirect {
 public:
  Cudss(const client::UploadedCsr& workload, Structure structure, Ordering ordering)
      : rows_(workload.host.rows),
        type_(workload.type == Type::realDouble ? CUDA_R_64F : CUDA_C_64F),
        handle_(hold<cudssHandle_t>(cudssDestroy, cudssCreate)),
        config_(hold<cudssConfig_t>(cudssConfigDestroy, cudssConfigCreate)),
        matrix_(hold<cudssMatrix_t>(
            cudssMatrixDestroy, cudssMatrixCreateCsr, rows_, rows_, workload.host.entries,
            workload.offsets.data(), nullptr, workload.columns.data(), workload.values.data(),
            CUDA_R_32I, CUDA_R_32I, type_, typeFor(structure, type_ == CUDA_R_64F),
            structure == Structure::general ? CUDSS_MVIEW_FULL : CUDSS_MVIEW_LOWER,
            CUDSS_BASE_ZERO)) {
    check(cudssSetStream(handle_.get(), workload.queue.stream));
    check(cudssSetThreadingLayer(handle_.get(), SPGPU_CUDSS_THREADS));
    const cudssReorderingAlg_t algorithm =
        ordering == Ordering::byDefault ? CUDSS_REORDERING_ALG_DEFAULT : CUDSS_REORDERING_ALG_AMD;
    check(cudssConfigSet(config_.get(), CUDSS_CONFIG_REORDERING_ALG, &algorithm, sizeof algorithm));
    data_ = hold<cudssData_t>(
        [handle = handle_](cudssData_t data) { cudssDataDestroy(handle.get(), data); },
        [&](cudssData_t* data) { return cudssDataCreate(handle_.get(), data); });
  }

  int64_t analyse() override {
    execute(CUDSS_PHASE_ANALYSIS);
    int64_t entries = 0;
    size_t written = 0;
    check(cudssDataGet(handle_.get(), data_.get(), CUDSS_DATA_LU_NNZ, &entries, sizeof entries,
                       &written));
    return entries;
  }
  void factor() override {
    execute(std::exchange(isFactored_, true) ? CUDSS_PHASE_REFACTORIZATION
                                             : CUDSS_PHASE_FACTORIZATION);
  }
  void solve(int count, const void* b, void* x) override {
    execute(CUDSS_PHASE_SOLVE, count, b, x);
  }
  [[nodiscard]] std::string version() const override {
    return text(CUDSS_VERSION_MAJOR, '.', CUDSS_VERSION_MINOR, '.', CUDSS_VERSION_PATCH);
  }

 private:
  void execute(cudssPhase_t phase, int count = 1, const void* b = nullptr, void* x = nullptr) {
    const auto columns = [&](const void* values) {
      return hold<cudssMatrix_t>(cudssMatrixDestroy, cudssMatrixCreateDn, rows_, count, rows_,
                                 values, type_, CUDSS_LAYOUT_COL_MAJOR);
    };
    check(cudssExecute(handle_.get(), phase, config_.get(), data_.get(), matrix_.get(),
                       columns(x).get(), columns(b).get()));
  }

  int64_t rows_;
  cudaDataType_t type_;
  Held<cudssHandle_t> handle_;
  Held<cudssConfig_t> config_;
  Held<cudssMatrix_t> matrix_;
  Held<cudssData_t> data_;
  bool isFactored_ = false;
};

}  // namespace
}  // namespace spgpu::bench
#endif

std::unique_ptr<spgpu::bench::PeerDirect> spgpu::bench::makePeerDirect(
    [[maybe_unused]] const client::UploadedCsr& workload,
    [[maybe_unused]] PeerDirect::Structure structure,
    [[maybe_unused]] PeerDirect::Ordering ordering) {
#ifdef SPGPU_CUDSS_THREADS
  return std::make_unique<Cudss>(workload, structure, ordering);
#else
  return nullptr;
#endif
}
