! Its argument is "host" or "gpu".
program mpi_main
  use checks
  use mpi_f08
  use mpi_test_s
  use mpi_test_d
  use mpi_test_c
  use mpi_test_z
  use spgpu_mpi
  implicit none
  integer :: rank, ranks, device

  call open_handle()
  call spgpu_mpi_choose_device(mpi_comm_world%mpi_val, device, stat, errmsg)
  call expect_failure("MPI is not running")
  call mpi_init()
  call mpi_comm_rank(mpi_comm_world, rank)
  call mpi_comm_size(mpi_comm_world, ranks)
  call spgpu_mpi_choose_device(mpi_comm_world%mpi_val, device)
  call expect(device >= spgpu_device_host, "the device")
  call test_mpi_s(mpi_comm_world%mpi_val, rank, ranks)
  call test_mpi_d(mpi_comm_world%mpi_val, rank, ranks)
  call test_mpi_c(mpi_comm_world%mpi_val, rank, ranks)
  call test_mpi_z(mpi_comm_world%mpi_val, rank, ranks)
  call mpi_finalize()
  call finish()
end program
