// The entry points that hand a distributed matrix to libspgpu's solvers and preconditioners.
#include <array>

#include "mpi/boundary.hpp"
#include "spgpu/boundary/distributed.hpp"

using namespace spgpu;
using namespace spgpu::mpi;

namespace {

class System : public DistributedSystem {
 public:
  explicit System(std::shared_ptr<DistributedMatrix> matrix) : matrix_(std::move(matrix)) {}

  [[nodiscard]] solvers::Ranks& ranks() override { return matrix_->ranks(); }
  [[nodiscard]] spgpuMatrix_t local() const override { return matrix_->local(); }
  [[nodiscard]] spgpuMatrix_t remote() const override { return matrix_->remote(); }
  [[nodiscard]] bool isSquare() const override { return matrix_->isSquare(); }
  [[nodiscard]] const std::vector<int64_t>& boundaryRows() const override {
    return matrix_->boundaryRows();
  }
  [[nodiscard]] const std::vector<int64_t>& ghosts() const override { return matrix_->ghosts(); }

  void apply(spgpuHandle_t handle, spgpuOperation_t op, const solvers::Columns& x,
             const solvers::Columns& y) override {
    if (x.count > widest_.at(op)) {
      collectively(&ranks(), [&] { matrix_->prepare(handle, op, SPGPU_COL_MAJOR, x.count); });
      widest_.at(op) = x.count;
    }
    matrix_->multiply(handle, {op,
                               SPGPU_COL_MAJOR,
                               {1, 0},
                               {},
                               {x.data, 1, x.pitch, x.count},
                               {y.data, 1, y.pitch, y.count}});
  }

 private:
  std::shared_ptr<DistributedMatrix> matrix_;
  std::array<int, SPGPU_OP_C + 1> widest_{};  ///< That each op is prepared for.
};

/// Collective.
std::shared_ptr<System> systemOf(spgpuMpiMatrix_t A) {
  std::shared_ptr<System> system;
  collectively(&A->matrix->ranks(), [&] { system = std::make_shared<System>(A->matrix); });
  return system;
}

}  // namespace

spgpuSolver_t spgpu::mpi::createSolver(spgpuHandle_t handle, spgpuMpiMatrix_t A,
                                       const char* options) {
  return servicesOf(handle).createDistributedSolver(handle, systemOf(A), options);
}

spgpuStatus_t spgpuMpiSolverCreate(spgpuHandle_t handle, spgpuSolver_t* S, spgpuMpiMatrix_t A,
                                   const char* options) {
  deliver<spgpuSolver_t>(S, nullptr);
  if (options == nullptr) options = "";
  const auto accept = [&](const DistributedMatrix& /*matrix*/) {
    require(S != nullptr, "S is NULL");
    return "a new solver";
  };
  return guardCollective(__func__, handle, A, accept, [&](DistributedMatrix& matrix) {
    if (matrix.ranks().size() > 1) {
      *S = createSolver(handle, A, options);
    } else {
      // A rank that is alone need never wait, so its iterations can replay as a graph.
      collectively(&matrix.ranks(),
                   [&] { relay(spgpuSolverCreate(handle, S, matrix.local(), options)); });
    }
  });
}

spgpuStatus_t spgpuMpiPreconditionerCreate(spgpuHandle_t handle, spgpuPreconditioner_t* M,
                                           spgpuMpiMatrix_t A, const char* options) {
  deliver<spgpuPreconditioner_t>(M, nullptr);
  const auto accept = [&](const DistributedMatrix& /*matrix*/) {
    require(M != nullptr, "M is NULL");
    return "a new preconditioner";
  };
  return guardCollective(__func__, handle, A, accept, [&](DistributedMatrix& matrix) {
    if (matrix.ranks().size() > 1) {
      *M = servicesOf(handle).createDistributedPreconditioner(handle, systemOf(A), options);
    } else {
      collectively(&matrix.ranks(),
                   [&] { relay(spgpuPreconditionerCreate(handle, M, matrix.local(), options)); });
    }
  });
}
