# The samples of one kind, compiled as a user of `library` would.
function(spgpu_add_samples kind compiler library)
  if(NOT TARGET ${library})
    return()
  endif()
  set(folders $<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>)
  add_test(NAME Docs.SamplesCompile/${kind} COMMAND_EXPAND_LISTS
    COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/samples.py ${PROJECT_SOURCE_DIR} ${kind}
            ${compiler} -Werror ${ARGN} "-I$<JOIN:$<FILTER:${folders},EXCLUDE,^$>,$<SEMICOLON>-I>")
  if(NOT Python_FOUND)
    set_tests_properties(Docs.SamplesCompile/${kind} PROPERTIES DISABLED ON)
  endif()
endfunction()

spgpu_add_samples(c ${CMAKE_C_COMPILER} spgpu_shared -std=c99)
spgpu_add_samples(cpp ${CMAKE_CXX_COMPILER} spgpu_shared -std=c++17)
spgpu_add_samples(cpp:eigen3 ${CMAKE_CXX_COMPILER} with_eigen3 -std=c++17)
spgpu_add_samples(c:spgpuMpi ${CMAKE_C_COMPILER} spgpu_mpi -std=c99)
spgpu_add_samples(fortran "${CMAKE_Fortran_COMPILER}" spgpu_fortran)
spgpu_add_samples(fortran:psb_ "${CMAKE_Fortran_COMPILER}" spgpu_psblas)

add_test(NAME Docs.Pages
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/pages.py $<TARGET_FILE:example_tutorial>)
if(NOT Python_FOUND)
  set_tests_properties(Docs.Pages PROPERTIES DISABLED ON)
endif()
