#include "bench/peers/peer_cg.hpp"

#include <cublas_v2.h>
#include <cusparse.h>

#include <optional>

#include "bench/graph.hpp"
#include "runtime/parallel.hpp"

namespace spgpu::bench {
namespace {

constexpr int iterationsInGraph = 16;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    fail(Status::cudaError, "cuBLAS: ", cublasGetStatusString(status));
}

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    fail(Status::cudaError, "cuSPARSE: ", cusparseGetErrorString(status));
}

struct Scalars {
  double one;
  double rho;
  double dot;
  double step;
  double negativeStep;
};

struct FindAlpha {
  Scalars* scalars;

  SPGPU_HOST_DEVICE void operator()(int64_t /*index*/) const {
    scalars->step = scalars->rho / scalars->dot;
    scalars->negativeStep = -scalars->step;
  }
};

struct FindBeta {
  Scalars* scalars;

  SPGPU_HOST_DEVICE void operator()(int64_t /*index*/) const {
    scalars->step = scalars->dot / scalars->rho;
    scalars->rho = scalars->dot;
  }
};

}  // namespace

struct PeerCg::Parts {
  Parts(const client::UploadedCsr& workload, const void* b, void* x, int algorithm)
      : queue(workload.queue),
        rows(workload.host.rows),
        b(static_cast<const double*>(b)),
        x(static_cast<double*>(x)),
        algorithm(algorithm == 1 ? CUSPARSE_SPMV_CSR_ALG1 : CUSPARSE_SPMV_CSR_ALG2),
        r(queue, rows),
        p(Buffer<double>::filled(queue, rows, 0)),
        q(queue, rows),
        deviceScalars(Buffer<Scalars>::copyOf(queue, &hostScalars, 1)),
        blas(own(cublasCreate, cublasDestroy)),
        sparse(own(cusparseCreate, cusparseDestroy)),
        matrix(own(cusparseCreateCsr, cusparseDestroySpMat, rows, rows, workload.host.entries,
                   workload.offsets.data(), workload.columns.data(), workload.values.data(),
                   CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F)),
        input(own(cusparseCreateDnVec, cusparseDestroyDnVec, rows, p.data(), CUDA_R_64F)),
        output(own(cusparseCreateDnVec, cusparseDestroyDnVec, rows, q.data(), CUDA_R_64F)) {
    constexpr int64_t blasBytes = 32 << 20;  // Without one of its own, it allocates within a graph.
    check(cublasSetStream(blas.get(), queue.stream));
    blasWorkspace = {queue, blasBytes};
    check(cublasSetWorkspace(blas.get(), blasWorkspace.data(), blasBytes));
    check(cusparseSetStream(sparse.get(), queue.stream));
    size_t bytes = 0;
    multiply(cusparseSpMV_bufferSize, &bytes);
    workspace = {queue, static_cast<int64_t>(bytes)};
#if CUSPARSE_VERSION >= 12300
    multiply(cusparseSpMV_preprocess, workspace.data());
#endif
  }

  template <class Object, class Result, class Destroy, class... Parameters, class... Arguments>
  static std::shared_ptr<Object> own(Result (*create)(Object**, Parameters...), Destroy destroy,
                                     Arguments... arguments) {
    Object* object = nullptr;
    check(create(&object, arguments...));
    return {object, destroy};
  }

  template <class Function, class Last>
  void multiply(Function function, Last* last) const {
    const double one = 1;
    const double zero = 0;
    check(function(sparse.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), input.get(),
                   &zero, output.get(), CUDA_R_64F, algorithm, last));
  }

  /// `place` is where the scalars are.
  void start(const Queue& place, Scalars* scalars) const {
    check(cublasSetPointerMode(
        blas.get(), place.onHost() ? CUBLAS_POINTER_MODE_HOST : CUBLAS_POINTER_MODE_DEVICE));
    check(cublasDcopy(blas.get(), rows, b, 1, r.data(), 1));
    check(cublasDcopy(blas.get(), rows, b, 1, p.data(), 1));
    check(cublasDdot(blas.get(), rows, b, 1, b, 1, &scalars->rho));
  }

  void iterate(const Queue& place, Scalars* scalars) const {
    const auto compute = [&](const auto& body) {
      place.onHost() ? body(0) : forEach(place, 1, body);
    };
    multiply(cusparseSpMV, workspace.data());
    check(cublasDdot(blas.get(), rows, p.data(), 1, q.data(), 1, &scalars->dot));
    compute(FindAlpha{scalars});
    check(cublasDaxpy(blas.get(), rows, &scalars->step, p.data(), 1, x, 1));
    check(cublasDaxpy(blas.get(), rows, &scalars->negativeStep, q.data(), 1, r.data(), 1));
    check(cublasDdot(blas.get(), rows, r.data(), 1, r.data(), 1, &scalars->dot));
    compute(FindBeta{scalars});
    check(cublasDscal(blas.get(), rows, &scalars->step, p.data(), 1));
    check(cublasDaxpy(blas.get(), rows, &scalars->one, r.data(), 1, p.data(), 1));
  }

  Queue queue;
  int rows;
  const double* b;
  double* x;
  cusparseSpMVAlg_t algorithm;
  Buffer<double> r;
  Buffer<double> p;
  Buffer<double> q;
  Scalars hostScalars{1, 0, 0, 0, 0};
  Buffer<Scalars> deviceScalars;
  Bytes workspace;
  Bytes blasWorkspace;
  std::shared_ptr<cublasContext> blas;
  std::shared_ptr<cusparseContext> sparse;
  std::shared_ptr<cusparseSpMatDescr> matrix;
  std::shared_ptr<cusparseDnVecDescr> input;
  std::shared_ptr<cusparseDnVecDescr> output;
  std::optional<Graph> graph;
};

PeerCg::PeerCg(const client::UploadedCsr& workload, const void* b, void* x, int algorithm)
    : parts_(std::make_unique<Parts>(workload, b, x, algorithm)) {}

PeerCg::~PeerCg() = default;

int64_t PeerCg::solve(double relativeTolerance, int64_t mostIterations) {
  Scalars& scalars = parts_->hostScalars;
  parts_->start({}, &scalars);
  const double target = relativeTolerance * relativeTolerance * scalars.rho;
  int64_t iterations = 0;
  for (; iterations < mostIterations && scalars.rho > target; ++iterations)
    parts_->iterate({}, &scalars);
  return iterations;
}

int64_t PeerCg::replay(int64_t leastIterations) {
  Scalars* scalars = parts_->deviceScalars.data();
  parts_->start(parts_->queue, scalars);
  if (!parts_->graph) {
    parts_->graph.emplace(parts_->queue, [&] {
      for (int step = 0; step < iterationsInGraph; ++step) parts_->iterate(parts_->queue, scalars);
    });
  }
  const int64_t replays = divideUp(leastIterations, iterationsInGraph);
  for (int64_t replay = 0; replay < replays; ++replay) parts_->graph->replay();
  return replays * iterationsInGraph;
}

}  // namespace spgpu::bench
