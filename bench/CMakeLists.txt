# The tests share the client, and have no use for the peer.
add_library(spgpu_client STATIC arrays.cpp client.cpp)
spgpu_apply_settings(spgpu_client)
target_link_libraries(spgpu_client PUBLIC spgpu_static CUDA::cudart_static)

add_library(spgpu_bench STATIC
  array_matrix.cu
  blas_peer.cpp
  cholmod_reader.cpp
  dense.cpp
  dense_operands.cu
  operands.cu
  peer.cpp
  peer_cg.cu
  peer_formats.cu
  reference.cpp
  runner.cpp
  solves.cpp
  system.cpp
  timer.cpp
  vectors.cpp
  workload.cpp)
spgpu_apply_settings(spgpu_bench)
target_link_libraries(spgpu_bench
  PUBLIC spgpu_client spgpu_matrices
  PRIVATE CUDA::cublas CUDA::cusparse)
if(TARGET spgpu_cholmod_objects)
  target_link_libraries(spgpu_bench PUBLIC spgpu_cholmod_objects)
endif()

if(TARGET spgpu::mpi)
  add_executable(spgpu_mpi_cost mpi_cost.cpp)
  spgpu_apply_settings(spgpu_mpi_cost)
  target_link_libraries(spgpu_mpi_cost PRIVATE spgpu_mpi_objects spgpu_bench)
endif()
