! Eigensolvers, and the calls on them that are the same for all kinds of value.
module spgpu_eigensolvers
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_errors
  use spgpu_handles
  use spgpu_matrices
  use spgpu_objects
  use spgpu_preconditioners
  use spgpu_solvers, only: callback, solver_state, spgpu_monitor, spgpu_solve_result, tell
  implicit none
  private
  public :: spgpu_eigensolver, spgpu_eigensolver_create, spgpu_eigensolver_set_preconditioner
  public :: spgpu_eigensolver_set_monitor, spgpu_eigensolver_get_result, spgpu_eigensolver_describe
  public :: state_of, create_matrix_free, set_preconditioner

  type, extends(shared_object) :: spgpu_eigensolver
    private
    type(c_ptr) :: state = c_null_ptr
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
    call share(self, other)
    self%state = other%state
  end subroutine

  ! Null, once that has been reported, if the eigensolver is gone.
  function state_of(name, e, stat, errmsg) result(state)
    character(*), intent(in) :: name
    type(spgpu_eigensolver), intent(in) :: e
    include "status.inc"
    type(solver_state), pointer :: state
    state => null()
    if (lacks(lives(e), name//": e has not been created", stat, errmsg)) return
    call c_f_pointer(e%state, state)
  end function

  ! One that is in the middle of a solve refuses, and is then left alone.
  subroutine destroy_eigensolver(pointer) bind(c, name="")
    type(c_ptr), value :: pointer
    type(solver_state), pointer :: state
    call c_f_pointer(pointer, state)
    if (spgpuEigensolverDestroy(state%solver) == 0) deallocate (state)
  end subroutine

  subroutine keep(e, state, status, stat, errmsg)
    type(spgpu_eigensolver), intent(inout) :: e
    type(solver_state), pointer, intent(inout) :: state
    integer(c_int), intent(in) :: status
    include "status.inc"
    if (fails(status, stat, errmsg)) then
      deallocate (state)
    else
      call adopt(e, state%solver, destroy_eigensolver, owner=c_loc(state))
      e%state = c_loc(state)
    end if
  end subroutine

  subroutine create_for_matrices(handle, e, a, options, b, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_eigensolver), intent(inout) :: e
    type(spgpu_matrix), intent(in) :: a
    character(*), intent(in), optional :: options
    type(spgpu_matrix), intent(in), optional :: b
    include "status.inc"
    type(solver_state), pointer :: state
    type(c_ptr) :: mass
    integer(c_int) :: status
    mass = c_null_ptr
    if (present(b)) then
      if (lacks(b%exists(), "spgpu_eigensolver_create: b has not been created", stat, errmsg)) return
      mass = b%address()
    end if
    allocate (state)
    status = spgpuEigensolverCreate(handle%address(), state%solver, a%address(), mass, &
                                    to_c(options))
    if (status == 0) call spgpu_matrix_get_size(a, rows=state%rows)
    if (status == 0) call spgpu_matrix_get_type(a, state%values)
    call keep(e, state, status, stat, errmsg)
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
    allocate (state)
    state%values = values
    state%rows = a%rows
    state%matrix = a
    state%mass = b
    status = spgpuEigensolverCreateMatrixFree(handle%address(), state%solver, values, &
                                              int(a%rows, c_int64_t), apply, c_loc(state%matrix), &
                                              merge(apply, c_null_funptr, associated(b%object)), &
                                              c_loc(state%mass), to_c(options))
    call keep(e, state, status, stat, errmsg)
  end subroutine

  subroutine set_preconditioner(e, values, apply, object, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    integer, intent(in) :: values
    type(c_funptr), value :: apply
    class(*), target :: object
    include "status.inc"
    character(*), parameter :: name = "spgpu_eigensolver_set_preconditioner"
    type(solver_state), pointer :: state
    state => state_of(name, e, stat, errmsg)
    if (.not. associated(state)) return
    if (lacks(state%values == values, name//": e is for another kind of value", stat, errmsg)) return
    if (fails(spgpuEigensolverSetPreconditioner(state%solver, apply, c_loc(state%preconditioner)), &
              stat, errmsg)) return
    state%preconditioner%object => object
    state%preconditioner%rows = state%rows
  end subroutine

  subroutine use_preconditioner(e, m, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    type(spgpu_preconditioner), intent(in) :: m
    include "status.inc"
    if (lacks(m%exists(), "spgpu_eigensolver_set_preconditioner: m has not been created", &
              stat, errmsg)) return
    call conclude(spgpuEigensolverUsePreconditioner(e%address(), m%address()), stat, errmsg)
  end subroutine

  ! Brings back the one in the options.
  subroutine remove_preconditioner(e, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    include "status.inc"
    call conclude(spgpuEigensolverUsePreconditioner(e%address(), c_null_ptr), stat, errmsg)
  end subroutine

  ! The monitor must have the target attribute, and outlive its use. Without one, it is removed.
  subroutine spgpu_eigensolver_set_monitor(e, monitor, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    class(spgpu_monitor), target, optional :: monitor
    include "status.inc"
    type(solver_state), pointer :: state
    state => state_of("spgpu_eigensolver_set_monitor", e, stat, errmsg)
    if (.not. associated(state)) return
    if (fails(spgpuEigensolverSetMonitor(state%solver, &
                                         merge(c_funloc(tell), c_null_funptr, present(monitor)), &
                                         c_loc(state)), stat, errmsg)) return
    if (present(monitor)) state%monitor => monitor
  end subroutine

  ! As spgpu_preconditioner_describe.
  subroutine spgpu_eigensolver_describe(e, facts, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    character(:), allocatable, intent(out) :: facts
    include "status.inc"
    type(c_ptr) :: lines
    if (fails(spgpuEigensolverDescribe(e%address(), lines), stat, errmsg)) return
    call from_c(lines, facts)
  end subroutine

  ! Of the last solve, and by default of its first pair.
  subroutine spgpu_eigensolver_get_result(e, result, pair, stat, errmsg)
    type(spgpu_eigensolver), intent(in) :: e
    type(spgpu_solve_result), intent(out) :: result
    integer, intent(in), optional :: pair
    include "status.inc"
    character(*), parameter :: name = "spgpu_eigensolver_get_result"
    type(solver_state), pointer :: state
    integer(c_int64_t) :: iterations
    state => state_of(name, e, stat, errmsg)
    if (.not. associated(state)) return
    if (lacks(given_or(1, pair) >= 1 .and. given_or(1, pair) <= state%columns, &
              name//": the last solve had no such pair", stat, errmsg)) return
    if (fails(spgpuEigensolverGetResult(state%solver, given_or(1, pair) - 1_c_int64_t, &
                                        result%stop, iterations, result%residual, &
                                        result%relative_residual), stat, errmsg)) return
    result%iterations = int(iterations)
  end subroutine
end module spgpu_eigensolvers
