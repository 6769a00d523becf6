add_library(spgpu_bench STATIC
  array_matrix.cu
  dense.cpp
  dense_operands.cu
  eigen.cpp
  factors.cpp
  operands.cu
  peers/blas_peer.cpp
  peers/peer.cpp
  peers/peer_cg.cu
  peers/peer_formats.cu
  peers/peer_ilu.cpp
  peers/peer_spgemm.cpp
  reference.cpp
  runner.cpp
  solves.cpp
  sparse_product.cpp
  timer.cpp
  vectors.cpp)
spgpu_apply_settings(spgpu_bench)
target_link_libraries(spgpu_bench PUBLIC spgpu_client PRIVATE CUDA::cublas CUDA::cusparse)
# CMake leaves nvcc's own folders out of a run path, but the loader may not know them.
target_link_options(spgpu_bench INTERFACE
  LINKER:-rpath,$<TARGET_FILE_DIR:CUDA::cublas> LINKER:-rpath,$<TARGET_FILE_DIR:CUDA::cusparse>)

if(TARGET spgpu::mpi)
  add_executable(spgpu_mpi_cost tools/mpi_cost.cpp)
  spgpu_apply_settings(spgpu_mpi_cost)
  target_link_libraries(spgpu_mpi_cost PRIVATE spgpu_mpi_objects spgpu_bench)
endif()
