// The public interface as the command and the tests use it: owned objects, failures as
// exceptions, and one product call for all four types.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/array.hpp"
#include "runtime/queue.hpp"
#include "runtime/scalar.hpp"
#include "spgpu/spgpu.h"

namespace spgpu::client {

/// Throws the library's message unless the call succeeded.
void check(spgpuStatus_t status);

class Handle {
 public:
  explicit Handle(int device);

  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for the C handle.
  operator spgpuHandle_t() const { return handle_.get(); }
  [[nodiscard]] Queue queue() const { return {handle_->device, handle_->currentStream}; }
  [[nodiscard]] std::string deviceName() const;
  [[nodiscard]] std::string deviceReason() const;
  /// False in a build without KLU.
  bool enableKlu() const;  // NOLINT(modernize-use-nodiscard): most callers take what there is.

 private:
  std::unique_ptr<const SpgpuHandleStruct, decltype(&spgpuDestroy)> handle_{nullptr, spgpuDestroy};
};

struct MatrixDeleter {
  void operator()(spgpuMatrix_t matrix) const { spgpuMatrixDestroy(matrix); }
};
using OwnedMatrix = std::unique_ptr<spgpuMatrixStruct, MatrixDeleter>;

struct MatrixFacts {
  std::string format;
  std::string reason;
  int64_t bytes = 0;
  int64_t transposeBytes = 0;
  int64_t updateBytes = 0;
};
MatrixFacts factsOf(spgpuMatrix_t matrix);

Csr exportMatrix(spgpuHandle_t handle, spgpuMatrix_t matrix);

/// op(A)·B
OwnedMatrix multiplyMatrices(spgpuHandle_t handle, spgpuOperation_t op, spgpuMatrix_t a,
                             spgpuMatrix_t b, const std::string& options);

/// What solvers may be told of a matrix.
struct Geometry {
  std::optional<HostArray> coordinates;
  std::optional<HostArray> nearNullSpace{};  ///< In the matrix's type, as is the next.
  std::optional<HostArray> nullSpace{};
  std::vector<int> constraintRows{};

  void giveTo(spgpuHandle_t handle, spgpuMatrix_t matrix) const;
};

struct SolverDeleter {
  void operator()(spgpuSolver_t solver) const { spgpuSolverDestroy(solver); }
};
using OwnedSolver = std::unique_ptr<spgpuSolverStruct, SolverDeleter>;
OwnedSolver createSolver(spgpuHandle_t handle, spgpuMatrix_t matrix, const std::string& options);

using OwnedEigensolver = std::shared_ptr<spgpuEigensolverStruct>;
/// `b` may be null.
OwnedEigensolver createEigensolver(spgpuHandle_t handle, spgpuMatrix_t a, spgpuMatrix_t b,
                                   const std::string& options);

using OwnedPreconditioner = std::shared_ptr<spgpuPreconditionerStruct>;
OwnedPreconditioner createPreconditioner(spgpuHandle_t handle, spgpuMatrix_t matrix,
                                         const std::string& options);

/// The lines of a description, in their order.
using Facts = std::vector<std::pair<std::string, std::string>>;
Facts factsOf(spgpuSolver_t solver);
Facts factsOf(spgpuEigensolver_t solver);
Facts factsOf(spgpuPreconditioner_t preconditioner);

struct ColumnFacts {
  spgpuSolverStop_t stop = SPGPU_STOP_CONVERGED;
  int64_t iterations = 0;
  double relativeResidual = 0;

  [[nodiscard]] bool hasSucceeded() const {
    return stop == SPGPU_STOP_CONVERGED || stop == SPGPU_STOP_ROUNDING;
  }
};

struct SolveSummary {
  std::vector<ColumnFacts> columns;
  ColumnFacts worst;  ///< In each respect.
  int64_t allIterations = 0;
};
SolveSummary summarize(spgpuSolver_t solver, int count);
SolveSummary summarize(spgpuEigensolver_t solver, int count);

struct Form {
  spgpuOperation_t op = SPGPU_OP_N;
  spgpuLayout_t layout = SPGPU_COL_MAJOR;
  int64_t count = 1;

  [[nodiscard]] bool isVector() const { return count == 1 && layout == SPGPU_COL_MAJOR; }
};

struct Call : Form {
  const void* x = nullptr;
  int64_t ldx = 0;
  void* y = nullptr;
  int64_t ldy = 0;
  ComplexDouble alpha{1, 0};
  ComplexDouble beta{0, 0};
};

/// The spmv of this type for a vector, and otherwise its spmm.
spgpuStatus_t multiply(spgpuHandle_t handle, Type type, spgpuMatrix_t matrix, const Call& call);

}  // namespace spgpu::client
