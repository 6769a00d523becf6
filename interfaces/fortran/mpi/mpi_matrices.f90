! Distributed matrices, and the calls on them that are the same for all kinds of value. A
! communicator is the integer of `use mpi`, or the mpi_val of mpi_f08's type.
module spgpu_mpi_matrices
  use, intrinsic :: iso_c_binding
  use spgpu_c_mpi_calls
  use spgpu_errors
  use spgpu_handles
  use spgpu_objects
  use spgpu_preconditioners, only: spgpu_preconditioner, adopt_preconditioner
  use spgpu_runs, only: run
  use spgpu_solvers, only: spgpu_solver, adopt_solver
  implicit none
  private
  public :: spgpu_mpi_matrix, spgpu_mpi_choose_device, spgpu_mpi_solver_create
  public :: spgpu_mpi_matrix_get_size, spgpu_mpi_matrix_get_range, spgpu_mpi_matrix_get_format
  public :: spgpu_mpi_matrix_get_halo, spgpu_mpi_preconditioner_create
  public :: create_distributed, set_distributed_values, extents_of, kind_of_values

  type, extends(shared_object) :: spgpu_mpi_matrix
    private
    integer :: values = 0, extents(2) = 0
    integer(c_int64_t) :: inputs = 0
  contains
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

contains

  impure elemental subroutine assign(self, other)
    class(spgpu_mpi_matrix), intent(inout) :: self
    type(spgpu_mpi_matrix), intent(in) :: other
    call share(self, other)
    self%values = other%values
    self%extents = other%extents
    self%inputs = other%inputs
  end subroutine

  subroutine destroy_matrix(a) bind(c, name="")
    type(c_ptr), value :: a
    integer(c_int) :: ignored
    ignored = spgpuMpiMatrixDestroy(a)
  end subroutine

  subroutine spgpu_mpi_choose_device(comm, device, stat, errmsg)
    integer, intent(in) :: comm
    integer, intent(out) :: device
    include "status.inc"
    call conclude(spgpuMpiChooseDevice(comm, device), stat, errmsg)
  end subroutine

  subroutine create_distributed(handle, a, comm, extents, offsets, columns, values, options, base, &
                                stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_mpi_matrix), intent(inout) :: a
    integer, intent(in) :: comm, extents(2)
    type(run), intent(in) :: offsets, columns, values
    character(*), intent(in), optional :: options
    integer, intent(in), optional :: base
    include "status.inc"
    type(c_ptr) :: created
    integer(c_int64_t) :: rows, cols
    integer(c_int) :: status
    rows = extents(1)
    cols = extents(2)
    call insist(handle%address(), offsets%length == rows + 1 .and. columns%length == values%length, &
                "offsets must have rows + 1 elements, and columns as many as values")
    status = spgpuMpiMatrixCreateCsr(handle%address(), created, comm, values%code, rows, cols, &
                                     values%length, offsets%code, offsets%address, &
                                     columns%address, values%address, given_or(1, base), &
                                     to_c(options))
    if (fails(status, stat, errmsg)) return
    call adopt(a, created, destroy_matrix)
    a%values = values%code
    a%extents = extents
    a%inputs = values%length
  end subroutine

  subroutine set_distributed_values(handle, a, values, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_mpi_matrix), intent(in) :: a
    type(run), intent(in) :: values
    include "status.inc"
    call insist(handle%address(), values%code == a%values .and. values%length == a%inputs, &
                "values must be of the same kind and number as at the creation of a")
    call conclude(spgpuMpiMatrixSetValues(handle%address(), a%address(), values%address), stat, &
                  errmsg)
  end subroutine

  pure integer function kind_of_values(a)
    type(spgpu_mpi_matrix), intent(in) :: a
    kind_of_values = a%values
  end function

  ! This rank's rows and columns.
  pure function extents_of(a) result(extents)
    type(spgpu_mpi_matrix), intent(in) :: a
    integer(c_int64_t) :: extents(2)
    extents = a%extents
  end function

  subroutine spgpu_mpi_matrix_get_size(a, rows, cols, nnz, stat, errmsg)
    type(spgpu_mpi_matrix), intent(in) :: a
    integer(c_int64_t), intent(out), optional :: rows, cols, nnz
    include "status.inc"
    call conclude(spgpuMpiMatrixGetSize(a%address(), rows, cols, nnz), stat, errmsg)
  end subroutine

  ! first_row and first_col count from 1.
  subroutine spgpu_mpi_matrix_get_range(a, first_row, rows, first_col, cols, stat, errmsg)
    type(spgpu_mpi_matrix), intent(in) :: a
    integer(c_int64_t), intent(out), optional :: first_row, rows, first_col, cols
    include "status.inc"
    if (fails(spgpuMpiMatrixGetRange(a%address(), first_row, rows, first_col, cols), stat, &
              errmsg)) return
    if (present(first_row)) first_row = first_row + 1
    if (present(first_col)) first_col = first_col + 1
  end subroutine

  subroutine spgpu_mpi_matrix_get_format(a, name, reason, stat, errmsg)
    type(spgpu_mpi_matrix), intent(in) :: a
    character(:), allocatable, intent(out), optional :: name, reason
    include "status.inc"
    type(c_ptr) :: c_name, c_reason
    if (fails(spgpuMpiMatrixGetFormat(a%address(), c_name, c_reason), stat, errmsg)) return
    if (present(name)) call from_c(c_name, name)
    if (present(reason)) call from_c(c_reason, reason)
  end subroutine

  subroutine spgpu_mpi_matrix_get_halo(a, messages, values, is_staged, stat, errmsg)
    type(spgpu_mpi_matrix), intent(in) :: a
    integer(c_int64_t), intent(out), optional :: messages, values
    logical, intent(out), optional :: is_staged
    include "status.inc"
    integer(c_int) :: flag
    if (fails(spgpuMpiMatrixGetHalo(a%address(), messages, values, flag), stat, errmsg)) return
    if (present(is_staged)) is_staged = flag /= 0
  end subroutine

  subroutine spgpu_mpi_solver_create(handle, s, a, options, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_solver), intent(inout) :: s
    type(spgpu_mpi_matrix), intent(in) :: a
    character(*), intent(in), optional :: options
    include "status.inc"
    type(c_ptr) :: created
    if (fails(spgpuMpiSolverCreate(handle%address(), created, a%address(), to_c(options)), stat, &
              errmsg)) return
    call adopt_solver(s, created, a%values, a%extents(1), a%extents(2))
  end subroutine

  subroutine spgpu_mpi_preconditioner_create(handle, m, a, options, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_preconditioner), intent(inout) :: m
    type(spgpu_mpi_matrix), intent(in) :: a
    character(*), intent(in) :: options
    include "status.inc"
    type(c_ptr) :: created
    if (fails(spgpuMpiPreconditionerCreate(handle%address(), created, a%address(), &
                                           to_c(options)), stat, errmsg)) return
    call adopt_preconditioner(m, created, a%extents(1))
  end subroutine
end module spgpu_mpi_matrices
