! Matrices, and the calls on them that are the same for all kinds of value.
module spgpu_matrices
  use, intrinsic :: iso_c_binding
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

  type, extends(shared_object) :: spgpu_matrix
    private
    integer(c_int64_t) :: inputs = 0  ! The values that it was made from, duplicates included.
  contains
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

  interface
    integer(c_int) function c_create_csr(handle, a, type, rows, cols, nnz, offset_type, offsets, &
                                         index_type, columns, values, base, options) &
      bind(c, name="spgpuMatrixCreateCsr")
      import
      type(c_ptr), value :: handle, offsets, columns, values
      type(c_ptr), intent(out) :: a
      integer(c_int), value :: type, offset_type, index_type, base
      integer(c_int64_t), value :: rows, cols, nnz
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function c_create_coo(handle, a, type, rows, cols, nnz, index_type, &
                                         row_indices, columns, values, base, options) &
      bind(c, name="spgpuMatrixCreateCoo")
      import
      type(c_ptr), value :: handle, row_indices, columns, values
      type(c_ptr), intent(out) :: a
      integer(c_int), value :: type, index_type, base
      integer(c_int64_t), value :: rows, cols, nnz
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function c_read(handle, a, type, path, options) bind(c, name="spgpuMatrixRead")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: a
      integer(c_int), value :: type
      character(kind=c_char), intent(in) :: path(*), options(*)
    end function

    integer(c_int) function c_destroy(a) bind(c, name="spgpuMatrixDestroy")
      import
      type(c_ptr), value :: a
    end function

    integer(c_int) function c_set_values(handle, a, values) bind(c, name="spgpuMatrixSetValues")
      import
      type(c_ptr), value :: handle, a, values
    end function

    integer(c_int) function c_prepare(handle, a, op, layout, count) &
      bind(c, name="spgpuMatrixPrepare")
      import
      type(c_ptr), value :: handle, a
      integer(c_int), value :: op, layout
      integer(c_int64_t), value :: count
    end function

    integer(c_int) function c_get_size(a, rows, cols, nnz) bind(c, name="spgpuMatrixGetSize")
      import
      type(c_ptr), value :: a
      integer(c_int64_t), intent(out), optional :: rows, cols, nnz
    end function

    integer(c_int) function c_get_type(a, type) bind(c, name="spgpuMatrixGetType")
      import
      type(c_ptr), value :: a
      integer(c_int), intent(out) :: type
    end function

    integer(c_int) function c_get_format(a, name, reason) bind(c, name="spgpuMatrixGetFormat")
      import
      type(c_ptr), value :: a
      type(c_ptr), intent(out) :: name, reason
    end function

    integer(c_int) function c_get_bytes(a, matrix, transpose, update) &
      bind(c, name="spgpuMatrixGetBytes")
      import
      type(c_ptr), value :: a
      integer(c_int64_t), intent(out), optional :: matrix, transpose, update
    end function

    integer(c_int) function c_export_csr(handle, a, offset_type, offsets, index_type, columns, &
                                         values, base) bind(c, name="spgpuMatrixExportCsr")
      import
      type(c_ptr), value :: handle, a, offsets, columns, values
      integer(c_int), value :: offset_type, index_type, base
    end function

    integer(c_int) function c_export_diagonal(handle, a, diagonal) &
      bind(c, name="spgpuMatrixExportDiagonal")
      import
      type(c_ptr), value :: handle, a, diagonal
    end function
  end interface

contains

  impure elemental subroutine assign(self, other)
    class(spgpu_matrix), intent(inout) :: self
    type(spgpu_matrix), intent(in) :: other
    call share(self, other)
    self%inputs = other%inputs
  end subroutine

  subroutine destroy_matrix(a) bind(c, name="")
    type(c_ptr), value :: a
    integer(c_int) :: ignored
    ignored = c_destroy(a)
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
      status = c_create_csr(handle%address(), created, values%code, rows, cols, values%length, &
                            lines%code, lines%address, columns%code, columns%address, &
                            values%address, given_or(1, base), to_c(options))
    else
      if (lacks(lines%length == values%length .and. columns%length == values%length, &
                "spgpu_matrix_create_coo: row_indices and columns must have as many elements as &
                &values", stat, errmsg)) return
      status = c_create_coo(handle%address(), created, values%code, rows, cols, values%length, &
                            columns%code, lines%address, columns%address, values%address, &
                            given_or(1, base), to_c(options))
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
    if (fails(c_read(handle%address(), created, given_or(spgpu_values_double, value_type), &
                     to_c(path), to_c(options)), stat, errmsg)) return
    call adopt(a, created, destroy_matrix)
    call conclude(c_get_size(created, nnz=a%inputs), stat, errmsg)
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
    if (fails(c_get_type(a%address(), held), stat, errmsg)) return
    if (lacks(held == values, name//": a holds another kind of value", stat, errmsg)) return
    is_unfit = fails(c_get_size(a%address(), sizes(1), sizes(2), sizes(3)), stat, errmsg)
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
    call conclude(c_set_values(handle%address(), a%address(), values%address), stat, errmsg)
  end subroutine

  subroutine export_matrix(handle, a, offsets, columns, values, base, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: a
    type(run), intent(in) :: offsets, columns, values
    integer, intent(in), optional :: base
    include "status.inc"
    call conclude(c_export_csr(handle%address(), a%address(), offsets%code, offsets%address, &
                               columns%code, columns%address, values%address, given_or(1, base)), &
                  stat, errmsg)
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
    call conclude(c_export_diagonal(handle%address(), a%address(), diagonal%address), stat, errmsg)
  end subroutine

  ! By default for a product with one column and no transpose.
  subroutine spgpu_matrix_prepare(handle, a, op, layout, count, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: a
    integer, intent(in), optional :: op, layout, count
    include "status.inc"
    call conclude(c_prepare(handle%address(), a%address(), given_or(spgpu_op_n, op), &
                            given_or(spgpu_col_major, layout), &
                            int(given_or(1, count), c_int64_t)), stat, errmsg)
  end subroutine

  subroutine spgpu_matrix_get_size(a, rows, cols, nnz, stat, errmsg)
    type(spgpu_matrix), intent(in) :: a
    integer, intent(out), optional :: rows, cols
    integer(c_int64_t), intent(out), optional :: nnz
    include "status.inc"
    integer(c_int64_t) :: extents(2)
    if (fails(c_get_size(a%address(), extents(1), extents(2), nnz), stat, errmsg)) return
    if (present(rows)) rows = int(extents(1))
    if (present(cols)) cols = int(extents(2))
  end subroutine

  subroutine spgpu_matrix_get_type(a, value_type, stat, errmsg)
    type(spgpu_matrix), intent(in) :: a
    integer, intent(out) :: value_type
    include "status.inc"
    call conclude(c_get_type(a%address(), value_type), stat, errmsg)
  end subroutine

  subroutine spgpu_matrix_get_format(a, name, reason, stat, errmsg)
    type(spgpu_matrix), intent(in) :: a
    character(:), allocatable, intent(out), optional :: name, reason
    include "status.inc"
    type(c_ptr) :: c_name, c_reason
    if (fails(c_get_format(a%address(), c_name, c_reason), stat, errmsg)) return
    if (present(name)) call from_c(c_name, name)
    if (present(reason)) call from_c(c_reason, reason)
  end subroutine

  subroutine spgpu_matrix_get_bytes(a, matrix, transpose, update, stat, errmsg)
    type(spgpu_matrix), intent(in) :: a
    integer(c_int64_t), intent(out), optional :: matrix, transpose, update
    include "status.inc"
    call conclude(c_get_bytes(a%address(), matrix, transpose, update), stat, errmsg)
  end subroutine
end module spgpu_matrices
