# Compiler settings, applied target by target so that a parent project's stay as they are.

if(SPGPU_ALL_GPUS)
  set(SPGPU_ARCHITECTURES 75-real 80-real 86-real 89-real)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
    list(APPEND SPGPU_ARCHITECTURES 90)
  else()
    list(APPEND SPGPU_ARCHITECTURES 90-real 100-real 120)
  endif()
endif()

function(spgpu_apply_settings target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 99 C_EXTENSIONS OFF
    CXX_STANDARD 17 CXX_EXTENSIONS OFF
    CUDA_STANDARD 17 CUDA_EXTENSIONS OFF
    CUDA_RUNTIME_LIBRARY Static
    POSITION_INDEPENDENT_CODE ON
    EXPORT_COMPILE_COMMANDS ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_include_directories(${target} SYSTEM PUBLIC "$<BUILD_INTERFACE:${CUDAToolkit_INCLUDE_DIRS}>")
  if(SPGPU_ARCHITECTURES)
    set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${SPGPU_ARCHITECTURES}")
  endif()
  if(SPGPU_DOUBLE_ONLY)
    target_compile_definitions(${target} PRIVATE SPGPU_DOUBLE_ONLY)
  endif()
  # A switch that misses a new kind is an error in every build.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:C,CXX>:-Wall -Wextra -Wpedantic -Werror=switch>
    $<$<COMPILE_LANGUAGE:CXX>:${OpenMP_CXX_FLAGS}>
    $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda --expt-relaxed-constexpr -Xfatbin=-compress-all
      -Xcompiler=-Wall,-Wextra,-Werror=switch,${OpenMP_CXX_FLAGS}>)
  if(SPGPU_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:C,CXX>:-Werror>
      $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings -Xcompiler=-Werror>)
  endif()
endfunction()

# Gives a shared library its SONAME, and hides all that the version script does not name.
function(spgpu_export_only target script)
  cmake_path(ABSOLUTE_PATH script)
  target_link_options(${target} PRIVATE LINKER:--version-script=${script} LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${script})
endfunction()
