#include "bench/peer.hpp"

#define DISABLE_CUSPARSE_DEPRECATED  // Some releases deprecate bsrmv, which may be their fastest.
#include <cusparse.h>

#include <array>
#include <cstring>

#include "runtime/error.hpp"

namespace spgpu::bench {
namespace {

/// cuSPARSE has no such algorithm for this product, or no room for it.
struct Declined {};

void checkPeer(cusparseStatus_t status) {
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

/// One product, set up in one way after another.
class Contest {
 public:
  Contest(cusparseHandle_t handle, const Workload& workload, const Operands& operands,
          const Buffer<Expected>& expected)
      : handle_(handle),
        workload_(workload),
        operands_(operands),
        call_(operands.call()),
        expected_(expected),
        type_(std::array{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}.at(
            static_cast<size_t>(workload.type) - 1)),
        op_(call_.op == SPGPU_OP_N ? CUSPARSE_OPERATION_NON_TRANSPOSE
            : call_.op == SPGPU_OP_C && isComplexType(workload.type)
                ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                : CUSPARSE_OPERATION_TRANSPOSE) {
    withType(workload.type, [&](auto zero) {
      const auto one = fromParts<decltype(zero)>(1, 0);
      std::memcpy(&one_, &one, sizeof one);
    });
  }

  /// Their work is valid as long as the contest.
  std::vector<PeerEntry> run() {
    enterCsr();
    for (PeerEntry& entry : entries_) entry.isCsr = true;
    if (call_.op == SPGPU_OP_N) {
      enterSlicedEll();
      enterBsr();
    }
    return entries_;
  }

 private:
  void enterCsr() {
    // Preprocessing is kept in the descriptor, so each algorithm gets a new one.
    const auto matrix = [&] {
      const PatternView& shape = workload_.host;
      return describe(cusparseCreateCsr, cusparseDestroySpMat, shape.rows, shape.cols,
                      shape.entries, workload_.offsets.data(), workload_.columns.data(),
                      workload_.values.data(), index32, index32, baseZero, type_);
    };
    if (call_.isVector()) {
      attempt([&] { spmv("csr-1", matrix(), CUSPARSE_SPMV_CSR_ALG1); });
      attempt([&] { spmv("csr-2", matrix(), CUSPARSE_SPMV_CSR_ALG2); });
      return;
    }
    attempt([&] { spmm("csr-1", matrix(), CUSPARSE_SPMM_CSR_ALG1); });
    attempt([&] { spmm("csr-2", matrix(), CUSPARSE_SPMM_CSR_ALG2); });
    if (call_.op != SPGPU_OP_N) return;  // Asked for what it lacks, cuSPARSE prints.
    attempt([&] { spmm("csr-3", matrix(), CUSPARSE_SPMM_CSR_ALG3); });
  }

  void enterSlicedEll() {
#if CUSPARSE_VERSION >= 12100
    if (!call_.isVector()) return;
    attempt([&] {
      const std::optional<PeerArrays>& arrays = slicedEll_ = toSlicedEll(workload_);
      if (!arrays) return;
      const PatternView& shape = workload_.host;
      spmv("sliced-ell",
           describe(cusparseCreateSlicedEll, cusparseDestroySpMat, shape.rows, shape.cols,
                    shape.entries, arrays->columns.size(), arrays->size, arrays->offsets.data(),
                    arrays->columns.data(), arrays->values.data(), index32, index32, baseZero,
                    type_),
           CUSPARSE_SPMV_SELL_ALG1);
    });
#endif
  }

  void enterBsr() {
    std::optional<PeerArrays>& arrays = blocks_;
    attempt([&] { arrays = toBsr(workload_); });
    if (!arrays) return;
    if (call_.isVector()) attempt([&] { bsrmv(*arrays); });
#if CUSPARSE_VERSION >= 12603
    const auto matrix = [&] {
      return describe(cusparseCreateBsr, cusparseDestroySpMat, workload_.host.rows / arrays->size,
                      workload_.host.cols / arrays->size, arrays->columns.size(), arrays->size,
                      arrays->size, arrays->offsets.data(), arrays->columns.data(),
                      arrays->values.data(), index32, index32, baseZero, type_, CUSPARSE_ORDER_ROW);
    };
    if (call_.isVector()) {
      attempt([&] { spmv("bsr", matrix(), CUSPARSE_SPMV_BSR_ALG1); });
    } else if (call_.layout == SPGPU_COL_MAJOR) {
      attempt([&] { spmm("bsr", matrix(), CUSPARSE_SPMM_BSR_ALG1); });
    }
#endif
  }

  static void attempt(const Work& entry) {
    try {
      entry();
    } catch (const Declined&) {
    } catch (const Error& error) {
      if (error.status() != Status::outOfMemory) throw;
    }
  }

  void enter(const char* algorithm, const Work& preprocess, const Work& product) {
    const double setup = timeOnce(workload_.queue, preprocess);
    if (operands_.verify(product, expected_))
      entries_.push_back({algorithm, false, setup, product});
  }

  void* reserve(size_t bytes) {
    return workspaces_.emplace_back(workload_.queue, static_cast<int64_t>(bytes)).data();
  }

  void spmv(const char* name, const SparseDescriptor& matrix, cusparseSpMVAlg_t algorithm) {
    const auto x = describe(cusparseCreateDnVec, cusparseDestroyDnVec, call_.ldx,
                            const_cast<void*>(call_.x), type_);
    const auto y = describe(cusparseCreateDnVec, cusparseDestroyDnVec, call_.ldy, call_.y, type_);
    const auto invoke = [=](auto function, auto* last) {
      checkPeer(function(handle_, op_, &one_, matrix.get(), x.get(), &zero_, y.get(), type_,
                         algorithm, last));
    };
    size_t bytes = 0;
    invoke(cusparseSpMV_bufferSize, &bytes);
    void* workspace = reserve(bytes);
    const Work preprocess = [&] {
#if CUSPARSE_VERSION >= 12300
      attempt([&] { invoke(cusparseSpMV_preprocess, workspace); });
#endif
    };
    enter(name, preprocess, [=] { invoke(cusparseSpMV, workspace); });
  }

  void spmm(const char* name, const SparseDescriptor& matrix, cusparseSpMMAlg_t algorithm) {
    const auto block = [&](int rows, int64_t leading, void* data) {
      return describe(cusparseCreateDnMat, cusparseDestroyDnMat, rows, call_.count, leading, data,
                      type_,
                      call_.layout == SPGPU_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    };
    const auto x = block(workload_.inputRows(call_.op), call_.ldx, const_cast<void*>(call_.x));
    const auto y = block(workload_.outputRows(call_.op), call_.ldy, call_.y);
    const auto invoke = [=](auto function, auto* last) {
      checkPeer(function(handle_, op_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one_, matrix.get(),
                         x.get(), &zero_, y.get(), type_, algorithm, last));
    };
    size_t bytes = 0;
    invoke(cusparseSpMM_bufferSize, &bytes);
    void* workspace = reserve(bytes);
    enter(
        name, [&] { attempt([&] { invoke(cusparseSpMM_preprocess, workspace); }); },
        [=] { invoke(cusparseSpMM, workspace); });
  }

  void bsrmv(const PeerArrays& arrays) {
    const auto general = describe(cusparseCreateMatDescr, cusparseDestroyMatDescr);
    const auto enterAs = [&](auto function, auto zero) {
      using T = decltype(zero);
      enter(
          "bsrmv", [] {},
          [=, &arrays] {
            checkPeer(function(handle_, CUSPARSE_DIRECTION_ROW, op_,
                               workload_.host.rows / arrays.size, workload_.host.cols / arrays.size,
                               static_cast<int>(arrays.columns.size()),
                               reinterpret_cast<const T*>(&one_), general.get(),
                               reinterpret_cast<const T*>(arrays.values.data()),
                               arrays.offsets.data(), arrays.columns.data(), arrays.size,
                               static_cast<const T*>(call_.x), &zero, static_cast<T*>(call_.y)));
          });
    };
    if (workload_.type == Type::realFloat) enterAs(cusparseSbsrmv, float{});
    if (workload_.type == Type::realDouble) enterAs(cusparseDbsrmv, double{});
    if (workload_.type == Type::complexFloat) enterAs(cusparseCbsrmv, cuFloatComplex{});
    if (workload_.type == Type::complexDouble) enterAs(cusparseZbsrmv, cuDoubleComplex{});
  }

  cusparseHandle_t handle_;
  const Workload& workload_;
  const Operands& operands_;
  const client::Call& call_;
  const Buffer<Expected>& expected_;
  cudaDataType type_;
  cusparseOperation_t op_;
  cuDoubleComplex one_{};  ///< Room for the scalars in any type.
  cuDoubleComplex zero_{};
  std::optional<PeerArrays> slicedEll_;
  std::optional<PeerArrays> blocks_;
  std::vector<Bytes> workspaces_;
  std::vector<PeerEntry> entries_;
};

}  // namespace

std::string peerVersion() {
  std::array<int, 3> parts{};
  cusparseGetProperty(MAJOR_VERSION, &parts.at(0));
  cusparseGetProperty(MINOR_VERSION, &parts.at(1));
  cusparseGetProperty(PATCH_LEVEL, &parts.at(2));
  return text(parts[0], '.', parts[1], '.', parts[2]);
}

Peer::Peer(const Queue& queue) {
  if (cusparseCreate(&handle_) != CUSPARSE_STATUS_SUCCESS) {
    fail(Status::cudaError, "cuSPARSE does not start; --no-peer measures without it");
  }
  cusparseSetStream(handle_, queue.stream);
}

Peer::~Peer() {
  cusparseDestroy(handle_);
}

std::vector<PeerEntry> Peer::enter(const Workload& workload, const Operands& operands,
                                   const Buffer<Expected>& expected) const {
  if (workload.wideOffsets || workload.host.entries == 0) return {};
  const auto contest = std::make_shared<Contest>(handle_, workload, operands, expected);
  std::vector<PeerEntry> entries = contest->run();
  for (PeerEntry& entry : entries)
    entry.product = [contest, product = entry.product] { product(); };
  return entries;
}

void PeerTimes::add(const PeerEntry& entry, double microseconds) {
  const PeerTime time{entry.algorithm, microseconds, entry.setupMicroseconds};
  if (entry.isCsr && (!csr || microseconds < csr->microseconds)) csr = time;
  if (!best || microseconds < best->microseconds) best = time;
}

}  // namespace spgpu::bench
