find_package(MPI REQUIRED COMPONENTS Fortran)
find_package(LAPACK REQUIRED)

# PSBLAS 3.9 calls its Krylov methods linsolve.
set(SPGPU_PSBLAS_METHODS krylov CACHE INTERNAL "")
if(EXISTS ${SPGPU_PSBLAS_DIR}/lib/libpsb_linsolve.a)
  set(SPGPU_PSBLAS_METHODS linsolve CACHE INTERNAL "")
endif()

# PSBLAS's own libspgpu.a lies beside these, and must not be linked.
set(psblas_libraries)
foreach(part cuda ext util ${SPGPU_PSBLAS_METHODS} prec base)
  set(library ${SPGPU_PSBLAS_DIR}/lib/libpsb_${part}.a)
  if(NOT EXISTS ${library})
    message(FATAL_ERROR "SPGPU_PSBLAS_DIR must name a PSBLAS with CUDA, but there is no ${library}")
  endif()
  list(APPEND psblas_libraries ${library})
endforeach()

set(stamped)
foreach(part preconditioner storage vectors)
  spgpu_stamp(stamped ${part}.f90.in s d c z)
endforeach()
add_library(spgpu_psblas STATIC
  built.f90 device.f90 elements.c mirrors.cpp psb_spgpu_mod.f90 ${stamped})
add_library(spgpu::psblas ALIAS spgpu_psblas)
spgpu_apply_fortran_settings(spgpu_psblas)
# PSBLAS dictates arguments that a preconditioner of ours has no use for.
target_compile_options(spgpu_psblas PRIVATE
  $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-Wno-unused-dummy-argument>)
target_include_directories(spgpu_psblas PUBLIC ${SPGPU_PSBLAS_DIR}/modules)
target_include_directories(spgpu_psblas SYSTEM PRIVATE
  $<$<COMPILE_LANGUAGE:C>:${SPGPU_PSBLAS_DIR}/include>)
target_link_libraries(spgpu_psblas PUBLIC
  ${psblas_libraries} spgpu::fortran LAPACK::LAPACK MPI::MPI_Fortran
  CUDA::cusparse CUDA::cublas CUDA::cudart stdc++)
