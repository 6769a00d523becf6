#include "client/client.hpp"

#include <sstream>

#include "interfaces/calls.hpp"
#include "runtime/error.hpp"
#include "spgpu/klu.h"

namespace spgpu::client {
namespace {

template <class Object>
Facts parseFacts(spgpuStatus_t (*describe)(Object, const char**), Object object) {
  const char* description = nullptr;
  check(describe(object, &description));
  std::istringstream lines(description);
  Facts facts;
  for (std::string key; std::getline(lines, key, '=');)
    std::getline(lines, facts.emplace_back(key, "").second);
  return facts;
}

template <class Get, class Object>
SolveSummary gatherResults(Get get, Object solver, int count) {
  SolveSummary summary;
  ColumnFacts& worst = summary.worst;
  for (int column = 0; column < count; ++column) {
    ColumnFacts& facts = summary.columns.emplace_back();
    check(get(solver, column, &facts.stop, &facts.iterations, nullptr, &facts.relativeResidual));
    if (std::pair{!facts.hasSucceeded(), facts.stop} > std::pair{!worst.hasSucceeded(), worst.stop})
      worst.stop = facts.stop;
    worst.iterations = greater(worst.iterations, facts.iterations);
    if (std::isnan(facts.relativeResidual) || facts.relativeResidual > worst.relativeResidual) {
      worst.relativeResidual = facts.relativeResidual;
    }
    summary.allIterations += facts.iterations;
  }
  return summary;
}

}  // namespace

void check(spgpuStatus_t status) {
  if (status != SPGPU_SUCCESS) throw Error(static_cast<Status>(status), spgpuErrorMessage());
}

Handle::Handle(int device) {
  spgpuHandle_t handle = nullptr;
  check(spgpuCreate(&handle, device));
  handle_.reset(handle);
}

std::string Handle::deviceName() const {
  const char* name = nullptr;
  check(spgpuGetDeviceName(*this, &name, nullptr));
  return name;
}

std::string Handle::deviceReason() const {
  const char* reason = nullptr;
  check(spgpuGetDeviceName(*this, nullptr, &reason));
  return reason;
}

bool Handle::enableKlu() const {
#ifdef SPGPU_HAS_KLU
  check(spgpuEnableKlu(*this));
  return true;
#else
  return false;
#endif
}

MatrixFacts factsOf(spgpuMatrix_t matrix) {
  const char* format = nullptr;
  const char* reason = nullptr;
  check(spgpuMatrixGetFormat(matrix, &format, &reason));
  MatrixFacts facts{format, reason};
  check(spgpuMatrixGetBytes(matrix, &facts.bytes, &facts.transposeBytes, &facts.updateBytes));
  return facts;
}

Csr exportMatrix(spgpuHandle_t handle, spgpuMatrix_t matrix) {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t count = 0;
  spgpuType_t code = 0;
  check(spgpuMatrixGetSize(matrix, &rows, &cols, &count));
  check(spgpuMatrixGetType(matrix, &code));
  Csr exported = Csr::allocate({}, {static_cast<int>(rows), static_cast<int>(cols), count},
                               static_cast<Type>(code));
  check(spgpuMatrixExportCsr(handle, matrix, SPGPU_INDEX_64, exported.pattern.offsets.data(),
                             SPGPU_INDEX_32, exported.pattern.columns.data(),
                             exported.values.data(), 0));
  return exported;
}

OwnedMatrix multiplyMatrices(spgpuHandle_t handle, spgpuOperation_t op, spgpuMatrix_t a,
                             spgpuMatrix_t b, const std::string& options) {
  spgpuMatrix_t product = nullptr;
  check(spgpuMatrixMultiply(handle, &product, op, a, SPGPU_OP_N, b, options.c_str()));
  return OwnedMatrix(product);
}

void Geometry::giveTo(spgpuHandle_t handle, spgpuMatrix_t matrix) const {
  if (const auto& points = coordinates) {
    check(spgpuMatrixSetCoordinates(handle, matrix, SPGPU_COL_MAJOR, points->rows, points->cols,
                                    elementsOf<double>(points->values), points->rows));
  }
  if (const auto& vectors = nearNullSpace) {
    check(spgpuMatrixSetNearNullSpace(handle, matrix, SPGPU_COL_MAJOR, vectors->cols,
                                      vectors->values.data(), vectors->rows));
  }
  if (const auto& vectors = nullSpace) {
    check(spgpuMatrixSetNullSpace(handle, matrix, SPGPU_COL_MAJOR, vectors->cols,
                                  vectors->values.data(), vectors->rows));
  }
  if (!constraintRows.empty()) {
    check(spgpuMatrixSetConstraintRows(handle, matrix, static_cast<int64_t>(constraintRows.size()),
                                       constraintRows.data(), 0));
  }
}

Facts factsOf(spgpuSolver_t solver) {
  return parseFacts(spgpuSolverDescribe, solver);
}

Facts factsOf(spgpuEigensolver_t solver) {
  return parseFacts(spgpuEigensolverDescribe, solver);
}

Facts factsOf(spgpuPreconditioner_t preconditioner) {
  return parseFacts(spgpuPreconditionerDescribe, preconditioner);
}

OwnedPreconditioner createPreconditioner(spgpuHandle_t handle, spgpuMatrix_t matrix,
                                         const std::string& options) {
  spgpuPreconditioner_t made = nullptr;
  check(spgpuPreconditionerCreate(handle, &made, matrix, options.c_str()));
  return {made, spgpuPreconditionerDestroy};
}

OwnedSolver createSolver(spgpuHandle_t handle, spgpuMatrix_t matrix, const std::string& options) {
  spgpuSolver_t solver = nullptr;
  check(spgpuSolverCreate(handle, &solver, matrix, options.c_str()));
  return OwnedSolver(solver);
}

OwnedEigensolver createEigensolver(spgpuHandle_t handle, spgpuMatrix_t a, spgpuMatrix_t b,
                                   const std::string& options) {
  spgpuEigensolver_t made = nullptr;
  check(spgpuEigensolverCreate(handle, &made, a, b, options.c_str()));
  return {made, spgpuEigensolverDestroy};
}

SolveSummary summarize(spgpuSolver_t solver, int count) {
  return gatherResults(spgpuSolverGetResult, solver, count);
}

SolveSummary summarize(spgpuEigensolver_t solver, int count) {
  return gatherResults(spgpuEigensolverGetResult, solver, count);
}

spgpuStatus_t multiply(spgpuHandle_t handle, Type type, spgpuMatrix_t matrix, const Call& call) {
  const Scalar alpha{call.alpha.real, call.alpha.imaginary};
  const Scalar beta{call.beta.real, call.beta.imaginary};
  const Untyped x{call.x};
  const Untyped y{call.y};
  return withCalls(type, [&](auto calls) {
    if (call.isVector()) return calls.spmv(handle, call.op, alpha, matrix, x, beta, y);
    return calls.spmm(handle, call.op, call.layout, call.count, alpha, matrix, x, call.ldx, beta, y,
                      call.ldy);
  });
}

}  // namespace spgpu::client
