! Matrices, and the calls on them that are the same for all kinds of value.
module spgpu_matrices
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_constants
  use spgpu_errors
  use spgpu_handles
  use spgpu_objects
  use spgpu_runs, only: run
  implicit none
  private
  public :: spgpu_matrix, spgpu_matrix_read, spgpu_matrix_prepare, spgpu_matrix_get_size
  public :: spgpu_matrix_get_type, spgpu_matrix_get_format, spgpu_matrix_get_bytes
  public :: create_matrix, set_matrix_values, export_matrix, export_diagonal, is_unfit
  public :: spgpu_matrix_set_coordinates, take_matrix, inputs_of
  public :: spgpu_matrix_set_constraint_rows

  type, extends(shared_object) :: spgpu_matrix
    private
    integer(c_int64_t) :: inputs = 0  ! The values that it was made from, duplicates included.
  contains
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

contains

  impure elemental subroutine assign(self, other)
    class(spgpu_matrix), intent(inout) :: self
    type(spgpu_matrix), intent(in) :: other
    call share(self, other)
    self%inputs = other%inputs
  end subroutine

  integer(c_int64_t) function inputs_of(a)
    type(spgpu_matrix), intent(in) :: a
    inputs_of = a%inputs
  end function

  subroutine destroy_matrix(a) bind(c, name="")
    type(c_ptr), value :: a
    integer(c_int) :: ignored
    ignored = spgpuMatrixDestroy(a)
  end subroutine

  ! `lines` are the offsets of CSR, or the row indices of COO.
  subroutine create_matrix(handle, a, is_csr, extents, lines, columns, values, options, base, &
                           stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(inout) :: a
    logical, intent(in) :: is_csr
    integer, intent(in) :: extents(2)
    type(run), intent(in) :: lines, columns, values
    character(*), intent(in), optional :: options
    integer, intent(in), optional :: base
    include "status.inc"
    integer(c_int64_t) :: rows, cols
    integer(c_int) :: status
    type(c_ptr) :: created
    rows = extents(1)
    cols = extents(2)
    if (is_csr) then
      if (lacks(lines%length == rows + 1 .and. columns%length == values%length, &
                "spgpu_matrix_create_csr: offsets must have rows + 1 elements, and columns as &
                &many as values", stat, errmsg)) return
      status = spgpuMatrixCreateCsr(handle%address(), created, values%code, rows, cols, &
                                    values%length, lines%code, lines%address, columns%code, &
                                    columns%address, values%address, given_or(1, base), &
                                    to_c(options))
    else
      if (lacks(lines%length == values%length .and. columns%length == values%length, &
                "spgpu_matrix_create_coo: row_indices and columns must have as many elements as &
                &values", stat, errmsg)) return
      status = spgpuMatrixCreateCoo(handle%address(), created, values%code, rows, cols, &
                                    values%length, columns%code, lines%address, columns%address, &
                                    values%address, given_or(1, base), to_c(options))
    end if
    if (fails(status, stat, errmsg)) return
    call adopt(a, created, destroy_matrix)
    a%inputs = values%length
  end subroutine

  ! value_type is spgpu_values_double by default.
  subroutine spgpu_matrix_read(handle, a, path, value_type, options, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(inout) :: a
    character(*), intent(in) :: path
    integer, intent(in), optional :: value_type
    character(*), intent(in), optional :: options
    include "status.inc"
    type(c_ptr) :: created
    if (fails(spgpuMatrixRead(handle%address(), created, &
                              given_or(spgpu_values_double, value_type), to_c(path), &
                              to_c(options)), stat, errmsg)) return
    call take_matrix(a, created, stat, errmsg)
  end subroutine

  ! For a new matrix whose inputs are its entries.
  subroutine take_matrix(a, created, stat, errmsg)
    type(spgpu_matrix), intent(inout) :: a
    type(c_ptr), intent(in) :: created
    include "status.inc"
    call adopt(a, created, destroy_matrix)
    call conclude(spgpuMatrixGetSize(created, nnz=a%inputs), stat, errmsg)
  end subroutine

  ! Gives the rows, columns and entries, unless the matrix is gone or holds another kind of value.
  logical function is_unfit(name, a, values, sizes, stat, errmsg)
    character(*), intent(in) :: name
    type(spgpu_matrix), intent(in) :: a
    integer, intent(in) :: values
    integer(c_int64_t), intent(out) :: sizes(3)
    include "status.inc"
    integer(c_int) :: held
    is_unfit = .true.
    if (lacks(lives(a), name//": a has not been created", stat, errmsg)) return
    if (fails(spgpuMatrixGetType(a%address(), held), stat, errmsg)) return
    if (lacks(held == values, name//": a holds another kind of value", stat, errmsg)) return
    is_unfit = fails(spgpuMatrixGetSize(a%address(), sizes(1), sizes(2), sizes(3)), stat, errmsg)
  end function

  subroutine set_matrix_values(handle, a, values, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: a
    type(run), intent(in) :: values
    include "status.inc"
    character(*), parameter :: name = "spgpu_matrix_set_values"
    integer(c_int64_t) :: sizes(3)
    if (is_unfit(name, a, values%code, sizes, stat, errmsg)) return
    if (lacks(values%length == a%inputs, name//": values must have as many elements as at the &
              &creation of a", stat, errmsg)) return
    call conclude(spgpuMatrixSetValues(handle%address(), a%address(), values%address), stat, errmsg)
  end subroutine

  subroutine export_matrix(handle, a, offsets, columns, values, base, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: a
    type(run), intent(in) :: offsets, columns, values
    integer, intent(in), optional :: base
    include "status.inc"
    call conclude(spgpuMatrixExportCsr(handle%address(), a%address(), offsets%code, &
                                       offsets%address, columns%code, columns%address, &
                                       values%address, given_or(1, base)), stat, errmsg)
  end subroutine

  subroutine export_diagonal(handle, a, diagonal, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: a
    type(run), intent(in) :: diagonal
    include "status.inc"
    character(*), parameter :: name = "spgpu_matrix_export_diagonal"
    integer(c_int64_t) :: sizes(3)
    if (is_unfit(name, a, diagonal%code, sizes, stat, errmsg)) return
    if (lacks(diagonal%length == minval(sizes(1:2)), &
              name//": diagonal must have min(rows, cols) elements", stat, errmsg)) return
    call conclude(spgpuMatrixExportDiagonal(handle%address(), a%address(), diagonal%address), &
                  stat, errmsg)
  end subroutine

  ! A row for each node or, with layout=spgpu_row_major, a column.
  subroutine spgpu_matrix_set_coordinates(handle, a, coordinates, layout, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: a
    real(c_double), intent(in), contiguous, target :: coordinates(:, :)
    integer, intent(in), optional :: layout
    include "status.inc"
    integer(c_int64_t) :: extents(2)
    type(c_ptr) :: first
    extents = shape(coordinates, c_int64_t)
    if (given_or(spgpu_col_major, layout) == spgpu_row_major) extents = extents([2, 1])
    first = c_null_ptr
    if (size(coordinates) > 0) first = c_loc(coordinates)
    call conclude(spgpuMatrixSetCoordinates(handle%address(), a%address(), &
                                            given_or(spgpu_col_major, layout), extents(1), &
                                            extents(2), first, size(coordinates, 1, c_int64_t)), &
                  stat, errmsg)
  end subroutine

  ! The rows count from 1.
  subroutine spgpu_matrix_set_constraint_rows(handle, a, rows, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: a
    integer(c_int), intent(in), contiguous, target :: rows(:)
    include "status.inc"
    type(c_ptr) :: first
    first = c_null_ptr
    if (size(rows) > 0) first = c_loc(rows)
    call conclude(spgpuMatrixSetConstraintRows(handle%address(), a%address(), &
                                               size(rows, 1, c_int64_t), first, 1), stat, errmsg)
  end subroutine

  ! By default for a product with one column and no transpose.
  subroutine spgpu_matrix_prepare(handle, a, op, layout, count, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: a
    integer, intent(in), optional :: op, layout, count
    include "status.inc"
    call conclude(spgpuMatrixPrepare(handle%address(), a%address(), given_or(spgpu_op_n, op), &
                                     given_or(spgpu_col_major, layout), int(given_or(1, count), &
                                                                            c_int64_t)), stat, &
                  errmsg)
  end subroutine

  subroutine spgpu_matrix_get_size(a, rows, cols, nnz, stat, errmsg)
    type(spgpu_matrix), intent(in) :: a
    integer, intent(out), optional :: rows, cols
    integer(c_int64_t), intent(out), optional :: nnz
    include "status.inc"
    integer(c_int64_t) :: extents(2)
    if (fails(spgpuMatrixGetSize(a%address(), extents(1), extents(2), nnz), stat, errmsg)) return
    if (present(rows)) rows = int(extents(1))
    if (present(cols)) cols = int(extents(2))
  end subroutine

  subroutine spgpu_matrix_get_type(a, value_type, stat, errmsg)
    type(spgpu_matrix), intent(in) :: a
    integer, intent(out) :: value_type
    include "status.inc"
    call conclude(spgpuMatrixGetType(a%address(), value_type), stat, errmsg)
  end subroutine

  subroutine spgpu_matrix_get_format(a, name, reason, stat, errmsg)
    type(spgpu_matrix), intent(in) :: a
    character(:), allocatable, intent(out), optional :: name, reason
    include "status.inc"
    type(c_ptr) :: c_name, c_reason
    if (fails(spgpuMatrixGetFormat(a%address(), c_name, c_reason), stat, errmsg)) return
    if (present(name)) call from_c(c_name, name)
    if (present(reason)) call from_c(c_reason, reason)
  end subroutine

  subroutine spgpu_matrix_get_bytes(a, matrix, transpose, update, stat, errmsg)
    type(spgpu_matrix), intent(in) :: a
    integer(c_int64_t), intent(out), optional :: matrix, transpose, update
    include "status.inc"
    call conclude(spgpuMatrixGetBytes(a%address(), matrix, transpose, update), stat, errmsg)
  end subroutine
end module spgpu_matrices
