! All of the module spgpu, and the distributed matrix.
module spgpu_mpi
  use spgpu
  use spgpu_mpi_calls_s
  use spgpu_mpi_calls_d
  use spgpu_mpi_calls_c
  use spgpu_mpi_calls_z
  use spgpu_mpi_hints
  use spgpu_mpi_matrices, only: spgpu_mpi_matrix, spgpu_mpi_choose_device, &
                                spgpu_mpi_solver_create, spgpu_mpi_matrix_get_size, &
                                spgpu_mpi_matrix_get_range, spgpu_mpi_matrix_get_format, &
                                spgpu_mpi_matrix_get_halo, spgpu_mpi_preconditioner_create
  implicit none
end module spgpu_mpi
