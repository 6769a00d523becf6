set(kinds s d c z)
set(stamped)
spgpu_stamp(stamped typed_array.f90.in ${kinds} int8 int16 int32 int64)
spgpu_stamp(stamped indexed.f90.in ${kinds} int32)
foreach(part batch classic converters dense eigen file matrix matrix_add near_null_space
             precondition product reductions solve triangular updates)
  spgpu_stamp(stamped ${part}.f90.in ${kinds})
endforeach()

# All of those are public, and each file is named after its module.
list(TRANSFORM stamped REPLACE ".*/(.*)\\.f90" "  use spgpu_\\1" OUTPUT_VARIABLE USES)
list(JOIN USES "\n" USES)
configure_file(spgpu.f90.in spgpu.f90 @ONLY)

spgpu_stamp(stamped operators.f90.in ${kinds})
spgpu_stamp(stamped value_runs.f90.in ${kinds})

add_library(spgpu_fortran SHARED
  algebra.f90
  arrays.f90
  dense_shapes.f90
  eigensolvers.f90
  errors.f90
  files.f90
  generated/c_calls.f90
  generated/constants.f90
  handles.f90
  holders.cpp
  matrices.f90
  messages.cpp
  objects.f90
  preconditioners.f90
  runs.f90
  services.cpp
  single_kind.f90
  solver_states.f90
  solvers.f90
  ${stamped}
  ${CMAKE_CURRENT_BINARY_DIR}/spgpu.f90)
add_library(spgpu::fortran ALIAS spgpu_fortran)
spgpu_apply_fortran_settings(spgpu_fortran)
target_include_directories(spgpu_fortran PRIVATE .)
target_link_libraries(spgpu_fortran PUBLIC spgpu_shared)
spgpu_export_only(spgpu_fortran exports.map)

if(TARGET spgpu::cholmod)
  add_subdirectory(klu)
endif()
if(TARGET spgpu::mpi)
  add_subdirectory(mpi)
endif()
if(SPGPU_PSBLAS_DIR)
  add_subdirectory(psblas)
endif()
