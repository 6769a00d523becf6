// Entry points for preconditioners as objects.
#include "solvers/automatic/preconditioner.hpp"
#include "solvers/core/replay.hpp"
#include "spgpu/boundary/operands.hpp"
#include "spgpu/boundary/solver_arguments.hpp"

using namespace spgpu;
using namespace spgpu::solvers;

namespace {

Space spaceOf(Context& context, spgpuPreconditioner_t M) {
  require(M != nullptr, "M is NULL");
  requireSameDevice("M", M->device, context.queue());
  return {context, M->type, M->preconditioner->rows(), nullptr};
}

template <class Public>
spgpuStatus_t precondition(const char* call, spgpuHandle_t handle, spgpuPreconditioner_t M,
                           spgpuOperation_t op, int64_t count, const Public* R, int64_t ldr,
                           Public* Z, int64_t ldz) {
  return guard(call, handle, [&](Context& context) {
    const Space space = spaceOf(context, M);
    const Operation operation = operationOf(op);
    requireType<Own<Public>>("M is for", space.type);
    const Columns r = checkedColumns(context, "R", R, "ldr", {space.rows, count, ldr});
    const Columns z = checkedColumns(context, "Z", Z, "ldz", {space.rows, count, ldz});
    const bool isInPlace = R == Z && (count == 1 || ldr == ldz);
    require(isInPlace || !overlap(r, space.rows, z, space.rows, sizeof(Public)),
            "R and Z overlap, but are not the same");
    if (space.rows == 0 || count == 0) return;
    M->preconditioner->refreshIfStale(space);
    const auto apply = [&] { M->preconditioner->applyToAny(space, operation, r, z); };
    if (context.queue().isCapturing()) {
      rehearse(context, apply);
      M->preconditioner->keepForCapture(context.queue());
    }
    apply();
  });
}

}  // namespace

spgpuStatus_t spgpuPreconditionerCreate(spgpuHandle_t handle, spgpuPreconditioner_t* M,
                                        spgpuMatrix_t A, const char* options) {
  deliver<spgpuPreconditioner_t>(M, nullptr);
  return guard(__func__, handle, [&](Context& context) {
    require(M != nullptr, "M is NULL");
    const Matrix& matrix = squareMatrixOf(context, A);
    PreconditionerOptions parsed = preconditionerOptionTable().parse(options, {nullptr});
    require(parsed.kind != nullptr, "options: say which, as in preconditioner=jacobi");
    parsed.factoriser = handleOf(handle).factoriser;
    requireNoCapture(context.queue());
    const Space space{context, matrix.type(), matrix.shape().rows, nullptr};
    const std::shared_ptr<Operator> system = makeOperator(A->matrix);
    const std::shared_ptr<Preconditioner> made = buildPreconditioner(space, system, parsed, alone);
    *M = new spgpuPreconditionerStruct{matrix.device(), matrix.type(), made};
  });
}

spgpuStatus_t spgpuPreconditionerDestroy(spgpuPreconditioner_t M) {
  delete M;
  return SPGPU_SUCCESS;
}

spgpuStatus_t spgpuPreconditionerRefresh(spgpuHandle_t handle, spgpuPreconditioner_t M) {
  return guard(__func__, handle, [&](Context& context) {
    const Space space = spaceOf(context, M);
    if (context.queue().isCapturing()) return M->preconditioner->refreshInGraph(space);
    M->preconditioner->refresh(space);
  });
}

spgpuStatus_t spgpuPreconditionerDescribe(spgpuPreconditioner_t M, const char** facts) {
  return guard(__func__, [&] {
    require(M != nullptr, "M is NULL");
    deliverFacts(facts, M->preconditioner->describe());
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP(Letter, T, Real)                                                        \
  spgpuStatus_t spgpu##Letter##precondition(spgpuHandle_t handle, spgpuPreconditioner_t M,  \
                                            spgpuOperation_t op, int64_t count, const T* R, \
                                            int64_t ldr, T* Z, int64_t ldz) {               \
    return precondition<T>(__func__, handle, M, op, count, R, ldr, Z, ldz);                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
