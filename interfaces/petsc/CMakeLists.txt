# It must match the PETSc that loads it, so this folder is also installed, and builds on its own.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET spgpu::mpi)
  project(spgpu_petsc LANGUAGES C CXX)
  find_package(spgpu REQUIRED COMPONENTS mpi)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(PETSC REQUIRED IMPORTED_TARGET PETSc>=3.18)
endif()

add_library(spgpu_petsc MODULE operator.cpp options.cpp preconditioner.cpp)
target_compile_features(spgpu_petsc PRIVATE cxx_std_17)
target_link_libraries(spgpu_petsc PRIVATE spgpu::mpi PkgConfig::PETSC)
