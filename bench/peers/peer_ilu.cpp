#include "bench/peers/peer_ilu.hpp"

#include "bench/peers/sparse_calls.hpp"

namespace spgpu::bench {
namespace {

constexpr double one = 1;
constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

struct PeerTriangle {
  SparseDescriptor matrix;
  std::shared_ptr<cusparseDnVecDescr> from;
  std::shared_ptr<cusparseDnVecDescr> to;
  std::shared_ptr<cusparseSpSVDescr> analysis{};
  Bytes buffer{};
};

}  // namespace

struct PeerIlu::State {
  const client::UploadedCsr& workload;
  cusparseSolvePolicy_t policy;
  std::shared_ptr<cusparseContext> handle = describe(cusparseCreate, cusparseDestroy);
  std::shared_ptr<cusparseMatDescr> general =
      describe(cusparseCreateMatDescr, cusparseDestroyMatDescr);
  Bytes values{workload.queue, workload.values.size()};
  Buffer<double> between{workload.queue, workload.host.rows};
  std::shared_ptr<csrilu02Info> analysis{};
  Bytes buffer{};
  std::vector<PeerTriangle> triangles{};

  void* grown(Bytes& kept, size_t bytes) const {
    if (kept.size() < static_cast<int64_t>(bytes))
      kept = {workload.queue, static_cast<int64_t>(bytes)};
    return kept.data();
  }

  template <class Stage, class... Arguments>
  void onFactors(Stage stage, Arguments... arguments) const {
    checkPeer(stage(handle.get(), workload.host.rows, static_cast<int>(workload.host.entries),
                    general.get(), elementsOf<double>(values), elementsOf<int>(workload.offsets),
                    workload.columns.data(), analysis.get(), arguments...));
  }

  template <class Stage, class... Arguments>
  void onTriangle(const PeerTriangle& triangle, Stage stage, Arguments... arguments) const {
    checkPeer(stage(handle.get(), plain, &one, triangle.matrix.get(), triangle.from.get(),
                    triangle.to.get(), CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT,
                    triangle.analysis.get(), arguments...));
  }

  void addTriangle(cusparseFillMode_t side, cusparseDiagType_t diagonal, double* from, double* to) {
    const Shape& shape = workload.host;
    const auto vector = [&](double* elements) {
      return describe(cusparseCreateDnVec, cusparseDestroyDnVec, shape.rows, elements, CUDA_R_64F);
    };
    const SparseDescriptor matrix =
        describe(cusparseCreateCsr, cusparseDestroySpMat, shape.rows, shape.cols, shape.entries,
                 workload.offsets.data(), workload.columns.data(), values.data(), index32, index32,
                 baseZero, CUDA_R_64F);
    checkPeer(
        cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &side, sizeof side));
    checkPeer(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                        sizeof diagonal));
    triangles.push_back({matrix, vector(from), vector(to)});
  }
};

PeerIlu::PeerIlu(const client::UploadedCsr& workload, double* b, double* x, bool usesLevels)
    : state_(new State{workload, usesLevels ? CUSPARSE_SOLVE_POLICY_USE_LEVEL
                                            : CUSPARSE_SOLVE_POLICY_NO_LEVEL}) {
  checkPeer(cusparseSetStream(state_->handle.get(), workload.queue.stream));
  state_->addTriangle(CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT, b, state_->between.data());
  state_->addTriangle(CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT, state_->between.data(),
                      x);
}

PeerIlu::~PeerIlu() = default;

void PeerIlu::reset() {
  State& state = *state_;
  copyBytes(state.workload.queue, state.values.data(), state.workload.values.data(),
            state.values.size());
  state.analysis = describe(cusparseCreateCsrilu02Info, cusparseDestroyCsrilu02Info);
  for (PeerTriangle& triangle : state.triangles)
    triangle.analysis = describe(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
}

void PeerIlu::setUp() {
  State& state = *state_;
  int bytes = 0;
  state.onFactors(cusparseDcsrilu02_bufferSize, &bytes);
  state.onFactors(cusparseDcsrilu02_analysis, state.policy, state.grown(state.buffer, bytes));
  state.onFactors(cusparseDcsrilu02, state.policy, static_cast<void*>(state.buffer.data()));
  for (PeerTriangle& triangle : state.triangles) {
    size_t size = 0;
    state.onTriangle(triangle, cusparseSpSV_bufferSize, &size);
    state.onTriangle(triangle, cusparseSpSV_analysis, state.grown(triangle.buffer, size));
  }
}

void PeerIlu::solve() const {
  for (const PeerTriangle& triangle : state_->triangles)
    state_->onTriangle(triangle, cusparseSpSV_solve);
}

}  // namespace spgpu::bench
