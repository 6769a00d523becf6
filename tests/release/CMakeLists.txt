set(files core=$<TARGET_FILE:spgpu_shared>)
foreach(part cholmod mpi)
  if(TARGET spgpu::${part})
    list(APPEND files ${part}=$<TARGET_FILE:spgpu_${part}>)
  endif()
endforeach()
foreach(part fortran fortran_mpi)
  if(TARGET spgpu::${part} AND CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    string(REPLACE fortran spgpu module ${part})
    list(APPEND files ${part}=$<TARGET_PROPERTY:spgpu_${part},Fortran_MODULE_DIRECTORY>/${module}.mod)
  endif()
endforeach()

foreach(promises 1.0 false)
  add_test(NAME Release.Promises/${promises}
    COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/promises.py check
            ${CMAKE_CURRENT_SOURCE_DIR}/${promises}.txt ${PROJECT_SOURCE_DIR}/spgpu
            $<TARGET_FILE:spgpu_command> ${files})
  set_tests_properties(Release.Promises/${promises} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
  if(NOT Python_FOUND)
    set_tests_properties(Release.Promises/${promises} PROPERTIES DISABLED ON)
  endif()
endforeach()
set_tests_properties(Release.Promises/false PROPERTIES PASS_REGULAR_EXPRESSION "7 of 7 promises are broken")
