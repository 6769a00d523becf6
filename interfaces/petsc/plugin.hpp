// What the files of the PETSc plugin share. They use only spgpu's public interface.
#pragma once

#include <petscpc.h>
#include <spgpu/mpi.h>

#include <complex>
#include <map>
#include <memory>
#include <spgpu/spgpu.hpp>
#include <stdexcept>
#include <vector>

namespace spgpu::petsc {

/// PetscScalar, as spgpu.hpp names it.
using Scalar = std::conditional_t<sizeof(PetscScalar) == sizeof(PetscReal), PetscReal,
                                  std::complex<PetscReal>>;

/// A call of PETSc's has failed, and has reported that itself.
struct PetscFailure {
  PetscErrorCode code;
};

inline void call(PetscErrorCode code) {
  if (code != 0) throw PetscFailure{code};
}

/// Those that begin with -pc_spgpu_.
struct Options {
  int device = SPGPU_DEVICE_AUTO;
  bool solves = false;                         ///< Rather than preconditions.
  std::map<std::string, std::string> words{};  ///< The library's own.

  /// Those that its database does not name stay.
  [[nodiscard]] Options updatedFor(PC pc) const;
  /// With defaults for a matrix of that block size.
  [[nodiscard]] std::string textFor(PetscInt blockSize) const;
};

/// A copy of a PETSc matrix. All of it is collective.
class Operator {
 public:
  /// With its null spaces, and with the coordinates if they have any dimensions.
  Operator(const Handle& handle, Mat matrix, const std::vector<double>& coordinates,
           int dimensions);

  [[nodiscard]] spgpuMpiMatrix_t get() const { return matrix_.get(); }
  /// False if the matrix has other null spaces or another pattern, and so needs a new copy.
  bool follow(const Handle& handle, Mat matrix);

 private:
  /// What all but the values has been copied from.
  struct Origin {
    std::vector<std::int64_t> offsets{0};
    std::vector<std::int64_t> columns;
    PetscObjectId nullSpace = 0;
    PetscObjectId nearNullSpace = 0;
  };

  static Origin read(Mat matrix, std::vector<PetscScalar>& values);

  Origin origin_;
  std::unique_ptr<spgpuMpiMatrixStruct, decltype(&spgpuMpiMatrixDestroy)> matrix_{
      nullptr, spgpuMpiMatrixDestroy};
};

inline MPI_Comm communicatorOf(void* object) {
  return PetscObjectComm(static_cast<PetscObject>(object));
}

}  // namespace spgpu::petsc
