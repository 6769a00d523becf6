cmake_minimum_required(VERSION 3.25)

include(cmake/defaults.cmake)
project(spgpu VERSION ${SPGPU_VERSION} LANGUAGES C CXX CUDA)

option(SPGPU_BUILD_COMMAND "Build the spgpu command" ${PROJECT_IS_TOP_LEVEL})
option(SPGPU_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(SPGPU_WARNINGS_AS_ERRORS "Fail the build on any compiler warning" OFF)

find_package(CUDAToolkit 12 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
include(cmake/settings.cmake)

# Compiled once, for both the shared and the static library. Each folder adds its sources.
add_library(spgpu_objects OBJECT)
spgpu_apply_settings(spgpu_objects)
foreach(folder kernels runtime formats io engine solvers spgpu)
  add_subdirectory(${folder})
endforeach()

if(SPGPU_BUILD_COMMAND OR SPGPU_BUILD_TESTS)
  add_subdirectory(matrices)
  add_subdirectory(bench)
  add_subdirectory(cli)
endif()
if(SPGPU_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
