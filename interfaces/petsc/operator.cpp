// A PETSc matrix's rows and null spaces, as a distributed matrix.
#include "plugin.hpp"

namespace spgpu::petsc {
namespace {

using SetVectors = decltype(spgpuMpiMatrixSetNullSpace);
using GetSpace = decltype(MatGetNullSpace);

MatNullSpace spaceOf(Mat matrix, GetSpace* get) {
  MatNullSpace space = nullptr;
  call(get(matrix, &space));
  return space;
}

PetscObjectId idOf(MatNullSpace space) {
  PetscObjectId id = 0;
  if (space != nullptr) call(PetscObjectGetId(reinterpret_cast<PetscObject>(space), &id));
  return id;
}

void copySpace(const Handle& handle, MatNullSpace space, std::int64_t rows, SetVectors* set,
               spgpuMpiMatrix_t matrix) {
  if (space == nullptr) return;
  PetscBool hasConstant = PETSC_FALSE;
  PetscInt count = 0;
  const Vec* vectors = nullptr;
  call(MatNullSpaceGetVecs(space, &hasConstant, &count, &vectors));
  const int constants = hasConstant != PETSC_FALSE ? 1 : 0;
  std::vector<PetscScalar> columns(constants * rows, 1);
  for (PetscInt index = 0; index < count; ++index) {
    const PetscScalar* elements = nullptr;
    call(VecGetArrayRead(vectors[index], &elements));
    columns.insert(columns.end(), elements, elements + rows);
    call(VecRestoreArrayRead(vectors[index], &elements));
  }
  check(set(handle.get(), matrix, SPGPU_COL_MAJOR, constants + count, columns.data(), rows));
}

/// With both triangles, which SBAIJ would not give.
std::shared_ptr<_p_Mat> readable(Mat matrix) {
  PetscBool isPlain = PETSC_FALSE;
  call(PetscObjectBaseTypeCompareAny(reinterpret_cast<PetscObject>(matrix), &isPlain, MATSEQAIJ,
                                     MATMPIAIJ, MATSEQBAIJ, MATMPIBAIJ, ""));
  if (isPlain != PETSC_FALSE) return {std::shared_ptr<void>(), matrix};
  Mat converted = nullptr;
  call(MatConvert(matrix, MATAIJ, MAT_INITIAL_MATRIX, &converted));
  return {converted, [](Mat own) { static_cast<void>(MatDestroy(&own)); }};
}

}  // namespace

Operator::Origin Operator::read(Mat matrix, std::vector<PetscScalar>& values) {
  Origin origin;
  origin.nullSpace = idOf(spaceOf(matrix, MatGetNullSpace));
  origin.nearNullSpace = idOf(spaceOf(matrix, MatGetNearNullSpace));
  const std::shared_ptr<_p_Mat> rows = readable(matrix);
  MatInfo info{};
  call(MatGetInfo(rows.get(), MAT_LOCAL, &info));
  origin.columns.reserve(static_cast<size_t>(info.nz_used));
  values.reserve(static_cast<size_t>(info.nz_used));
  PetscInt first = 0;
  PetscInt end = 0;
  call(MatGetOwnershipRange(rows.get(), &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    PetscInt length = 0;
    const PetscInt* ownColumns = nullptr;
    const PetscScalar* ownValues = nullptr;
    call(MatGetRow(rows.get(), row, &length, &ownColumns, &ownValues));
    origin.columns.insert(origin.columns.end(), ownColumns, ownColumns + length);
    values.insert(values.end(), ownValues, ownValues + length);
    origin.offsets.push_back(static_cast<std::int64_t>(values.size()));
    call(MatRestoreRow(rows.get(), row, &length, &ownColumns, &ownValues));
  }
  return origin;
}

Operator::Operator(const Handle& handle, Mat matrix, const std::vector<double>& coordinates,
                   int dimensions) {
  std::vector<PetscScalar> values;
  origin_ = read(matrix, values);
  PetscInt rows = 0;
  PetscInt cols = 0;
  call(MatGetLocalSize(matrix, &rows, &cols));
  spgpuMpiMatrix_t made = nullptr;
  check(spgpuMpiMatrixCreateCsr(handle.get(), &made, communicatorOf(matrix),
                                detail::typeOf<Scalar>(), rows, cols, origin_.offsets.back(),
                                SPGPU_INDEX_64, origin_.offsets.data(), origin_.columns.data(),
                                values.data(), 0, "updatable=yes"));
  matrix_.reset(made);
  copySpace(handle, spaceOf(matrix, MatGetNullSpace), rows, spgpuMpiMatrixSetNullSpace, made);
  copySpace(handle, spaceOf(matrix, MatGetNearNullSpace), rows, spgpuMpiMatrixSetNearNullSpace,
            made);
  if (dimensions == 0) return;
  check(spgpuMpiMatrixSetCoordinates(handle.get(), made, SPGPU_ROW_MAJOR,
                                     static_cast<std::int64_t>(coordinates.size()) / dimensions,
                                     dimensions, coordinates.data(), dimensions));
}

bool Operator::follow(const Handle& handle, Mat matrix) {
  std::vector<PetscScalar> values;
  const Origin now = read(matrix, values);
  int isSame = now.offsets == origin_.offsets && now.columns == origin_.columns &&
                       now.nullSpace == origin_.nullSpace &&
                       now.nearNullSpace == origin_.nearNullSpace
                   ? 1
                   : 0;
  if (MPI_Allreduce(MPI_IN_PLACE, &isSame, 1, MPI_INT, MPI_LAND, communicatorOf(matrix)) !=
      MPI_SUCCESS)
    throw std::runtime_error("MPI_Allreduce has failed");
  if (isSame != 0) check(spgpuMpiMatrixSetValues(handle.get(), get(), values.data()));
  return isSame != 0;
}

}  // namespace spgpu::petsc
