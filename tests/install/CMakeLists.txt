set(components)
foreach(part cholmod fortran fortran_klu fortran_mpi mpi)
  if(TARGET spgpu::${part})
    list(APPEND components ${part})
  endif()
endforeach()

list(TRANSFORM components REPLACE ".+" "$<TARGET_FILE:spgpu_\\0>" OUTPUT_VARIABLE binaries)
list(APPEND binaries $<TARGET_FILE:spgpu_shared> $<TARGET_FILE:spgpu_command>)
add_test(NAME Library.LoadsNothingFromTheCurrentFolder
         COMMAND ${CMAKE_COMMAND} "-DBINARIES=${binaries}" -P ${CMAKE_CURRENT_SOURCE_DIR}/run_path.cmake)

# A toolkit from conda, or one unpacked by hand, is in no folder that the loader knows.
add_test(NAME Command.HasTheToolkitInItsRunPath
         COMMAND ${CMAKE_COMMAND} -DBINARIES=$<TARGET_FILE:spgpu_command>
                 -DFOLDER=$<TARGET_FILE_DIR:CUDA::cublas> -P ${CMAKE_CURRENT_SOURCE_DIR}/run_path.cmake)

add_test(NAME Build.WithoutAGpuRunsOnEveryOne
         COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures.cmake
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

set(ways package pkg-config fetch)
if(TARGET spgpu_python)
  list(APPEND ways wheel)
endif()
foreach(way ${ways})
  add_test(NAME Install.AConsumerRuns/${way}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume.sh ${way} ${PROJECT_BINARY_DIR} ${components})
  set_tests_properties(Install.AConsumerRuns/${way} PROPERTIES
    LABELS install RUN_SERIAL ON TIMEOUT 3000
    ENVIRONMENT "CUDACXX=${CMAKE_CUDA_COMPILER};CUDAToolkit_ROOT=${CUDAToolkit_LIBRARY_ROOT}"
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CUDAToolkit_BIN_DIR})
endforeach()

# The consumer's own project builds these. They are here so that the lint knows their flags.
add_library(consumer_sources OBJECT EXCLUDE_FROM_ALL consumer/classic.c)
spgpu_apply_settings(consumer_sources)
target_link_libraries(consumer_sources PRIVATE spgpu::classic)
if(TARGET spgpu::cholmod)
  target_sources(consumer_sources PRIVATE consumer/cholmod.c)
  target_link_libraries(consumer_sources PRIVATE spgpu::cholmod)
endif()
