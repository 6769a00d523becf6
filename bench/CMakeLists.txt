add_library(spgpu_bench STATIC
  array_matrix.cu
  dense.cpp
  dense_operands.cu
  direct.cpp
  eigen.cpp
  factors.cpp
  operands.cu
  peers/blas_peer.cpp
  peers/peer.cpp
  peers/peer_cg.cu
  peers/peer_direct.cpp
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

find_path(SPGPU_CUDSS_INCLUDE_DIR cudss.h)
find_library(SPGPU_CUDSS_LIBRARY NAMES libcudss.so.1)
find_library(SPGPU_CUDSS_THREADS NAMES libcudss_mtlayer_gomp.so.1)
if(SPGPU_CUDSS_INCLUDE_DIR AND SPGPU_CUDSS_LIBRARY AND SPGPU_CUDSS_THREADS)
  target_include_directories(spgpu_bench SYSTEM PRIVATE ${SPGPU_CUDSS_INCLUDE_DIR})
  target_link_libraries(spgpu_bench PRIVATE ${SPGPU_CUDSS_LIBRARY})
  set_source_files_properties(peers/peer_direct.cpp PROPERTIES
    COMPILE_DEFINITIONS SPGPU_CUDSS_THREADS="${SPGPU_CUDSS_THREADS}")
endif()

if(TARGET spgpu::mpi)
  add_executable(spgpu_mpi_cost tools/mpi_cost.cpp)
  spgpu_apply_settings(spgpu_mpi_cost)
  target_link_libraries(spgpu_mpi_cost PRIVATE spgpu_mpi_objects spgpu_bench)
endif()
