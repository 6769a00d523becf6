# The command and the tests take these objects, since they link the static libspgpu.
add_library(spgpu_cholmod_objects OBJECT export.cpp import.cpp)
add_library(spgpu_cholmod SHARED $<TARGET_OBJECTS:spgpu_cholmod_objects>)
add_library(spgpu::cholmod ALIAS spgpu_cholmod)
foreach(library spgpu_cholmod_objects spgpu_cholmod)
  spgpu_apply_settings(${library})
  target_include_directories(${library} SYSTEM PUBLIC ${SPGPU_CHOLMOD_INCLUDE_DIR})
  target_link_libraries(${library} PUBLIC ${SPGPU_CHOLMOD_LIBRARY})
endforeach()
target_compile_definitions(spgpu_cholmod_objects INTERFACE SPGPU_HAS_CHOLMOD)
target_link_libraries(spgpu_cholmod PUBLIC spgpu_shared)
target_link_options(spgpu_cholmod PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
set_target_properties(spgpu_cholmod PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE CXX)
