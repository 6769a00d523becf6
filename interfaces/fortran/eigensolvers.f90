! Eigensolvers, and the calls on them that are the same for all kinds of value.
module spgpu_eigensolvers
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_errors
  use spgpu_handles
  use spgpu_matrices
  use spgpu_preconditioners
  use spgpu_solver_states
  implicit none
  private
  public :: spgpu_eigensolver, spgpu_eigensolver_create, spgpu_eigensolver_set_preconditioner
  public :: spgpu_eigensolver_set_monitor, spgpu_eigensolver_get_result, spgpu_eigensolver_describe
  public :: create_matrix_free

  type, extends(any_solver) :: spgpu_eigensolver
  contains
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

  interface spgpu_eigensolver_create
    module procedure create_for_matrices
  end interface
  interface spgpu_eigensolver_set_preconditioner
    module procedure use_preconditioner, remove_preconditioner
  end interface

contains

  impure elemental subroutine assign(self, other)
    class(spgpu_eigensolver), intent(inout) :: self
    type(spgpu_eigensolver), intent(in) :: other
    call share_solver(self, other)
  end subroutine

  function new_state(values, rows) result(state)
    integer, intent(in) :: values, rows
    type(solver_state), pointer :: state
    allocate (state)
    state%c = c_functions(spgpuEigensolverDestroy, spgpuEigensolverSetPreconditioner, &
                          spgpuEigensolverUsePreconditioner, spgpuEigensolverSetMonitor, &
                          spgpuEigensolverDescribe, spgpuEigensolverGetResult)
    state%values = values
    state%rows = rows
    state%unknowns = rows
  end function

  subroutine create_for_matrices(handle, e, a, options, b, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_eigensolver), intent(inout) :: e
    type(spgpu_matrix), intent(in) :: a
    character(*), intent(in), optional :: options
    type(spgpu_matrix), intent(in), optional :: b
    include "status.inc"
    type(solver_state), pointer :: state
    type(c_ptr) :: mass, created
    integer :: values, rows
    mass = c_null_ptr
    if (present(b)) then
      if (lacks(b%exists(), "spgpu_eigensolver_create: b has not been created", stat, errmsg)) return
      mass = b%address()
    end if
    if (fails(spgpuEigensolverCreate(handle%address(), created, a%address(), mass, to_c(options)), &
              stat, errmsg)) return
    call spgpu_matrix_get_size(a, rows=rows)
    call spgpu_matrix_get_type(a, values)
    state => new_state(values, rows)
    state%solver = created
    call keep(e, state, 0_c_int)
  end subroutine

  ! The object of b is null for the identity.
  subroutine create_matrix_free(handle, e, values, apply, a, b, options, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_eigensolver), intent(inout) :: e
    integer, intent(in) :: values
    type(c_funptr), value :: apply
    type(callback), intent(in) :: a, b
    character(*), intent(in), optional :: options
    include "status.inc"
    type(solver_state), pointer :: state
    integer(c_int) :: status
    state => new_state(values, a%rows)
    state%matrix = a
    state%mass = b
    status = spgpuEigensolverCreateMatrixFree(handle%address(), state%solver, values, &
                                              int(a%rows, c_int64_t), apply, c_loc(state%matrix), &
                                              merge(apply, c_null_funptr, associated(b%object)), &
                                              c_loc(state%mass), to_c(options))
    call keep(e, state, status, stat, errmsg)
  end subroutine

  subroutine use_preconditioner(e, m, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    type(spgpu_preconditioner), intent(in) :: m
    include "status.inc"
    call set_object_of("spgpu_eigensolver_set_preconditioner: e", e, m, stat, errmsg)
  end subroutine

  ! Brings back the one in the options.
  subroutine remove_preconditioner(e, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    include "status.inc"
    call set_object_of("spgpu_eigensolver_set_preconditioner: e", e, stat=stat, errmsg=errmsg)
  end subroutine

  ! The monitor must have the target attribute, and outlive its use. Without one, it is removed.
  subroutine spgpu_eigensolver_set_monitor(e, monitor, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    class(spgpu_monitor), target, optional :: monitor
    include "status.inc"
    call set_monitor_of("spgpu_eigensolver_set_monitor: e", e, monitor, stat, errmsg)
  end subroutine

  ! As spgpu_preconditioner_describe.
  subroutine spgpu_eigensolver_describe(e, facts, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    character(:), allocatable, intent(out) :: facts
    include "status.inc"
    call describe("spgpu_eigensolver_describe: e", e, facts, stat, errmsg)
  end subroutine

  ! Of the last solve, and by default of its first pair.
  subroutine spgpu_eigensolver_get_result(e, result, pair, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    type(spgpu_solve_result), intent(out) :: result
    integer, intent(in), optional :: pair
    include "status.inc"
    call get_result("spgpu_eigensolver_get_result: e", e, result, "pair", given_or(1, pair), &
                    stat, errmsg)
  end subroutine
end module spgpu_eigensolvers
