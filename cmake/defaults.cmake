# What must be settled before project().

file(STRINGS ${CMAKE_CURRENT_SOURCE_DIR}/spgpu/spgpu.h SPGPU_VERSION REGEX "define SPGPU_VERSION_")
list(TRANSFORM SPGPU_VERSION REPLACE ".* " "")
list(JOIN SPGPU_VERSION . SPGPU_VERSION)

# A parent project's variables are not ours to set.
set(architectures_variable SPGPU_ARCHITECTURES)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel")
  set(architectures_variable CMAKE_CUDA_ARCHITECTURES)
endif()

# This machine's GPU alone keeps the build short. Where there is none the build is for elsewhere, so
# it gets the least that runs everywhere: a major version shares code, and later ones take PTX.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE report RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" architectures "${report}")
  if(failed OR NOT architectures)
    set(architectures 75-real 80-real 90)
  endif()
  list(TRANSFORM architectures REPLACE "\\." "")
  list(REMOVE_DUPLICATES architectures)
  set(${architectures_variable} "${architectures}" CACHE STRING "GPU architectures to build for")
endif()
