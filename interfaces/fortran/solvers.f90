! Solvers, and the calls on them that are the same for all kinds of value.
module spgpu_solvers
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_errors
  use spgpu_handles
  use spgpu_matrices
  use spgpu_preconditioners
  use spgpu_solver_states
  implicit none
  private
  public :: spgpu_solver, spgpu_solve_result, spgpu_monitor, spgpu_solver_create
  public :: spgpu_solver_set_monitor, spgpu_solver_get_result, spgpu_solver_set_preconditioner
  public :: spgpu_solver_set_tolerances, spgpu_solver_stop_string, spgpu_solver_refresh
  public :: spgpu_solver_describe
  public :: adopt_solver, create_matrix_free

  type, extends(any_solver) :: spgpu_solver
  contains
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

  interface spgpu_solver_create
    module procedure create_for_matrix
  end interface
  interface spgpu_solver_set_preconditioner
    module procedure use_preconditioner, remove_preconditioner
  end interface

contains

  impure elemental subroutine assign(self, other)
    class(spgpu_solver), intent(inout) :: self
    type(spgpu_solver), intent(in) :: other
    call share_solver(self, other)
  end subroutine

  function new_state(values, rows, unknowns) result(state)
    integer, intent(in) :: values, rows, unknowns
    type(solver_state), pointer :: state
    allocate (state)
    state%c = c_functions(spgpuSolverDestroy, spgpuSolverSetPreconditioner, &
                          spgpuSolverUsePreconditioner, spgpuSolverSetMonitor, &
                          spgpuSolverDescribe, spgpuSolverGetResult)
    state%values = values
    state%rows = rows
    state%unknowns = unknowns
  end function

  subroutine adopt_solver(s, solver, values, rows, unknowns)
    type(spgpu_solver), intent(inout) :: s
    type(c_ptr), intent(in) :: solver
    integer, intent(in) :: values, rows
    integer, intent(in), optional :: unknowns
    type(solver_state), pointer :: state
    state => new_state(values, rows, given_or(rows, unknowns))
    state%solver = solver
    call keep(s, state, 0_c_int)
  end subroutine

  subroutine create_for_matrix(handle, s, a, options, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_solver), intent(inout) :: s
    type(spgpu_matrix), intent(in) :: a
    character(*), intent(in), optional :: options
    include "status.inc"
    type(c_ptr) :: created
    integer :: values, rows, cols
    if (fails(spgpuSolverCreate(handle%address(), created, a%address(), to_c(options)), stat, &
              errmsg)) return
    call spgpu_matrix_get_size(a, rows=rows, cols=cols)
    call spgpu_matrix_get_type(a, values)
    call adopt_solver(s, created, values, rows, cols)
  end subroutine

  subroutine create_matrix_free(handle, s, values, rows, apply, object, options, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_solver), intent(inout) :: s
    integer, intent(in) :: values, rows
    type(c_funptr), value :: apply
    class(*), target :: object
    character(*), intent(in), optional :: options
    include "status.inc"
    type(solver_state), pointer :: state
    integer(c_int) :: status
    state => new_state(values, rows, rows)
    state%matrix%object => object
    state%matrix%rows = rows
    status = spgpuSolverCreateMatrixFree(handle%address(), state%solver, values, &
                                         int(rows, c_int64_t), apply, c_loc(state%matrix), &
                                         to_c(options))
    call keep(s, state, status, stat, errmsg)
  end subroutine

  subroutine use_preconditioner(s, m, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    type(spgpu_preconditioner), intent(in) :: m
    include "status.inc"
    call set_object_of("spgpu_solver_set_preconditioner: s", s, m, stat, errmsg)
  end subroutine

  ! Brings back the one in the options.
  subroutine remove_preconditioner(s, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    include "status.inc"
    call set_object_of("spgpu_solver_set_preconditioner: s", s, stat=stat, errmsg=errmsg)
  end subroutine

  ! The monitor must have the target attribute, and outlive its use. Without one, it is removed.
  subroutine spgpu_solver_set_monitor(s, monitor, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    class(spgpu_monitor), target, optional :: monitor
    include "status.inc"
    call set_monitor_of("spgpu_solver_set_monitor: s", s, monitor, stat, errmsg)
  end subroutine

  ! As spgpu_preconditioner_describe.
  subroutine spgpu_solver_describe(s, facts, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    character(:), allocatable, intent(out) :: facts
    include "status.inc"
    call describe("spgpu_solver_describe: s", s, facts, stat, errmsg)
  end subroutine

  ! Of the last solve, and by default of its first column.
  subroutine spgpu_solver_get_result(s, result, column, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    type(spgpu_solve_result), intent(out) :: result
    integer, intent(in), optional :: column
    include "status.inc"
    call get_result("spgpu_solver_get_result: s", s, result, "column", given_or(1, column), &
                    stat, errmsg)
  end subroutine

  subroutine spgpu_solver_set_tolerances(s, rtol, atol, max_iterations, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    real(c_double), intent(in) :: rtol, atol
    integer, intent(in) :: max_iterations
    include "status.inc"
    type(solver_state), pointer :: state
    state => state_of("spgpu_solver_set_tolerances: s", s, stat, errmsg)
    if (.not. associated(state)) return
    call conclude(spgpuSolverSetTolerances(state%solver, rtol, atol, int(max_iterations, &
                                                                         c_int64_t)), stat, errmsg)
  end subroutine

  recursive subroutine spgpu_solver_refresh(handle, s, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_solver), intent(in) :: s
    include "status.inc"
    type(solver_state), pointer :: state
    state => state_of("spgpu_solver_refresh: s", s, stat, errmsg)
    if (.not. associated(state)) return
    call conclude(spgpuSolverRefresh(handle%address(), state%solver), stat, errmsg)
  end subroutine

  function spgpu_solver_stop_string(stop) result(word)
    integer, intent(in) :: stop
    character(:), allocatable :: word
    call from_c(spgpuSolverStopString(stop), word)
  end function
end module spgpu_solvers
