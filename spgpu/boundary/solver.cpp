// Entry points for the solvers.
#include "solvers/automatic/solver.hpp"

#include "spgpu/boundary/callbacks.hpp"
#include "spgpu/boundary/distributed.hpp"
#include "spgpu/boundary/endings.hpp"

using namespace spgpu;
using namespace spgpu::solvers;

struct spgpuSolverStruct {
  std::shared_ptr<DistributedSystem> system;  ///< Null unless its rows are divided.
  std::optional<AutomaticSolver> solver;
  spgpuHandle_t solving = nullptr;  ///< The handle of the solve that is under way.
};

namespace {

AutomaticSolver& solverOf(spgpuSolver_t solver) {
  require(solver != nullptr, "S is NULL");
  require(solver->solving == nullptr,
          "S is in the middle of a solve, which its own callbacks must not disturb");
  return *solver->solver;  // NOLINT(bugprone-unchecked-optional-access): set at creation.
}

SolverOptions optionsFor(spgpuHandle_t handle, const char* words, Type type) {
  SolverOptions options = parseSolverOptions(words != nullptr ? words : "", type);
  options.preconditioner.factoriser = handleOf(handle).factoriser;
  return options;
}

struct Problem {
  Type type;
  std::shared_ptr<Operator> matrix;
};

/// What the ways to create a solver share. describe(context, solver) returns its Problem.
template <class Describe>
spgpuStatus_t create(const char* call, spgpuHandle_t handle, spgpuSolver_t* solver,
                     const char* options, const Describe& describe) {
  deliver<spgpuSolver_t>(solver, nullptr);
  return guard(call, handle, [&](Context& context) {
    require(solver != nullptr, "S is NULL");
    requireNoCapture(context.queue());
    auto made = std::make_unique<spgpuSolverStruct>();
    const Problem problem = describe(context, made.get());
    made->solver.emplace(Space{context, problem.type, problem.matrix->rows(), nullptr},
                         problem.matrix, optionsFor(handle, options, problem.type));
    *solver = made.release();
  });
}

/// A call that is collective if S is distributed. All ranks first agree on accept(solver, context),
/// which checks the arguments and returns the call's terms. Then they run body(solver, context).
template <class Accept, class Body>
spgpuStatus_t guardSolver(const char* call, spgpuHandle_t handle, spgpuSolver_t S,
                          const Accept& accept, const Body& body) {
  return guard(call, [&] {
    const PendingError pendingError(handle);
    AutomaticSolver& solver = solverOf(S);
    const DeviceScope scope(solver.device());
    collectively(solver.ranks(), [&] {
      scope.check();
      pendingError.throwIfAny();
      const Context& context = handleOf(handle).context;
      requireSameDevice("S", solver.device(), context.queue());
      const std::string terms = accept(solver, context);
      requireNoCapture(context.queue());
      return terms + solver.terms();
    });
    const Temporarily solving(S->solving, handle);
    body(solver, handleOf(handle).context);
  });
}

template <class Public>
spgpuStatus_t solve(const char* call, spgpuHandle_t handle, spgpuSolver_t S, spgpuOperation_t op,
                    int64_t count, const Public* B, int64_t ldb, Public* X, int64_t ldx) {
  const auto operation = static_cast<Operation>(op);
  Columns b{};
  Columns x{};
  const auto accept = [&](const Solver& solver, const Context& context) {
    requireType<Own<Public>>("S is for", solver.type());
    checkedOperation("op", op);
    solver.requireSolvable(operation);
    const Operator& matrix = solver.matrix();
    const int64_t rows = op == SPGPU_OP_N ? matrix.rows() : matrix.cols();
    const int64_t unknowns = op == SPGPU_OP_N ? matrix.cols() : matrix.rows();
    b = checkedColumns(context, "B", B, "ldb", {rows, count, ldb});
    x = checkedColumns(context, "X", X, "ldx", {unknowns, count, ldx});
    require(!overlap(b, rows, x, unknowns, sizeof(Public)), "B and X overlap");
    return text("a solve of ", count, " column(s)",
                op == SPGPU_OP_N ? "" : text(" with op ", "NTC"[op]), ", ");
  };
  return guardSolver(call, handle, S, accept, [&](AutomaticSolver& solver, Context& context) {
    solver.solve(context, operation, b, x);
    requireConvergence(solver);
  });
}

}  // namespace

spgpuSolver_t spgpu::createDistributedSolver(spgpuHandle_t handle,
                                             const std::shared_ptr<DistributedSystem>& system,
                                             const char* options) {
  const std::shared_ptr<Matrix>& local = system->local()->matrix;
  const DeviceScope scope(local->device());
  std::unique_ptr<spgpuSolverStruct> made;
  std::shared_ptr<Operator> matrix;
  SolverOptions parsed;
  collectively(&system->ranks(), [&] {
    parsed = optionsFor(handle, options, local->type());
    made = std::make_unique<spgpuSolverStruct>();
    made->system = system;
    matrix = operatorOf(*system, made->solving);
    require(matrix->rows() == matrix->cols() || parsed.method->solvesLeastSquares(), "A has ",
            matrix->rows(), " rows and ", matrix->cols(),
            " columns here, but must be square on every rank unless the method is lsqr; cols is "
            "the rank's share of the columns, not the whole matrix's");
    return termsOf(parsed);
  });
  made->solving = handle;  // A preconditioner may take products.
  const Space space{handleOf(handle).context, local->type(), local->shape().rows, &system->ranks()};
  collectively(space.ranks, [&] { made->solver.emplace(space, matrix, parsed); });
  made->solving = nullptr;
  return made.release();
}

spgpuStatus_t spgpuSolverCreate(spgpuHandle_t handle, spgpuSolver_t* S, spgpuMatrix_t A,
                                const char* options) {
  return create(__func__, handle, S, options, [&](const Context& context, spgpuSolver_t /*made*/) {
    return Problem{matrixOf(context, A).type(), makeOperator(A->matrix)};
  });
}

spgpuStatus_t spgpuSolverCreateMatrixFree(spgpuHandle_t handle, spgpuSolver_t* S, spgpuType_t type,
                                          int64_t rows, spgpuSolverApply_t apply, void* data,
                                          const char* options) {
  return create(__func__, handle, S, options, [&](const Context& /*context*/, spgpuSolver_t made) {
    require(apply != nullptr, "apply is NULL");
    return Problem{
        checkedType(type),
        operatorOf(made->solving, checkedSize("rows", rows, INT32_MAX), "operator's", apply, data)};
  });
}

spgpuStatus_t spgpuSolverDestroy(spgpuSolver_t S) {
  return guard(__func__, [&] {
    if (S == nullptr) return;
    const Pool::Clearance clearance(solverOf(S).device());
    delete S;
  });
}

spgpuStatus_t spgpuSolverSetTolerances(spgpuSolver_t S, double rtol, double atol,
                                       int64_t maxIterations) {
  return guard(__func__, [&] {
    const auto checked = [](const char* name, double tolerance, double most) {
      require(tolerance >= 0 && tolerance <= most, name, " is ", tolerance,
              ", but must be a number from 0 up");
      return tolerance;
    };
    solverOf(S).setTolerances(
        checked("rtol", rtol, DBL_MAX), checked("atol", atol, INFINITY),
        static_cast<int>(checkedSize("maxIterations", maxIterations, INT32_MAX)));
  });
}

spgpuStatus_t spgpuSolverSetPreconditioner(spgpuSolver_t S, spgpuSolverApply_t apply, void* data) {
  return guard(__func__, [&] {
    Solver& solver = solverOf(S);
    solver.setPreconditioner(
        operatorOf(S->solving, solver.matrix().cols(), "preconditioner's", apply, data));
  });
}

spgpuStatus_t spgpuSolverUsePreconditioner(spgpuSolver_t S, spgpuPreconditioner_t M) {
  return guard(__func__, [&] {
    Solver& solver = solverOf(S);
    solver.usePreconditioner(
        preconditionerFor("S", solver.device(), solver.type(), solver.matrix().cols(), M));
  });
}

spgpuStatus_t spgpuSolverRefresh(spgpuHandle_t handle, spgpuSolver_t S) {
  return guardSolver(
      __func__, handle, S,
      [](const Solver& /*solver*/, const Context& /*context*/) { return "a refresh, "; },
      [](Solver& solver, Context& context) { solver.refresh(context); });
}

spgpuStatus_t spgpuSolverDescribe(spgpuSolver_t S, const char** facts) {
  return guard(__func__, [&] { deliverFacts(facts, solverOf(S).describe()); });
}

spgpuStatus_t spgpuSolverSetMonitor(spgpuSolver_t S, spgpuSolverMonitor_t monitor, void* data) {
  return guard(__func__, [&] { solverOf(S).setMonitor(monitorOf(monitor, data)); });
}

spgpuStatus_t spgpuSolverCopyIterate(spgpuSolver_t S, void* x) {
  return guard(__func__, [&] {
    require(S != nullptr, "S is NULL");
    require(S->solving != nullptr, "S is not solving; this call is for its monitor");
    const Solver& solver = S->solver.value();  // NOLINT(bugprone-unchecked-optional-access)
    const Checker check(handleOf(S->solving).context, Checks::full);
    withType(solver.type(), [&](auto zero) {
      using T = decltype(zero);
      if (solver.unknowns() > 0) check.output("x", static_cast<T*>(x));
    });
    solver.copyIterate(handleOf(S->solving).context, {x, solver.unknowns()});
  });
}

spgpuStatus_t spgpuSolverGetResult(spgpuSolver_t S, int64_t column, spgpuSolverStop_t* stop,
                                   int64_t* iterations, double* residual,
                                   double* relativeResidual) {
  return guard(__func__, [&] {
    const std::vector<ColumnResult>& results = solverOf(S).results();
    require(!results.empty(),
            "S has no results: its last solve failed or had no columns, or there was none");
    const ColumnResult& result =
        results[checkedSize("column", column, static_cast<int64_t>(results.size()) - 1)];
    deliver(stop, stopOf(result.outcome));
    deliver(iterations, result.iterations);
    deliver(residual, result.residual);
    deliver(relativeResidual, result.relativeResidual());
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP(Letter, T, R)                                                               \
  spgpuStatus_t spgpu##Letter##solve(spgpuHandle_t handle, spgpuSolver_t solver, int64_t count, \
                                     const T* B, int64_t ldb, T* X, int64_t ldx) {              \
    return solve<T>(__func__, handle, solver, SPGPU_OP_N, count, B, ldb, X, ldx);               \
  }                                                                                             \
  spgpuStatus_t spgpu##Letter##solveOp(spgpuHandle_t handle, spgpuSolver_t solver,              \
                                       spgpuOperation_t op, int64_t count, const T* B,          \
                                       int64_t ldb, T* X, int64_t ldx) {                        \
    return solve<T>(__func__, handle, solver, op, count, B, ldb, X, ldx);                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
