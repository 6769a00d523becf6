// Preconditioners, solvers and eigensolvers. Every block is dense and column-major.
#include <nanobind/stl/vector.h>

#include "interfaces/python/core/callbacks.hpp"

namespace spgpu::python {
namespace {

/// A stop, the iterations and the relative residual, for each column or pair.
using Results = std::vector<std::tuple<const char*, int64_t, double>>;

template <class Get, class Object>
Results resultsOf(Get get, Object object, int64_t count) {
  Results results(count);
  for (int64_t index = 0; index < count; ++index) {
    auto& [word, iterations, residual] = results[index];
    spgpuSolverStop_t stop = 0;
    check(get(object, index, &stop, &iterations, nullptr, &residual));
    word = spgpuSolverStopString(stop);
  }
  return results;
}

struct Preconditioner {
  Preconditioner(const Matrix& a, const std::string& options)
      : device(a.device), type(a.type), rows(a.rows) {
    spgpuPreconditioner_t made = nullptr;
    Call(device, 0).run([&](spgpuHandle_t handle) {
      return spgpuPreconditionerCreate(handle, &made, a, options.c_str());
    });
    owned = own(device, made, spgpuPreconditionerDestroy);
  }

  void apply(Address stream, int op, int64_t count, Address r, Address z) const {
    Call(device, stream).run(type, [&](spgpuHandle_t handle, auto calls) {
      return calls.precondition(handle, owned.get(), op, count, at(r), rows, at(z), rows);
    });
  }

  void refresh() const {
    Call(device, 0).run(
        [&](spgpuHandle_t handle) { return spgpuPreconditionerRefresh(handle, owned.get()); });
  }

  [[nodiscard]] std::string facts() const {
    const char* facts = nullptr;
    Call(device, 0).run(
        [&](spgpuHandle_t /*handle*/) { return spgpuPreconditionerDescribe(owned.get(), &facts); });
    return facts;
  }

  int device;
  int type;
  int64_t rows;
  Owned<spgpuPreconditioner_t> owned;
};

// In these two, a null matrix stands for the callable of its role, and so does a null
// preconditioner.

class Solver {
 public:
  Solver(int device, int type, int64_t rows, const Matrix* a, const std::string& options)
      : device_(device), type_(type), rows_(rows), cols_(a != nullptr ? a->cols : rows) {
    spgpuSolver_t made = nullptr;
    Call(device, 0).run([&](spgpuHandle_t handle) {
      if (a != nullptr) return spgpuSolverCreate(handle, &made, *a, options.c_str());
      return spgpuSolverCreateMatrixFree(handle, &made, type, rows,
                                         Callbacks::apply<Callbacks::matrix>, &callbacks_,
                                         options.c_str());
    });
    owned_ = own(device, made, spgpuSolverDestroy);
    check(spgpuSolverSetMonitor(made, Callbacks::hear, &callbacks_));
  }

  void usePreconditioner(const Preconditioner* m) {
    check(m != nullptr
              ? spgpuSolverUsePreconditioner(owned_.get(), m->owned.get())
              : spgpuSolverSetPreconditioner(
                    owned_.get(), Callbacks::apply<Callbacks::preconditioner>, &callbacks_));
  }

  std::tuple<std::string, Results> solve(Address stream, int op, int64_t count, Address b,
                                         Address x, const nb::tuple& callables) {
    const Call call(device_, stream);
    const std::string complaint =
        callbacks_.during(call, callables, SPGPU_BREAKDOWN, [&](spgpuHandle_t handle) {
          return client::withCalls(static_cast<Type>(type_), [&](auto calls) {
            if (op == SPGPU_OP_N)
              return calls.solve(handle, owned_.get(), count, at(b), rows_, at(x), cols_);
            return calls.solveOp(handle, owned_.get(), op, count, at(b), cols_, at(x), rows_);
          });
        });
    return {complaint, resultsOf(spgpuSolverGetResult, owned_.get(), count)};
  }

  void copyIterate(Address x) const { check(spgpuSolverCopyIterate(owned_.get(), at(x))); }

  [[nodiscard]] std::string facts() const {
    requireUsable(device_);
    callbacks_.requireIdle();
    const char* facts = nullptr;
    check(spgpuSolverDescribe(owned_.get(), &facts));
    return facts;
  }

 private:
  int device_;
  int type_;
  int64_t rows_;
  int64_t cols_;
  Callbacks callbacks_;
  Owned<spgpuSolver_t> owned_;
};

class Eigensolver {
 public:
  Eigensolver(int device, int type, int64_t rows, const Matrix* a, const Matrix* b, bool hasMass,
              const std::string& options)
      : device_(device), type_(type), rows_(rows) {
    spgpuEigensolver_t made = nullptr;
    Call(device, 0).run([&](spgpuHandle_t handle) {
      if (a != nullptr) {
        return spgpuEigensolverCreate(handle, &made, *a, b != nullptr ? b->owned.get() : nullptr,
                                      options.c_str());
      }
      return spgpuEigensolverCreateMatrixFree(
          handle, &made, type, rows, Callbacks::apply<Callbacks::matrix>, &callbacks_,
          hasMass ? Callbacks::apply<Callbacks::mass> : nullptr, &callbacks_, options.c_str());
    });
    owned_ = own(device, made, spgpuEigensolverDestroy);
    check(spgpuEigensolverSetMonitor(made, Callbacks::hear, &callbacks_));
  }

  void usePreconditioner(const Preconditioner* m) {
    check(m != nullptr
              ? spgpuEigensolverUsePreconditioner(owned_.get(), m->owned.get())
              : spgpuEigensolverSetPreconditioner(
                    owned_.get(), Callbacks::apply<Callbacks::preconditioner>, &callbacks_));
  }

  std::tuple<std::string, Results> solve(Address stream, int64_t count, Address values, Address x,
                                         int64_t starts, const nb::tuple& callables) {
    const Call call(device_, stream);
    const std::string complaint =
        callbacks_.during(call, callables, SPGPU_NOT_CONVERGED, [&](spgpuHandle_t handle) {
          return client::withCalls(static_cast<Type>(type_), [&](auto calls) {
            return calls.eigen(handle, owned_.get(), count, at(values), at(x), rows_, starts);
          });
        });
    return {complaint, resultsOf(spgpuEigensolverGetResult, owned_.get(), count)};
  }

 private:
  int device_;
  int type_;
  int64_t rows_;
  Callbacks callbacks_;
  Owned<spgpuEigensolver_t> owned_;
};

/// Returns the complaint, if some system has failed.
std::string solveBatch(const Matrix& a, Address stream, int64_t count, Address values,
                       int64_t valuesEach, Address b, Address x, const std::string& options,
                       Address results) {
  const spgpuStatus_t status = Call(a.device, stream).attempt([&](spgpuHandle_t handle) {
    return client::withCalls(static_cast<Type>(a.type), [&](auto calls) {
      return calls.solveBatch(handle, a, count, at(values), valuesEach, at(b), a.rows, at(x),
                              a.rows, options.c_str(), at(results));
    });
  });
  if (status == SPGPU_NOT_CONVERGED || status == SPGPU_BREAKDOWN) return spgpuErrorMessage();
  check(status);
  return {};
}

}  // namespace

void bindSolvers(nb::module_& module) {
  module.def("solve_batch", solveBatch);
  module.def("stop_word", spgpuSolverStopString);
  const nb::arg given;
  const auto orNone = nb::arg().none();
  nb::class_<Preconditioner>(module, "Preconditioner")
      .def(nb::init<const Matrix&, const std::string&>())
      .def("apply", &Preconditioner::apply)
      .def("refresh", &Preconditioner::refresh)
      .def("facts", &Preconditioner::facts);
  nb::class_<Solver>(module, "Solver")
      .def(nb::init<int, int, int64_t, const Matrix*, const std::string&>(), given, given, given,
           orNone, given)
      .def("use_preconditioner", &Solver::usePreconditioner, orNone)
      .def("solve", &Solver::solve)
      .def("copy_iterate", &Solver::copyIterate)
      .def("facts", &Solver::facts);
  nb::class_<Eigensolver>(module, "Eigensolver")
      .def(nb::init<int, int, int64_t, const Matrix*, const Matrix*, bool, const std::string&>(),
           given, given, given, orNone, orNone, given, given)
      .def("use_preconditioner", &Eigensolver::usePreconditioner, orNone)
      .def("solve", &Eigensolver::solve);
}

}  // namespace spgpu::python
