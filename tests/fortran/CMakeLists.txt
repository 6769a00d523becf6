set(stamped)
spgpu_stamp(stamped samples.f90.in s d c z)
add_library(fortran_checks STATIC checks.f90 ${stamped})
spgpu_apply_fortran_settings(fortran_checks)
target_link_libraries(fortran_checks PUBLIC spgpu::fortran)

set(stamped)
foreach(part matrices_test solvers_test vectors_test)
  spgpu_stamp(stamped ${part}.f90.in s d c z)
endforeach()
add_executable(fortran_tests main.f90 objects_test.f90 ${stamped})
spgpu_apply_fortran_settings(fortran_tests)
target_compile_options(fortran_tests PRIVATE -O0)
target_link_libraries(fortran_tests PRIVATE fortran_checks)

foreach(backend host gpu)
  add_test(NAME Fortran.Module/${backend} COMMAND fortran_tests ${backend}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
add_test(NAME Fortran.StopsWithoutStat COMMAND fortran_tests host fail)
set_tests_properties(Fortran.StopsWithoutStat PROPERTIES
  PASS_REGULAR_EXPRESSION "ERROR STOP spgpuMatrixRead: no such file: cannot open")

find_package(Python 3.9 COMPONENTS Interpreter)
get_target_property(sources spgpu_fortran SOURCES)
list(FILTER sources INCLUDE REGEX "\\.f90$")
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/fortran/ REGEX "^[^/]")
add_test(NAME Fortran.AgreesWithTheHeaders
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/agreement.py ${CMAKE_Fortran_COMPILER}
          $<TARGET_FILE:spgpu_fortran> $<TARGET_PROPERTY:spgpu_fortran,Fortran_MODULE_DIRECTORY>
          ${PROJECT_SOURCE_DIR}/spgpu ${sources})
if(NOT Python_FOUND OR NOT CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  set_tests_properties(Fortran.AgreesWithTheHeaders PROPERTIES DISABLED ON)
endif()

if(TARGET spgpu::psblas)
  set(stamped)
  spgpu_stamp(stamped psblas_test.f90.in s d c z)
  add_executable(psblas_tests psblas_main.f90 ${stamped})
  spgpu_apply_fortran_settings(psblas_tests)
  target_compile_options(psblas_tests PRIVATE -O0)
  target_link_libraries(psblas_tests PRIVATE fortran_checks spgpu::psblas)
  add_test(NAME Fortran.PsblasClass/gpu COMMAND psblas_tests gpu)
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS fortran SKIP_RETURN_CODE 77)
