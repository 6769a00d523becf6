! Solvers, and the calls on them that are the same for all kinds of value.
module spgpu_solvers
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_errors
  use spgpu_handles
  use spgpu_matrices
  use spgpu_objects
  use spgpu_preconditioners
  implicit none
  private
  public :: spgpu_solver, spgpu_solve_result, spgpu_monitor, spgpu_solver_create
  public :: spgpu_solver_set_monitor, spgpu_solver_get_result, spgpu_solver_set_preconditioner
  public :: spgpu_solver_set_tolerances, spgpu_solver_stop_string, spgpu_solver_refresh
  public :: spgpu_solver_describe
  public :: callback, solver_state, state_of, adopt_solver, create_matrix_free, set_preconditioner
  public :: tell

  type, extends(shared_object) :: spgpu_solver
    private
    type(c_ptr) :: state = c_null_ptr
  contains
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

  ! Of one column. The residuals are the true ones.
  type :: spgpu_solve_result
    integer :: stop = 0
    integer :: iterations = 0
    real(c_double) :: residual = 0, relative_residual = 0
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

  ! What a spgpu_solver or a spgpu_eigensolver stands for.
  type :: solver_state
    type(c_ptr) :: solver = c_null_ptr
    integer :: values = 0, rows = 0, unknowns = 0
    integer(c_int64_t) :: columns = 0  ! Of the last solve.
    type(callback) :: matrix, mass, preconditioner
    class(spgpu_monitor), pointer :: monitor => null()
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
    call share(self, other)
    self%state = other%state
  end subroutine

  ! Null, once that has been reported, if the solver is gone.
  function state_of(name, s, stat, errmsg) result(state)
    character(*), intent(in) :: name
    type(spgpu_solver), intent(in) :: s
    include "status.inc"
    type(solver_state), pointer :: state
    state => null()
    if (lacks(lives(s), name//": s has not been created", stat, errmsg)) return
    call c_f_pointer(s%state, state)
  end function

  ! A solver that is in the middle of a solve refuses, and is then left alone.
  subroutine destroy_solver(pointer) bind(c, name="")
    type(c_ptr), value :: pointer
    type(solver_state), pointer :: state
    call c_f_pointer(pointer, state)
    if (spgpuSolverDestroy(state%solver) == 0) deallocate (state)
  end subroutine

  subroutine keep(s, state, status, stat, errmsg)
    type(spgpu_solver), intent(inout) :: s
    type(solver_state), pointer, intent(inout) :: state
    integer(c_int), intent(in) :: status
    include "status.inc"
    if (fails(status, stat, errmsg)) then
      deallocate (state)
    else
      call adopt(s, state%solver, destroy_solver, owner=c_loc(state))
      s%state = c_loc(state)
    end if
  end subroutine

  subroutine adopt_solver(s, solver, values, rows, unknowns)
    type(spgpu_solver), intent(inout) :: s
    type(c_ptr), intent(in) :: solver
    integer, intent(in) :: values, rows
    integer, intent(in), optional :: unknowns
    type(solver_state), pointer :: state
    allocate (state)
    state%solver = solver
    state%values = values
    state%rows = rows
    state%unknowns = given_or(rows, unknowns)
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
    allocate (state)
    state%values = values
    state%rows = rows
    state%unknowns = rows
    state%matrix%object => object
    state%matrix%rows = rows
    status = spgpuSolverCreateMatrixFree(handle%address(), state%solver, values, int(rows, &
                                                                                     c_int64_t), &
                                         apply, c_loc(state%matrix), to_c(options))
    call keep(s, state, status, stat, errmsg)
  end subroutine

  subroutine set_preconditioner(s, values, apply, object, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    integer, intent(in) :: values
    type(c_funptr), value :: apply
    class(*), target :: object
    include "status.inc"
    character(*), parameter :: name = "spgpu_solver_set_preconditioner"
    type(solver_state), pointer :: state
    state => state_of(name, s, stat, errmsg)
    if (.not. associated(state)) return
    if (lacks(state%values == values, name//": s is for another kind of value", stat, errmsg)) return
    if (fails(spgpuSolverSetPreconditioner(state%solver, apply, c_loc(state%preconditioner)), &
              stat, errmsg)) return
    state%preconditioner%object => object
    state%preconditioner%rows = state%unknowns
  end subroutine

  subroutine use_preconditioner(s, m, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    type(spgpu_preconditioner), intent(in) :: m
    include "status.inc"
    type(solver_state), pointer :: state
    state => state_of("spgpu_solver_set_preconditioner", s, stat, errmsg)
    if (.not. associated(state)) return
    if (lacks(m%exists(), "spgpu_solver_set_preconditioner: m has not been created", &
              stat, errmsg)) return
    call conclude(spgpuSolverUsePreconditioner(state%solver, m%address()), stat, errmsg)
  end subroutine

  ! Brings back the one in the options.
  subroutine remove_preconditioner(s, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    include "status.inc"
    type(solver_state), pointer :: state
    state => state_of("spgpu_solver_set_preconditioner", s, stat, errmsg)
    if (.not. associated(state)) return
    call conclude(spgpuSolverSetPreconditioner(state%solver, c_null_funptr, c_null_ptr), stat, &
                  errmsg)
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

  ! The monitor must have the target attribute, and outlive its use. Without one, it is removed.
  subroutine spgpu_solver_set_monitor(s, monitor, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    class(spgpu_monitor), target, optional :: monitor
    include "status.inc"
    type(solver_state), pointer :: state
    state => state_of("spgpu_solver_set_monitor", s, stat, errmsg)
    if (.not. associated(state)) return
    if (fails(spgpuSolverSetMonitor(state%solver, merge(c_funloc(tell), c_null_funptr, &
                                                        present(monitor)), c_loc(state)), stat, &
              errmsg)) return
    if (present(monitor)) state%monitor => monitor
  end subroutine

  subroutine spgpu_solver_set_tolerances(s, rtol, atol, max_iterations, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    real(c_double), intent(in) :: rtol, atol
    integer, intent(in) :: max_iterations
    include "status.inc"
    type(solver_state), pointer :: state
    state => state_of("spgpu_solver_set_tolerances", s, stat, errmsg)
    if (.not. associated(state)) return
    call conclude(spgpuSolverSetTolerances(state%solver, rtol, atol, int(max_iterations, &
                                                                         c_int64_t)), stat, errmsg)
  end subroutine

  recursive subroutine spgpu_solver_refresh(handle, s, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_solver), intent(in) :: s
    include "status.inc"
    type(solver_state), pointer :: state
    state => state_of("spgpu_solver_refresh", s, stat, errmsg)
    if (.not. associated(state)) return
    call conclude(spgpuSolverRefresh(handle%address(), state%solver), stat, errmsg)
  end subroutine

  ! As spgpu_preconditioner_describe.
  subroutine spgpu_solver_describe(s, facts, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    character(:), allocatable, intent(out) :: facts
    include "status.inc"
    type(solver_state), pointer :: state
    type(c_ptr) :: lines
    state => state_of("spgpu_solver_describe", s, stat, errmsg)
    if (.not. associated(state)) return
    if (fails(spgpuSolverDescribe(state%solver, lines), stat, errmsg)) return
    call from_c(lines, facts)
  end subroutine

  ! Of the last solve, and by default of its first column.
  subroutine spgpu_solver_get_result(s, result, column, stat, errmsg)
    type(spgpu_solver), intent(in) :: s
    type(spgpu_solve_result), intent(out) :: result
    integer, intent(in), optional :: column
    include "status.inc"
    type(solver_state), pointer :: state
    integer(c_int64_t) :: iterations
    state => state_of("spgpu_solver_get_result", s, stat, errmsg)
    if (.not. associated(state)) return
    if (lacks(given_or(1, column) >= 1 .and. given_or(1, column) <= state%columns, &
              "spgpu_solver_get_result: the last solve had no such column", stat, errmsg)) return
    if (fails(spgpuSolverGetResult(state%solver, given_or(1, column) - 1_c_int64_t, result%stop, &
                                   iterations, result%residual, result%relative_residual), stat, &
              errmsg)) return
    result%iterations = int(iterations)
  end subroutine

  function spgpu_solver_stop_string(stop) result(word)
    integer, intent(in) :: stop
    character(:), allocatable :: word
    call from_c(spgpuSolverStopString(stop), word)
  end function
end module spgpu_solvers
