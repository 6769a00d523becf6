! Its argument is "host" or "gpu". With a second, it makes a call fail that has no stat.
program main
  use checks
  use objects_test
  use algebra_test_s
  use algebra_test_d
  use algebra_test_c
  use algebra_test_z
  use matrices_test_s
  use matrices_test_d
  use matrices_test_c
  use matrices_test_z
  use solvers_test_s
  use solvers_test_d
  use solvers_test_c
  use solvers_test_z
  use vectors_test_s
  use vectors_test_d
  use vectors_test_c
  use vectors_test_z
  use spgpu
  implicit none
  type(spgpu_matrix) :: a

  call open_handle()
  if (command_argument_count() > 1) call spgpu_matrix_read(handle, a, "no such file")
  call test_objects()
  call test_matrices_s()
  call test_matrices_d()
  call test_matrices_c()
  call test_matrices_z()
  call test_algebra_s()
  call test_algebra_d()
  call test_algebra_c()
  call test_algebra_z()
  call test_solvers_s()
  call test_solvers_d()
  call test_solvers_c()
  call test_solvers_z()
  call test_vectors_s()
  call test_vectors_d()
  call test_vectors_c()
  call test_vectors_z()
  call finish()
end program
