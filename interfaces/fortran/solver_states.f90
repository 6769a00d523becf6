! What solvers and eigensolvers have in common: their callbacks, and the calls that differ only in
! the C function.
module spgpu_solver_states
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_constants
  use spgpu_errors
  use spgpu_objects
  use spgpu_preconditioners
  implicit none
  private
  public :: spgpu_solve_result, spgpu_monitor, callback, c_functions, solver_state, any_solver
  public :: share_solver, keep, state_of, set_operator_of, set_object_of, set_monitor_of
  public :: describe, get_result, has_iterate, spgpu_batch_result

  ! Of one column or pair. The residuals are the true ones.
  type :: spgpu_solve_result
    integer :: stop = 0
    integer :: iterations = 0
    real(c_double) :: residual = 0, relative_residual = 0
  end type

  type, bind(c) :: spgpu_batch_result
    integer(c_int) :: stop = 0
    real(c_double) :: relative_residual = 0, error_estimate = 0
  end type

  ! Extend it to hear of every iteration.
  type, abstract :: spgpu_monitor
  contains
    procedure(hear), deferred :: hear
  end type

  abstract interface
    ! done is false on entry. Setting it ends the solve.
    subroutine hear(self, column, iteration, residual, relative_residual, done)
      import
      class(spgpu_monitor), intent(inout) :: self
      integer, intent(in) :: column, iteration
      real(c_double), intent(in) :: residual, relative_residual
      logical, intent(inout) :: done
    end subroutine
  end interface

  ! C's void pointer cannot carry a dynamic type, so it points to one of these.
  type :: callback
    class(*), pointer :: object => null()
    integer :: rows = 0
  end type

  type :: c_functions
    procedure(spgpuSolverDestroy), pointer, nopass :: destroy
    procedure(spgpuSolverSetPreconditioner), pointer, nopass :: set_preconditioner
    procedure(spgpuSolverUsePreconditioner), pointer, nopass :: use_preconditioner
    procedure(spgpuSolverSetMonitor), pointer, nopass :: set_monitor
    procedure(spgpuSolverDescribe), pointer, nopass :: describe
    procedure(spgpuSolverGetResult), pointer, nopass :: get_result
  end type

  type :: solver_state
    type(c_functions) :: c
    type(c_ptr) :: solver = c_null_ptr
    integer :: values = 0, rows = 0, unknowns = 0
    integer :: rows_of_x = 0  ! These two are of the last solve.
    integer(c_int64_t) :: columns = 0
    type(callback) :: matrix, mass, preconditioner
    class(spgpu_monitor), pointer :: monitor => null()
  end type

  type, extends(shared_object) :: any_solver
    private
    type(c_ptr) :: state = c_null_ptr
  end type

contains

  logical function has_iterate(stat)
    integer, intent(in), optional :: stat
    has_iterate = any(given_or(0, stat) == [0, spgpu_status_not_converged, spgpu_status_breakdown])
  end function

  ! In all that follows, `name` is the call and its argument, as in "spgpu_solve: s".

  subroutine share_solver(variable, other)
    class(any_solver), intent(inout) :: variable
    class(any_solver), intent(in) :: other
    call share(variable, other)
    variable%state = other%state
  end subroutine

  ! One that is in the middle of a solve refuses, and is then left alone.
  subroutine destroy(pointer) bind(c, name="")
    type(c_ptr), value :: pointer
    type(solver_state), pointer :: state
    call c_f_pointer(pointer, state)
    if (state%c%destroy(state%solver) == 0) deallocate (state)
  end subroutine

  ! The variable takes the state over, unless the creation has failed with that status.
  subroutine keep(variable, state, status, stat, errmsg)
    class(any_solver), intent(inout) :: variable
    type(solver_state), pointer, intent(inout) :: state
    integer(c_int), intent(in) :: status
    include "status.inc"
    if (fails(status, stat, errmsg)) then
      deallocate (state)
    else
      call adopt(variable, state%solver, destroy, owner=c_loc(state))
      variable%state = c_loc(state)
    end if
  end subroutine

  ! Null, once that has been reported, if the solver is gone.
  function state_of(name, variable, stat, errmsg) result(state)
    character(*), intent(in) :: name
    class(any_solver), intent(in) :: variable
    include "status.inc"
    type(solver_state), pointer :: state
    state => null()
    if (lacks(lives(variable), name//" has not been created", stat, errmsg)) return
    call c_f_pointer(variable%state, state)
  end function

  subroutine set_operator_of(name, variable, values, apply, object, stat, errmsg)
    character(*), intent(in) :: name
    class(any_solver), intent(in) :: variable
    integer, intent(in) :: values
    type(c_funptr), value :: apply
    class(*), target :: object
    include "status.inc"
    type(solver_state), pointer :: state
    state => state_of(name, variable, stat, errmsg)
    if (.not. associated(state)) return
    if (lacks(state%values == values, name//" is for another kind of value", stat, errmsg)) return
    if (fails(state%c%set_preconditioner(state%solver, apply, c_loc(state%preconditioner)), &
              stat, errmsg)) return
    state%preconditioner%object => object
    state%preconditioner%rows = state%unknowns
  end subroutine

  ! Without m, it brings back the preconditioner in the options.
  subroutine set_object_of(name, variable, m, stat, errmsg)
    character(*), intent(in) :: name
    class(any_solver), intent(in) :: variable
    type(spgpu_preconditioner), intent(in), optional :: m
    include "status.inc"
    type(solver_state), pointer :: state
    type(c_ptr) :: address
    state => state_of(name, variable, stat, errmsg)
    if (.not. associated(state)) return
    address = c_null_ptr
    if (present(m)) then
      if (lacks(m%exists(), call_of(name)//"m has not been created", stat, errmsg)) return
      address = m%address()
    end if
    call conclude(state%c%use_preconditioner(state%solver, address), stat, errmsg)
  end subroutine

  recursive integer(c_int) function tell(data, column, iteration, residual, relative) &
    bind(c, name="")
    type(c_ptr), value :: data
    integer(c_int64_t), value :: column, iteration
    real(c_double), value :: residual, relative
    type(solver_state), pointer :: state
    logical :: done
    call c_f_pointer(data, state)
    done = .false.
    call state%monitor%hear(int(column) + 1, int(iteration), residual, relative, done)
    tell = merge(1, 0, done)
  end function

  subroutine set_monitor_of(name, variable, monitor, stat, errmsg)
    character(*), intent(in) :: name
    class(any_solver), intent(in) :: variable
    class(spgpu_monitor), target, optional :: monitor
    include "status.inc"
    type(solver_state), pointer :: state
    type(c_funptr) :: listener
    state => state_of(name, variable, stat, errmsg)
    if (.not. associated(state)) return
    listener = merge(c_funloc(tell), c_null_funptr, present(monitor))
    if (fails(state%c%set_monitor(state%solver, listener, c_loc(state)), stat, errmsg)) return
    if (present(monitor)) state%monitor => monitor
  end subroutine

  subroutine describe(name, variable, facts, stat, errmsg)
    character(*), intent(in) :: name
    class(any_solver), intent(in) :: variable
    character(:), allocatable, intent(out) :: facts
    include "status.inc"
    type(solver_state), pointer :: state
    type(c_ptr) :: lines
    state => state_of(name, variable, stat, errmsg)
    if (.not. associated(state)) return
    if (fails(state%c%describe(state%solver, lines), stat, errmsg)) return
    call from_c(lines, facts)
  end subroutine

  ! `noun` is what the index counts.
  subroutine get_result(name, variable, result, noun, which, stat, errmsg)
    character(*), intent(in) :: name, noun
    class(any_solver), intent(in) :: variable
    type(spgpu_solve_result), intent(out) :: result
    integer, intent(in) :: which
    include "status.inc"
    type(solver_state), pointer :: state
    integer(c_int64_t) :: iterations
    state => state_of(name, variable, stat, errmsg)
    if (.not. associated(state)) return
    if (lacks(which >= 1 .and. which <= state%columns, &
              call_of(name)//"the last solve had no such "//noun, stat, errmsg)) return
    if (fails(state%c%get_result(state%solver, which - 1_c_int64_t, result%stop, iterations, &
                                 result%residual, result%relative_residual), stat, errmsg)) return
    result%iterations = int(iterations)
  end subroutine

  ! Without the letter of its argument.
  pure function call_of(name)
    character(*), intent(in) :: name
    character(len(name) - 1) :: call_of
    call_of = name
  end function
end module spgpu_solver_states
