! Its argument is "host" or "gpu".
program main
  use, intrinsic :: iso_c_binding
  use checks
  use spgpu
  use spgpu_klu
  implicit none
  type(spgpu_matrix) :: a
  type(spgpu_preconditioner) :: m
  real(c_double) :: x(2)

  call open_handle()
  call spgpu_enable_klu(handle)
  call spgpu_matrix_create_coo(handle, a, 2, 2, [1, 2], [2, 1], [2d0, 4d0])
  call spgpu_preconditioner_create(handle, m, a, "preconditioner=klu")
  call spgpu_precondition(handle, m, [2d0, 8d0], x)
  call expect(all(abs(x - [2, 1]) < 1d-15), "the inverse")
  call finish()
end program
