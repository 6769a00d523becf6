# It must match one build of PSBLAS, so this folder is also installed, and builds on its own.
cmake_minimum_required(VERSION 3.25)
if(NOT COMMAND spgpu_stamp)
  project(spgpu_psblas LANGUAGES C CXX Fortran)
  find_package(spgpu REQUIRED COMPONENTS fortran mpi)
  include(fortran.cmake)
  function(spgpu_apply_settings target)
    target_compile_features(${target} PRIVATE cxx_std_17)
  endfunction()
elseif(NOT TARGET spgpu::mpi)
  message(FATAL_ERROR "SPGPU_PSBLAS_DIR needs SPGPU_BUILD_MPI, and an MPI for C and C++")
endif()

find_package(CUDAToolkit REQUIRED)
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
  built.cpp built.f90 device.f90 elements.c mirrors.cpp numbering.f90 psb_spgpu_mod.f90 ${stamped})
add_library(spgpu::psblas ALIAS spgpu_psblas)
spgpu_apply_fortran_settings(spgpu_psblas)
# PSBLAS dictates arguments that a preconditioner of ours has no use for.
target_compile_options(spgpu_psblas PRIVATE
  $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-Wno-unused-dummy-argument>)
target_include_directories(spgpu_psblas PUBLIC ${SPGPU_PSBLAS_DIR}/modules)
target_include_directories(spgpu_psblas SYSTEM PRIVATE
  $<$<COMPILE_LANGUAGE:C>:${SPGPU_PSBLAS_DIR}/include>)
target_link_libraries(spgpu_psblas PUBLIC
  ${psblas_libraries} spgpu::fortran spgpu::mpi LAPACK::LAPACK MPI::MPI_Fortran
  CUDA::cusparse CUDA::cublas CUDA::cudart stdc++)
if(TARGET spgpu::cholmod)
  target_compile_definitions(spgpu_psblas PRIVATE $<$<COMPILE_LANGUAGE:CXX>:SPGPU_HAS_KLU>)
  target_link_libraries(spgpu_psblas PUBLIC spgpu::cholmod)
endif()

configure_file(diffusion.f90.in diffusion.f90 @ONLY)
add_executable(psblas_diffusion ${CMAKE_CURRENT_BINARY_DIR}/diffusion.f90)
spgpu_apply_fortran_settings(psblas_diffusion)
target_link_libraries(psblas_diffusion PRIVATE spgpu_psblas)
