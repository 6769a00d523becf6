# The tests take these objects, since they link the static libspgpu.
add_library(spgpu_mpi_objects OBJECT
  communicator.cpp
  exchange.cpp
  halo.cpp
  hint_calls.cpp
  matrix.cpp
  matrix_calls.cpp
  plan.cpp
  product_calls.cpp
  solver_calls.cpp
  split.cpp
  transfer.cpp)

add_library(spgpu_mpi SHARED $<TARGET_OBJECTS:spgpu_mpi_objects> $<TARGET_OBJECTS:spgpu_basics>)
add_library(spgpu::mpi ALIAS spgpu_mpi)
foreach(library spgpu_mpi_objects spgpu_mpi)
  spgpu_apply_settings(${library})
  target_link_libraries(${library} PUBLIC $<BUILD_INTERFACE:MPI::MPI_C>)
  # C++ programs would otherwise need the bindings that MPI 3 removed.
  target_compile_definitions(${library} PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endforeach()
target_link_libraries(spgpu_mpi
  PUBLIC spgpu_shared
  PRIVATE CUDA::cudart_static OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
spgpu_export_only(spgpu_mpi exports.map)
set_target_properties(spgpu_mpi PROPERTIES LINKER_LANGUAGE CXX)
