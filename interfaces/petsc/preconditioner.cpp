// -pc_type spgpu: one application of a preconditioner, or a whole solve.
#include <petsc/private/pcimpl.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>

#include "plugin.hpp"

namespace spgpu::petsc {
namespace {

/// A preconditioner or a solver, with the matrix that it is built from.
class Inverse {
 public:
  Inverse(const Handle& handle, Mat matrix, const Options& options,
          const std::vector<double>& coordinates, int dimensions)
      : handle_(handle), matrix_(handle, matrix, coordinates, dimensions) {
    PetscInt blockSize = 1;
    call(MatGetBlockSize(matrix, &blockSize));
    const std::string words = options.textFor(blockSize);
    if (options.solves) {
      spgpuSolver_t made = nullptr;
      check(spgpuMpiSolverCreate(handle.get(), &made, matrix_.get(), words.c_str()));
      solver_.emplace(made);
    } else {
      spgpuPreconditioner_t made = nullptr;
      check(spgpuMpiPreconditionerCreate(handle.get(), &made, matrix_.get(), words.c_str()));
      object_.reset(made);
    }
  }

  /// False if it must be built afresh. A solver refreshes itself, once that pays.
  bool follow(Mat matrix) {
    if (!matrix_.follow(handle_, matrix)) return false;
    if (object_) check(spgpuPreconditionerRefresh(handle_.get(), object_.get()));
    return true;
  }

  /// On arrays of the host.
  void apply(spgpuOperation_t op, std::int64_t rows, const Scalar* r, Scalar* z) {
    if (solver_) std::fill_n(z, rows, Scalar{});
    if (handle_.get()->device == SPGPU_DEVICE_HOST) return run(op, rows, r, z);
    if (!vectors_) vectors_.emplace(Array<Scalar>(handle_, rows), Array<Scalar>(handle_, rows));
    auto& [input, output] = *vectors_;
    input.upload(r);
    if (solver_) output.upload(z);
    run(op, rows, input.data(), output.data());
    check(spgpuMemcpy(handle_.get(), z, output.data(), rows * std::int64_t{sizeof(Scalar)}));
  }

  [[nodiscard]] Facts describe() const {
    if (!solver_) return detail::factsOf(spgpuPreconditionerDescribe, object_.get());
    return solver_->describe();
  }

 private:
  void run(spgpuOperation_t op, std::int64_t rows, const Scalar* r, Scalar* z) {
    if (solver_) return solver_->solve(handle_, op, 1, r, rows, z, rows);
    detail::call<Scalar>(std::make_tuple(spgpuSprecondition, spgpuDprecondition, spgpuCprecondition,
                                         spgpuZprecondition),
                         handle_.get(), object_.get(), op, 1, r, rows, z, rows);
  }

  Handle handle_;
  Operator matrix_;
  std::unique_ptr<spgpuPreconditionerStruct, detail::Destroy> object_;
  std::optional<Solver<Scalar>> solver_;
  std::optional<std::pair<Array<Scalar>, Array<Scalar>>> vectors_;  ///< On a GPU.
};

class Plugin {
 public:
  explicit Plugin(PC pc) : pc_(pc) {}

  void readOptions() {
    Options options = options_.updatedFor(pc_);
    if (std::tie(options.device, options.solves, options.words) ==
        std::tie(options_.device, options_.solves, options_.words))
      return;
    options_ = std::move(options);
    handle_.reset();
    discard();
  }

  void setCoordinates(PetscInt dimensions, PetscInt nodes, const PetscReal* coordinates) {
    coordinates_.assign(coordinates, coordinates + std::int64_t{dimensions} * nodes);
    dimensions_ = static_cast<int>(dimensions);
    discard();
  }

  /// The next matrix may be of another mesh.
  void reset() { setCoordinates(0, 0, nullptr); }

  void setUp() {
    failure_.clear();
    call(PCSetFailedReason(pc_, PC_NOERROR));
    const bool isBuilt = attempt(PC_SETUP_ERROR, [&] {
      if (inverse_ && inverse_->follow(pc_->pmat)) return;
      inverse_.reset();
      inverse_.emplace(handle(), pc_->pmat, options_, coordinates_, dimensions_);
    });
    if (!isBuilt) inverse_.reset();
  }

  /// After a failure z is infinite, which is how a PC tells its KSP.
  void apply(spgpuOperation_t op, Vec r, Vec z) {
    if (!inverse_ && failure_.empty()) setUp();  // The options or the coordinates are new.
    PetscInt rows = 0;
    const PetscScalar* input = nullptr;
    PetscScalar* output = nullptr;
    call(VecGetLocalSize(r, &rows));
    call(VecGetArrayRead(r, &input));
    call(VecGetArrayWrite(z, &output));
    const bool isDone = inverse_ && attempt(PC_SUBPC_ERROR, [&] {
                          inverse_->apply(op, rows, reinterpret_cast<const Scalar*>(input),
                                          reinterpret_cast<Scalar*>(output));
                          failure_.clear();
                          call(PCSetFailedReason(pc_, PC_NOERROR));
                        });
    if (!isDone) std::fill_n(output, rows, std::numeric_limits<PetscReal>::infinity());
    call(VecRestoreArrayWrite(z, &output));
    call(VecRestoreArrayRead(r, &input));
  }

  void view(PetscViewer viewer) const {
    PetscBool isText = PETSC_FALSE;
    call(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(viewer), PETSCVIEWERASCII, &isText));
    if (isText == PETSC_FALSE) return;
    Facts facts = inverse_ ? inverse_->describe() : Facts();
    if (handle_) facts["device"] = handle_->deviceName();
    if (!failure_.empty()) facts["failure"] = failure_;
    for (const auto& [key, value] : facts)
      call(PetscViewerASCIIPrintf(viewer, "  %s: %s\n", key.c_str(), value.c_str()));
  }

 private:
  void discard() {
    inverse_.reset();
    failure_.clear();
  }

  const Handle& handle() {
    if (handle_) return *handle_;
    int device = options_.device;
    if (device == SPGPU_DEVICE_AUTO) check(spgpuMpiChooseDevice(communicatorOf(pc_), &device));
    return handle_.emplace(device);
  }

  /// What the matrix's values have caused becomes a failed reason, from which a caller such as a
  /// time stepper can recover. A wrong option or a failure of the machine stays an error.
  template <class Work>
  bool attempt(PCFailedReason reason, const Work& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      const spgpuStatus_t status = error.status();
      const auto names = [&](const char* word) {
        return std::strstr(error.what(), word) != nullptr;
      };
      const bool isOfOptions = names("options: ") || names("SetCoordinates");
      const bool isOfValues = status == SPGPU_NOT_CONVERGED || status == SPGPU_BREAKDOWN ||
                              (status == SPGPU_INVALID_ARGUMENT && !isOfOptions && handle_);
      if (!isOfValues || pc_->erroriffailure != PETSC_FALSE) throw;
      failure_ = error.what();
      call(PetscInfo(pc_, "%s\n", error.what()));
      call(PCSetFailedReason(pc_, reason));
      return false;
    }
  }

  PC pc_;
  Options options_;
  std::vector<double> coordinates_;
  int dimensions_ = 0;
  std::optional<Handle> handle_;
  std::optional<Inverse> inverse_;
  std::string failure_;
};

/// No exception may reach PETSc.
template <class Work>
PetscErrorCode guard(PC pc, const Work& work) {
  PetscFunctionBegin;
  try {
    work(*static_cast<Plugin*>(pc->data));
  } catch (const PetscFailure& failure) {
    PetscCall(failure.code);
  } catch (const std::exception& error) {
    SETERRQ(PETSC_COMM_SELF, PETSC_ERR_LIB, "%s", error.what());
  }
  PetscFunctionReturn(PetscErrorCode{});
}

/// The type of the second argument depends on PETSc's version.
template <class Items>
PetscErrorCode setFromOptions(PC pc, Items /*items*/) {
  return guard(pc, [](Plugin& plugin) { plugin.readOptions(); });
}

template <spgpuOperation_t Op>
PetscErrorCode apply(PC pc, Vec r, Vec z) {
  return guard(pc, [&](Plugin& plugin) { plugin.apply(Op, r, z); });
}

PetscErrorCode setCoordinates(PC pc, PetscInt dimensions, PetscInt nodes, PetscReal* coordinates) {
  return guard(pc, [&](Plugin& plugin) { plugin.setCoordinates(dimensions, nodes, coordinates); });
}

PetscErrorCode create(PC pc) {
  PetscFunctionBegin;
  pc->data = new (std::nothrow) Plugin(pc);
  PetscCheck(pc->data != nullptr, PETSC_COMM_SELF, PETSC_ERR_MEM, "spgpu has no memory");
  pc->ops->setfromoptions = setFromOptions;
  pc->ops->apply = apply<SPGPU_OP_N>;
  pc->ops->applytranspose = apply<SPGPU_OP_T>;
  pc->ops->setup = [](PC own) { return guard(own, [](Plugin& plugin) { plugin.setUp(); }); };
  pc->ops->reset = [](PC own) { return guard(own, [](Plugin& plugin) { plugin.reset(); }); };
  pc->ops->view = [](PC own, PetscViewer viewer) {
    return guard(own, [&](const Plugin& plugin) { plugin.view(viewer); });
  };
  pc->ops->destroy = [](PC own) {
    delete static_cast<Plugin*>(std::exchange(own->data, nullptr));
    return PetscObjectComposeFunction(reinterpret_cast<PetscObject>(own), "PCSetCoordinates_C",
                                      nullptr);
  };
  PetscCall(PetscObjectComposeFunction(reinterpret_cast<PetscObject>(pc), "PCSetCoordinates_C",
                                       setCoordinates));
  PetscFunctionReturn(PetscErrorCode{});
}

}  // namespace
}  // namespace spgpu::petsc

/// PETSc derives this name from the library's.
extern "C" PetscErrorCode PetscDLLibraryRegister_spgpu_petsc() {
  return PCRegister("spgpu", spgpu::petsc::create);
}
