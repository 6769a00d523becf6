! A rod that is heated evenly and cooled at both ends: assembles -u'' = 2, multiplies, and solves.
! The differences are exact for u = x (1 - x), so the error is the solver's.
program heat
  use, intrinsic :: iso_fortran_env, only: real64
  use spgpu
  implicit none
  integer, parameter :: n = 500
  real(real64), parameter :: h = 1.0_real64/(n + 1)
  type(spgpu_handle) :: handle
  type(spgpu_matrix) :: a
  type(spgpu_solver) :: solver
  type(spgpu_array_d) :: b, u
  type(spgpu_solve_result) :: result
  integer :: i
  integer, parameter :: nodes(*) = [(i, i=1, n)]
  real(real64) :: temperature(n), error

  call spgpu_create(handle)
  call spgpu_matrix_create_coo(handle, a, n, n, [nodes, nodes(2:), nodes(:n - 1)], &
                               [nodes, nodes(:n - 1), nodes(2:)], &
                               [(2/h**2, i=1, n), (-1/h**2, i=1, 2*(n - 1))])
  call spgpu_upload(handle, [(2.0_real64, i=1, n)], b)
  call spgpu_allocate(handle, u, n)
  call spgpu_setscal(handle, 0.0_real64, u)

  call spgpu_solver_create(handle, solver, a, "method=cg preconditioner=chebyshev rtol=1e-9")
  call spgpu_solve(handle, solver, b, u)
  call spgpu_solver_get_result(solver, result)

  call spgpu_spmv(handle, -1.0_real64, a, u, 1.0_real64, b)  ! b becomes the residual.
  call spgpu_download(handle, u, temperature)
  error = maxval(abs(temperature - nodes*h*(1 - nodes*h)))
  print "(i0, 2(a, es7.1))", result%iterations, " iterations, residual ", spgpu_nrm2(handle, b), &
    ", error ", error
  if (.not. error < 1e-9_real64) error stop "that is not the solution"
end program
