// Entry points for the eigensolver.
#include "solvers/automatic/eigen.hpp"
#include "spgpu/boundary/callbacks.hpp"
#include "spgpu/boundary/endings.hpp"

using namespace spgpu;
using namespace spgpu::solvers;

struct spgpuEigensolverStruct {
  std::unique_ptr<Eigensolver> solver;
  spgpuHandle_t solving = nullptr;  ///< The handle of the solve that is under way.
};

namespace {

Eigensolver& eigensolverOf(spgpuEigensolver_t E) {
  require(E != nullptr, "E is NULL");
  require(E->solving == nullptr,
          "E is in the middle of a solve, which its own callbacks must not disturb");
  return *E->solver;
}

struct Problem {
  Type type;
  std::shared_ptr<Operator> a;
  std::shared_ptr<Operator> b;
};

/// describe(context, made) returns the Problem.
template <class Describe>
spgpuStatus_t create(const char* call, spgpuHandle_t handle, spgpuEigensolver_t* E,
                     const char* options, const Describe& describe) {
  deliver<spgpuEigensolver_t>(E, nullptr);
  return guard(call, handle, [&](Context& context) {
    require(E != nullptr, "E is NULL");
    requireNoCapture(context.queue());
    auto made = std::make_unique<spgpuEigensolverStruct>();
    const auto [type, a, b] = describe(context, *made);
    EigenOptions parsed = parseEigenOptions(options, type);
    parsed.preconditioner.factoriser = handleOf(handle).factoriser;
    made->solver = std::make_unique<Eigensolver>(Space{context, type, a->rows(), nullptr}, a, b,
                                                 parsed, choosePreconditionerForEigenvalues);
    *E = made.release();
  });
}

void requireConvergence(const EigenResults& results) {
  const auto hasFailed = [](const PairResult& pair) { return pair.outcome != Outcome::converged; };
  const auto first = std::find_if(results.pairs.begin(), results.pairs.end(), hasFailed);
  if (first == results.pairs.end()) return;
  const auto [cause, advice] = [&]() -> std::pair<const char*, const char*> {
    if (first->outcome == Outcome::outOfIterations) {
      return {"the limit of iterations was reached",
              ". Next, raise max-iterations, or give a stronger preconditioner"};
    }
    if (first->outcome == Outcome::atFloor) {
      return {"rounding errors in A's large entries leave too few digits of so small a value",
              ". Next, use double precision if you do not, or say with atol what error will do"};
    }
    if (first->outcome == Outcome::interrupted) return {"the monitor ended the solve", ""};
    return {"the residuals have stopped falling",
            ". Next, loosen rtol, or give a stronger preconditioner"};
  }();
  fail(Status::notConverged, std::count_if(first, results.pairs.end(), hasFailed), " of the ",
       results.pairs.size(), " pairs have not converged: ", cause,
       " (the relative residual of the first is ", first->relativeResidual, " after ",
       results.iterations, " iterations)", advice);
}

template <class Public, class Real>
spgpuStatus_t solve(const char* call, spgpuHandle_t handle, spgpuEigensolver_t E, int64_t count,
                    Real* values, Public* X, int64_t ldx, int64_t starts) {
  return guard(call, handle, [&](Context& context) {
    Eigensolver& solver = eigensolverOf(E);
    requireSameDevice("E", solver.device(), context.queue());
    requireType<Own<Public>>("E is for", solver.type());
    require(count >= 0 && count <= solver.rows(), "count is ", count,
            ", but must be from 0 to the ", solver.rows(), " rows of A");
    checkedSize("starts", starts, count);
    requireArray("values", values, count, alignof(Real));
    require(count == 0 || residenceOf(values).kind != Residence::Kind::device,
            "values is on a GPU, but must be on the host");
    const Columns x = X != nullptr || starts > 0
                          ? checkedColumns(context, "X", X, "ldx", {solver.rows(), count, ldx})
                          : Columns{nullptr, 0, static_cast<int>(count)};
    requireNoCapture(context.queue());
    const Temporarily solving(E->solving, handle);
    solver.solve(context, x, static_cast<int>(starts));
    for (int64_t pair = 0; pair < count; ++pair)
      values[pair] = static_cast<Real>(solver.results().pairs[pair].value);
    requireConvergence(solver.results());
  });
}

}  // namespace

spgpuStatus_t spgpuEigensolverCreate(spgpuHandle_t handle, spgpuEigensolver_t* E, spgpuMatrix_t A,
                                     spgpuMatrix_t B, const char* options) {
  const auto describe = [&](const Context& context, const spgpuEigensolverStruct& /*made*/) {
    const Matrix& a = squareMatrixOf(context, A);
    if (B == nullptr) return Problem{a.type(), makeOperator(A->matrix), nullptr};
    const Matrix& b = matrixOf(context, B, "B");
    require(b.type() == a.type(), "B has ", nameOf(b.type()), " values, but A has ",
            nameOf(a.type()));
    require(b.shape().rows == a.shape().rows && b.shape().cols == a.shape().rows, "B has ",
            b.shape().rows, " rows and ", b.shape().cols, " columns, but A has ", a.shape().rows,
            " of each");
    return Problem{a.type(), makeOperator(A->matrix), makeOperator(B->matrix)};
  };
  return create(__func__, handle, E, options, describe);
}

spgpuStatus_t spgpuEigensolverCreateMatrixFree(spgpuHandle_t handle, spgpuEigensolver_t* E,
                                               spgpuType_t type, int64_t rows,
                                               spgpuSolverApply_t applyA, void* dataA,
                                               spgpuSolverApply_t applyB, void* dataB,
                                               const char* options) {
  const auto describe = [&](const Context& /*context*/, const spgpuEigensolverStruct& made) {
    require(applyA != nullptr, "applyA is NULL");
    checkedSize("rows", rows, INT32_MAX);
    return Problem{checkedType(type), operatorOf(made.solving, rows, "operator's", applyA, dataA),
                   operatorOf(made.solving, rows, "second operator's", applyB, dataB)};
  };
  return create(__func__, handle, E, options, describe);
}

spgpuStatus_t spgpuEigensolverDestroy(spgpuEigensolver_t E) {
  return guard(__func__, [&] {
    if (E != nullptr) eigensolverOf(E);
    delete E;
  });
}

spgpuStatus_t spgpuEigensolverSetPreconditioner(spgpuEigensolver_t E, spgpuSolverApply_t apply,
                                                void* data) {
  return guard(__func__, [&] {
    Eigensolver& solver = eigensolverOf(E);
    solver.setPreconditioner(
        operatorOf(E->solving, solver.rows(), "preconditioner's", apply, data));
  });
}

spgpuStatus_t spgpuEigensolverUsePreconditioner(spgpuEigensolver_t E, spgpuPreconditioner_t M) {
  return guard(__func__, [&] {
    Eigensolver& solver = eigensolverOf(E);
    solver.usePreconditioner(
        preconditionerFor("E", solver.device(), solver.type(), solver.rows(), M));
  });
}

spgpuStatus_t spgpuEigensolverSetMonitor(spgpuEigensolver_t E, spgpuSolverMonitor_t monitor,
                                         void* data) {
  return guard(__func__, [&] { eigensolverOf(E).setMonitor(monitorOf(monitor, data)); });
}

spgpuStatus_t spgpuEigensolverDescribe(spgpuEigensolver_t E, const char** facts) {
  return guard(__func__, [&] { deliverFacts(facts, eigensolverOf(E).describe()); });
}

spgpuStatus_t spgpuEigensolverGetResult(spgpuEigensolver_t E, int64_t pair, spgpuSolverStop_t* stop,
                                        int64_t* iterations, double* residual,
                                        double* relativeResidual) {
  return guard(__func__, [&] {
    const EigenResults& results = eigensolverOf(E).results();
    require(!results.pairs.empty(),
            "E has no results: its last solve failed or had no pairs, or there was none");
    const PairResult& result =
        results.pairs[checkedSize("pair", pair, static_cast<int64_t>(results.pairs.size()) - 1)];
    deliver(stop, stopOf(result.outcome));
    deliver(iterations, results.iterations);
    deliver(residual, result.residual);
    deliver(relativeResidual, result.relativeResidual);
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP(Letter, T, Real)                                                            \
  spgpuStatus_t spgpu##Letter##eigen(spgpuHandle_t handle, spgpuEigensolver_t E, int64_t count, \
                                     Real* values, T* X, int64_t ldx, int64_t starts) {         \
    return solve(__func__, handle, E, count, values, X, ldx, starts);                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
