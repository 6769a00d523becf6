set(stamped)
spgpu_stamp(stamped mpi_calls.f90.in s d c z)
add_library(spgpu_fortran_mpi SHARED
  ../generated/c_mpi_calls.f90 communicators.cpp mpi_hints.f90 mpi_matrices.f90 spgpu_mpi.f90
  ${stamped})
add_library(spgpu::fortran_mpi ALIAS spgpu_fortran_mpi)
spgpu_apply_fortran_settings(spgpu_fortran_mpi)
target_include_directories(spgpu_fortran_mpi PRIVATE ..)
target_link_libraries(spgpu_fortran_mpi PUBLIC spgpu_fortran spgpu_mpi)
spgpu_export_only(spgpu_fortran_mpi ../exports.map)
