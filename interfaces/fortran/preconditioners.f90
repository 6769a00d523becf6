! Preconditioners as objects, and the calls on them that are the same for all kinds of value.
module spgpu_preconditioners
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_errors
  use spgpu_handles
  use spgpu_matrices
  use spgpu_objects
  implicit none
  private
  public :: spgpu_preconditioner, spgpu_preconditioner_create, spgpu_preconditioner_refresh
  public :: spgpu_preconditioner_describe, adopt_preconditioner, rows_of

  type, extends(shared_object) :: spgpu_preconditioner
    private
    integer :: rows = 0
  contains
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

contains

  impure elemental subroutine assign(self, other)
    class(spgpu_preconditioner), intent(inout) :: self
    type(spgpu_preconditioner), intent(in) :: other
    call share(self, other)
    self%rows = other%rows
  end subroutine

  pure integer(c_int64_t) function rows_of(m)
    type(spgpu_preconditioner), intent(in) :: m
    rows_of = m%rows
  end function

  subroutine destroy_preconditioner(m) bind(c, name="")
    type(c_ptr), value :: m
    integer(c_int) :: ignored
    ignored = spgpuPreconditionerDestroy(m)
  end subroutine

  subroutine adopt_preconditioner(m, created, rows)
    type(spgpu_preconditioner), intent(inout) :: m
    type(c_ptr), intent(in) :: created
    integer, intent(in) :: rows
    call adopt(m, created, destroy_preconditioner)
    m%rows = rows
  end subroutine

  subroutine spgpu_preconditioner_create(handle, m, a, options, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_preconditioner), intent(inout) :: m
    type(spgpu_matrix), intent(in) :: a
    character(*), intent(in) :: options
    include "status.inc"
    type(c_ptr) :: created
    integer :: rows
    if (fails(spgpuPreconditionerCreate(handle%address(), created, a%address(), to_c(options)), &
              stat, errmsg)) return
    call spgpu_matrix_get_size(a, rows=rows)
    call adopt_preconditioner(m, created, rows)
  end subroutine

  subroutine spgpu_preconditioner_refresh(handle, m, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_preconditioner), intent(in) :: m
    include "status.inc"
    call conclude(spgpuPreconditionerRefresh(handle%address(), m%address()), stat, errmsg)
  end subroutine

  ! Lines of key=value, each of which ends with new_line("a").
  subroutine spgpu_preconditioner_describe(m, facts, stat, errmsg)
    type(spgpu_preconditioner), intent(in) :: m
    character(:), allocatable, intent(out) :: facts
    include "status.inc"
    type(c_ptr) :: lines
    if (fails(spgpuPreconditionerDescribe(m%address(), lines), stat, errmsg)) return
    call from_c(lines, facts)
  end subroutine
end module spgpu_preconditioners
