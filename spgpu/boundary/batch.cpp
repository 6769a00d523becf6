// Entry points for batches of systems.
#include "solvers/automatic/batch.hpp"

#include "spgpu/boundary/endings.hpp"
#include "spgpu/boundary/solver_arguments.hpp"

using namespace spgpu;
using namespace spgpu::solvers;

namespace {

template <class Public>
spgpuStatus_t solve(const char* call, spgpuHandle_t handle, spgpuMatrix_t A, int64_t count,
                    const Public* values, int64_t ldv, const Public* B, int64_t ldb, Public* X,
                    int64_t ldx, const char* options, spgpuBatchResult_t* results) {
  return guard(call, handle, [&](Context& context) {
    const Matrix& pattern = squareMatrixOf(context, A);
    requireType<Own<Public>>("A is for", pattern.type());
    require(pattern.isUpdatable(), "A was created without the option updatable=yes");
    const SolverOptions parsed = parseBatchOptions(options, pattern.type());
    const int64_t rows = pattern.shape().rows;
    const int64_t inputs = pattern.inputCount();
    const Columns entries = checkedColumns(context, "values", values, "ldv", {inputs, count, ldv});
    const Columns b = checkedColumns(context, "B", B, "ldb", {rows, count, ldb});
    const Columns x = checkedColumns(context, "X", X, "ldx", {rows, count, ldx});
    require(!overlap(b, rows, x, rows, sizeof(Public)), "B and X overlap");
    require(!overlap(entries, inputs, x, rows, sizeof(Public)), "values and X overlap");
    requireNoCapture(context.queue());
    const std::vector<ColumnResult> found = solveBatch(context, pattern, entries, b, x, parsed);
    for (size_t system = 0; results != nullptr && system < found.size(); ++system) {
      const ColumnResult& result = found[system];
      results[system] = {stopInBatch(result.outcome), result.relativeResidual(),
                         result.errorEstimate.value_or(NAN)};
    }
    requireAllSolved(found, pattern.type());
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP(Letter, T, Real)                                                             \
  spgpuStatus_t spgpu##Letter##solveBatch(spgpuHandle_t handle, spgpuMatrix_t A, int64_t count,  \
                                          const T* values, int64_t ldv, const T* B, int64_t ldb, \
                                          T* X, int64_t ldx, const char* options,                \
                                          spgpuBatchResult_t* results) {                         \
    return solve<T>(__func__, handle, A, count, values, ldv, B, ldb, X, ldx, options, results);  \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
