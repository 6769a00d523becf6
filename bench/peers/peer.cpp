#include "bench/peers/peer.hpp"

#include <cstring>

#include "bench/peers/sparse_calls.hpp"

namespace spgpu::bench {
namespace {

/// One product, set up in one way after another.
class Contest {
 public:
  Contest(cusparseHandle_t handle, const client::UploadedCsr& workload, spgpuOperation_t op,
          const Operands& operands, const Buffer<Expected>& expected)
      : handle_(handle),
        workload_(workload),
        operands_(operands),
        call_(operands.call()),
        isPlain_(op == SPGPU_OP_N),
        expected_(expected),
        type_(peerTypeOf(workload.type)),
        op_(isPlain_ ? CUSPARSE_OPERATION_NON_TRANSPOSE
            : op == SPGPU_OP_C && isComplexType(workload.type)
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
    if (isPlain_) {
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
    if (hasVectors()) {
      attempt([&] { spmv("csr-1", matrix(), CUSPARSE_SPMV_CSR_ALG1); });
      attempt([&] { spmv("csr-2", matrix(), CUSPARSE_SPMV_CSR_ALG2); });
    }
    if (call_.isVector()) return;
    attempt([&] { spmm("csr-1", matrix(), CUSPARSE_SPMM_CSR_ALG1); });
    attempt([&] { spmm("csr-2", matrix(), CUSPARSE_SPMM_CSR_ALG2); });
    if (!isPlain_) return;  // Asked for what it lacks, cuSPARSE prints.
    attempt([&] { spmm("csr-3", matrix(), CUSPARSE_SPMM_CSR_ALG3); });
  }

  void enterSlicedEll() {
#if CUSPARSE_VERSION >= 12100
    if (!hasVectors()) return;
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
    if (hasVectors()) attempt([&] { bsrmv(*arrays); });
#if CUSPARSE_VERSION >= 12603
    const auto matrix = [&] {
      return describe(cusparseCreateBsr, cusparseDestroySpMat, workload_.host.rows / arrays->size,
                      workload_.host.cols / arrays->size, arrays->columns.size(), arrays->size,
                      arrays->size, arrays->offsets.data(), arrays->columns.data(),
                      arrays->values.data(), index32, index32, baseZero, type_, CUSPARSE_ORDER_ROW);
    };
    if (!hasVectors()) return;
    attempt([&] { spmv("bsr", matrix(), CUSPARSE_SPMV_BSR_ALG1); });
    if (!call_.isVector()) attempt([&] { spmm("bsr", matrix(), CUSPARSE_SPMM_BSR_ALG1); });
#endif
  }

  /// Whether each column is a vector, so that SpMV can serve.
  [[nodiscard]] bool hasVectors() const {
    return call_.layout == SPGPU_COL_MAJOR;
  }
  [[nodiscard]] std::string nameOfLoop(const char* algorithm) const {
    return text(algorithm, call_.isVector() ? "" : "-loop");
  }
  [[nodiscard]] void* inputColumn(int64_t column) const {
    return static_cast<char*>(const_cast<void*>(call_.x)) +
           column * call_.ldx * sizeOf(workload_.type);
  }
  [[nodiscard]] void* outputColumn(int64_t column) const {
    return static_cast<char*>(call_.y) + column * call_.ldy * sizeOf(workload_.type);
  }

  static void attempt(const Work& entry) {
    try {
      entry();
    } catch (const Declined&) {
    } catch (const Error& error) {
      if (error.status() != Status::outOfMemory) throw;
    }
  }

  void enter(const std::string& algorithm, const Work& preprocess, const Work& product) {
    const double setup = timeOnce(workload_.queue, preprocess);
    if (operands_.verify(product, expected_))
      entries_.push_back(
          {isPlain_ ? algorithm : algorithm + "-flag", false, !isPlain_, setup, product});
  }

  void* reserve(size_t bytes) {
    return workspaces_.emplace_back(workload_.queue, static_cast<int64_t>(bytes)).data();
  }

  void spmv(const char* name, const SparseDescriptor& matrix, cusparseSpMVAlg_t algorithm) {
    std::vector<std::array<std::shared_ptr<cusparseDnVecDescr>, 2>> columns;
    for (int64_t column = 0; column < call_.count; ++column) {
      columns.push_back({describe(cusparseCreateDnVec, cusparseDestroyDnVec, call_.ldx,
                                  inputColumn(column), type_),
                         describe(cusparseCreateDnVec, cusparseDestroyDnVec, call_.ldy,
                                  outputColumn(column), type_)});
    }
    const auto invoke = [=](auto function, const auto& vectors, auto* last) {
      checkPeer(function(handle_, op_, &one_, matrix.get(), vectors[0].get(), &zero_,
                         vectors[1].get(), type_, algorithm, last));
    };
    size_t bytes = 0;
    invoke(cusparseSpMV_bufferSize, columns[0], &bytes);
    void* workspace = reserve(bytes);
    const Work preprocess = [&] {
#if CUSPARSE_VERSION >= 12300
      attempt([&] { invoke(cusparseSpMV_preprocess, columns[0], workspace); });
#endif
    };
    enter(nameOfLoop(name), preprocess, [=] {
      for (const auto& vectors : columns) invoke(cusparseSpMV, vectors, workspace);
    });
  }

  void spmm(const char* name, const SparseDescriptor& matrix, cusparseSpMMAlg_t algorithm) {
    const auto block = [&](int rows, int64_t leading, void* data) {
      return describe(cusparseCreateDnMat, cusparseDestroyDnMat, rows, call_.count, leading, data,
                      type_,
                      call_.layout == SPGPU_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    };
    const auto x = block(workload_.inputRows(isPlain_ ? SPGPU_OP_N : SPGPU_OP_T), call_.ldx,
                         const_cast<void*>(call_.x));
    const auto y =
        block(workload_.outputRows(isPlain_ ? SPGPU_OP_N : SPGPU_OP_T), call_.ldy, call_.y);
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
      const auto multiply = [=, &arrays](int64_t column) {
        checkPeer(
            function(handle_, CUSPARSE_DIRECTION_ROW, op_, workload_.host.rows / arrays.size,
                     workload_.host.cols / arrays.size, static_cast<int>(arrays.columns.size()),
                     reinterpret_cast<const T*>(&one_), general.get(),
                     reinterpret_cast<const T*>(arrays.values.data()), arrays.offsets.data(),
                     arrays.columns.data(), arrays.size, static_cast<const T*>(inputColumn(column)),
                     &zero, static_cast<T*>(outputColumn(column))));
      };
      enter(
          nameOfLoop("bsrmv"), [] {},
          [=] {
            for (int64_t column = 0; column < call_.count; ++column) multiply(column);
          });
    };
    if (workload_.type == Type::realFloat) enterAs(cusparseSbsrmv, float{});
    if (workload_.type == Type::realDouble) enterAs(cusparseDbsrmv, double{});
    if (workload_.type == Type::complexFloat) enterAs(cusparseCbsrmv, cuFloatComplex{});
    if (workload_.type == Type::complexDouble) enterAs(cusparseZbsrmv, cuDoubleComplex{});
  }

  cusparseHandle_t handle_;
  const client::UploadedCsr& workload_;
  const Operands& operands_;
  const client::Call& call_;
  bool isPlain_;  ///< Whether the workload is multiplied as it is stored.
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

std::vector<PeerEntry> Peer::enter(const client::UploadedCsr& workload, spgpuOperation_t op,
                                   const Operands& operands,
                                   const Buffer<Expected>& expected) const {
  if (workload.wideOffsets || workload.host.entries == 0) return {};
  const auto contest = std::make_shared<Contest>(handle_, workload, op, operands, expected);
  std::vector<PeerEntry> entries = contest->run();
  for (PeerEntry& entry : entries)
    entry.product = [contest, product = entry.product] { product(); };
  return entries;
}

void PeerTimes::add(const PeerEntry& entry, double microseconds) {
  const PeerTime time{entry.algorithm, microseconds, entry.setupMicroseconds};
  if (entry.isCsr && (!csr || microseconds < csr->microseconds)) csr = time;
  if (entry.transposesByFlag && (!byFlag || microseconds < byFlag->microseconds)) byFlag = time;
  if (!best || microseconds < best->microseconds) best = time;
}

}  // namespace spgpu::bench
