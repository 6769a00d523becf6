// Entry points for preconditioners as objects.
#include "solvers/automatic/preconditioner.hpp"
#include "solvers/core/replay.hpp"
#include "spgpu/boundary/callbacks.hpp"
#include "spgpu/boundary/distributed.hpp"
#include "spgpu/boundary/operands.hpp"

using namespace spgpu;
using namespace spgpu::solvers;

namespace {

PreconditionerOptions optionsFor(spgpuHandle_t handle, const char* words) {
  PreconditionerOptions options = preconditionerOptionTable().parse(words, {nullptr});
  require(options.kind != nullptr, "options: say which, as in preconditioner=jacobi");
  options.factoriser = handleOf(handle).factoriser;
  return options;
}

/// A call that is collective if M spans ranks. All ranks first agree on accept(space), which checks
/// the arguments and returns the call's terms. Then they run body(space).
template <class Accept, class Body>
spgpuStatus_t guardObject(const char* call, spgpuHandle_t handle, spgpuPreconditioner_t M,
                          const Accept& accept, const Body& body) {
  return guard(call, [&] {
    const PendingError pendingError(handle);
    require(M != nullptr, "M is NULL");
    Ranks* ranks = M->system ? &M->system->ranks() : nullptr;
    const auto space = [&] {
      return Space{handleOf(handle).context, M->type, M->preconditioner->rows(), ranks};
    };
    const DeviceScope scope(M->device);
    collectively(ranks, [&] {
      scope.check();
      pendingError.throwIfAny();
      requireSameDevice("M", M->device, space().queue());
      if (ranks != nullptr) requireNoCapture(space().queue());
      return accept(space());
    });
    // Any other object may serve several threads at once.
    std::optional<Temporarily<spgpuHandle_t>> user;
    if (ranks != nullptr) user.emplace(M->user, handle);
    body(space());
  });
}

template <class Public>
spgpuStatus_t precondition(const char* call, spgpuHandle_t handle, spgpuPreconditioner_t M,
                           spgpuOperation_t op, int64_t count, const Public* R, int64_t ldr,
                           Public* Z, int64_t ldz) {
  Operation operation{};
  Columns r{};
  Columns z{};
  const auto accept = [&](const Space& space) {
    operation = operationOf(op);
    requireType<Own<Public>>("M is for", space.type);
    r = checkedColumns(space.context, "R", R, "ldr", {space.rows, count, ldr});
    z = checkedColumns(space.context, "Z", Z, "ldz", {space.rows, count, ldz});
    const bool isInPlace = R == Z && (count == 1 || ldr == ldz);
    require(isInPlace || !overlap(r, space.rows, z, space.rows, sizeof(Public)),
            "R and Z overlap, but are not the same");
    if (space.ranks == nullptr) return std::string();
    return text("an application to ", count, " column(s) with op ", "NTC"[op]);
  };
  return guardObject(call, handle, M, accept, [&](const Space& space) {
    if ((space.rows == 0 && space.ranks == nullptr) || count == 0) return;
    M->preconditioner->refreshIfStale(space);
    const auto apply = [&] { M->preconditioner->applyToAny(space, operation, r, z); };
    if (space.queue().isCapturing()) {
      rehearse(space.context, apply);
      M->preconditioner->keepForCapture(space.queue());
    }
    apply();
  });
}

}  // namespace

spgpuPreconditioner_t spgpu::createDistributedPreconditioner(
    spgpuHandle_t handle, const std::shared_ptr<DistributedSystem>& system, const char* options) {
  const Matrix& local = *system->local()->matrix;
  const Space space{handleOf(handle).context, local.type(), local.shape().rows, &system->ranks()};
  std::unique_ptr<spgpuPreconditionerStruct> made;
  std::shared_ptr<Operator> matrix;
  PreconditionerOptions parsed;
  collectively(space.ranks, [&] {
    squareMatrixOf(space.context, system->local());
    parsed = optionsFor(handle, options);
    made = std::make_unique<spgpuPreconditionerStruct>(
        spgpuPreconditionerStruct{local.device(), local.type(), system});
    matrix = operatorOf(*system, made->user);
    return preconditionerOptionTable().terms(parsed);
  });
  const Temporarily user(made->user, handle);
  std::unique_ptr<Preconditioner> built = buildPreconditioner(space, matrix, parsed, alone);
  collectively(space.ranks, [&] { made->preconditioner = std::move(built); });
  return made.release();
}

spgpuStatus_t spgpuPreconditionerCreate(spgpuHandle_t handle, spgpuPreconditioner_t* M,
                                        spgpuMatrix_t A, const char* options) {
  deliver<spgpuPreconditioner_t>(M, nullptr);
  return guard(__func__, handle, [&](Context& context) {
    require(M != nullptr, "M is NULL");
    const Matrix& matrix = squareMatrixOf(context, A);
    const PreconditionerOptions parsed = optionsFor(handle, options);
    requireNoCapture(context.queue());
    const Space space{context, matrix.type(), matrix.shape().rows, nullptr};
    const std::shared_ptr<Preconditioner> made =
        buildPreconditioner(space, makeOperator(A->matrix), parsed, alone);
    *M = new spgpuPreconditionerStruct{matrix.device(), matrix.type(), {}, {}, made};
  });
}

spgpuStatus_t spgpuPreconditionerDestroy(spgpuPreconditioner_t M) {
  delete M;
  return SPGPU_SUCCESS;
}

spgpuStatus_t spgpuPreconditionerRefresh(spgpuHandle_t handle, spgpuPreconditioner_t M) {
  const auto accept = [](const Space& /*space*/) { return "a refresh"; };
  return guardObject(__func__, handle, M, accept, [&](const Space& space) {
    if (space.queue().isCapturing()) return M->preconditioner->refreshInGraph(space);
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
