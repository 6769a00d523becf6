find_package(MPI REQUIRED COMPONENTS Fortran)
find_package(LAPACK REQUIRED)

# PSBLAS's own libspgpu.a lies beside these, and must not be linked.
set(psblas_libraries)
foreach(part cuda ext util krylov prec base)
  set(library ${SPGPU_PSBLAS_DIR}/lib/libpsb_${part}.a)
  if(NOT EXISTS ${library})
    message(FATAL_ERROR "SPGPU_PSBLAS_DIR must name a PSBLAS with CUDA, but there is no ${library}")
  endif()
  list(APPEND psblas_libraries ${library})
endforeach()

set(stamped)
spgpu_stamp(stamped storage.f90.in s d c z)
add_library(spgpu_psblas STATIC device.f90 mirrors.cpp psb_spgpu_mod.f90 ${stamped})
add_library(spgpu::psblas ALIAS spgpu_psblas)
spgpu_apply_fortran_settings(spgpu_psblas)
target_include_directories(spgpu_psblas PUBLIC ${SPGPU_PSBLAS_DIR}/modules)
target_link_libraries(spgpu_psblas PUBLIC
  ${psblas_libraries} spgpu::fortran LAPACK::LAPACK MPI::MPI_Fortran
  CUDA::cusparse CUDA::cublas CUDA::cudart)
