! What a distributed matrix can be told of its unknowns, as far as that is the same for all kinds.
module spgpu_mpi_hints
  use, intrinsic :: iso_c_binding
  use spgpu_c_mpi_calls
  use spgpu_constants
  use spgpu_errors
  use spgpu_handles
  use spgpu_mpi_matrices
  implicit none
  private
  public :: spgpu_mpi_matrix_set_coordinates, spgpu_mpi_matrix_set_constraint_rows

contains

  ! A row for each of the rank's nodes, or a column with layout=spgpu_row_major.
  subroutine spgpu_mpi_matrix_set_coordinates(handle, a, coordinates, layout, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_mpi_matrix), intent(in) :: a
    real(c_double), intent(in), contiguous, target :: coordinates(:, :)
    integer, intent(in), optional :: layout
    include "status.inc"
    integer(c_int64_t) :: extents(2)
    type(c_ptr) :: first
    extents = shape(coordinates, c_int64_t)
    if (given_or(spgpu_col_major, layout) == spgpu_row_major) extents = extents([2, 1])
    first = c_null_ptr
    if (size(coordinates) > 0) first = c_loc(coordinates)
    call conclude(spgpuMpiMatrixSetCoordinates(handle%address(), a%address(), &
                                               given_or(spgpu_col_major, layout), extents(1), &
                                               extents(2), first, &
                                               size(coordinates, 1, c_int64_t)), stat, errmsg)
  end subroutine

  ! The rows count from 1 within the rank.
  subroutine spgpu_mpi_matrix_set_constraint_rows(handle, a, rows, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_mpi_matrix), intent(in) :: a
    integer(c_int), intent(in), contiguous, target :: rows(:)
    include "status.inc"
    type(c_ptr) :: first
    first = c_null_ptr
    if (size(rows) > 0) first = c_loc(rows)
    call conclude(spgpuMpiMatrixSetConstraintRows(handle%address(), a%address(), &
                                                  size(rows, 1, c_int64_t), first, 1), stat, errmsg)
  end subroutine
end module spgpu_mpi_hints
