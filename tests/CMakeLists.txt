find_package(GTest 1.11 REQUIRED CONFIG)
find_package(nlohmann_json 3.10 REQUIRED)
set(BLA_VENDOR OpenBLAS)
find_package(BLAS REQUIRED)
find_package(Python 3.9 COMPONENTS Interpreter)
include(GoogleTest)

add_library(test_support STATIC
  support/backend.cpp
  support/dense.cpp
  support/eigenpairs.cpp
  support/graphs.cpp
  support/laid_out.cpp
  support/problem.cpp
  support/shapes.cpp
  support/subject.cpp
  support/systems.cpp)
spgpu_apply_settings(test_support)
target_link_libraries(test_support PUBLIC spgpu_client spgpu_matrices BLAS::BLAS GTest::gmock)

add_library(test_objects OBJECT
  bench/operands_test.cpp
  bench/peer_test.cpp
  cholmod/judge_test.cpp
  cli/bench_output_test.cpp
  cli/bench_solves_test.cpp
  cli/command_test.cpp
  cli/eigen_test.cpp
  cli/solve_test.cpp
  direct/augmented_test.cpp
  direct/batch_test.cpp
  direct/direct_test.cpp
  direct/factor_test.cpp
  direct/pivoting_test.cpp
  docs/options_test.cpp
  eigen/calls_test.cpp
  eigen/spectra_test.cpp
  eigen/verdict_test.cpp
  engine/epilogue_test.cpp
  engine/rules_test.cpp
  formats/csr_test.cpp
  formats/layout_test.cpp
  graph/matching_test.cpp
  graph/ordering_test.cpp
  io/archive_test.cpp
  io/array_test.cpp
  io/binary_test.cpp
  io/collection_test.cpp
  io/forms_test.cpp
  io/harwell_boeing_test.cpp
  io/matrix_market_test.cpp
  io/plain_numbers_test.cpp
  io/round_trip_test.cpp
  matrices/generators_test.cpp
  matrices/problems_test.cpp
  release/options_test.cpp
  runtime/primitives_test.cpp
  solvers/automatic_test.cpp
  solvers/callbacks_test.cpp
  solvers/collection_test.cpp
  solvers/endings_test.cpp
  solvers/incomplete_test.cpp
  solvers/least_squares_test.cpp
  solvers/methods_test.cpp
  solvers/multigrid_systems_test.cpp
  solvers/multigrid_test.cpp
  solvers/null_space_test.cpp
  solvers/objects_test.cpp
  solvers/options_test.cpp
  solvers/phases_test.cpp
  solvers/policy_test.cpp
  solvers/preconditioner_test.cpp
  solvers/ranks_test.cpp
  solvers/rounding_test.cpp
  solvers/row_scales_test.cpp
  solvers/saddle_point_test.cpp
  solvers/seam_test.cpp
  solvers/sequences_test.cpp
  solvers/transposed_test.cpp
  spgpu/algebra_test.cpp
  spgpu/arguments_test.cpp
  spgpu/array_product_test.cpp
  spgpu/clustering_test.cpp
  spgpu/compression_test.cpp
  spgpu/converters_test.cpp
  spgpu/cpp_header_test.cpp
  spgpu/dense_test.cpp
  spgpu/device_scalars_test.cpp
  spgpu/files_test.cpp
  spgpu/guest_test.cpp
  spgpu/handle_test.cpp
  spgpu/matrix_test.cpp
  spgpu/narrow_test.cpp
  spgpu/product_test.cpp
  spgpu/reductions_test.cpp
  spgpu/sharing_test.cpp
  spgpu/stream_test.cpp
  spgpu/symmetry_test.cpp
  spgpu/triangular_test.cpp
  spgpu/updates_test.cpp)
spgpu_apply_settings(test_objects)
target_compile_options(test_objects PRIVATE -O1)  # More costs the build what it saves the run.
target_link_libraries(test_objects PUBLIC
  test_support spgpu_bench BLAS::BLAS GTest::gtest_main nlohmann_json::nlohmann_json ZLIB::ZLIB)
if(TARGET spgpu::cholmod)
  target_sources(test_objects PRIVATE cholmod/conversion_test.cpp cholmod/factor_test.cpp)
endif()

add_executable(spgpu_tests)
spgpu_apply_settings(spgpu_tests)
target_link_libraries(spgpu_tests PRIVATE test_objects)
add_dependencies(spgpu_tests spgpu_command spgpu_shared)
include(sanitized.cmake)

add_library(failing_allocators OBJECT allocation/allocators.cpp)
spgpu_apply_settings(failing_allocators)
target_link_libraries(failing_allocators PRIVATE test_support)
target_link_options(failing_allocators INTERFACE
  LINKER:--wrap=aligned_alloc,--wrap=cudaMalloc,--wrap=cudaMallocFromPoolAsync,--wrap=cudaHostAlloc)
add_executable(allocation_tests allocation/failures_test.cpp allocation/growth_test.cpp)
target_link_libraries(allocation_tests PRIVATE failing_allocators)
add_executable(device_tests devices/twin.cpp devices/two_gpus_test.cpp)
target_link_options(device_tests PRIVATE
  LINKER:--wrap=cudaGetDeviceCount,--wrap=cudaGetDevice,--wrap=cudaInitDevice,--wrap=cudaMalloc
  LINKER:--wrap=cudaRuntimeGetVersion,--wrap=cudaDriverGetVersion,--wrap=_ZN5spgpu10cudaDriverEv
  LINKER:--wrap=cudaGraphAddDependencies,--wrap=cudaGraphAddDependencies_v2
  LINKER:--wrap=cudaDeviceGetAttribute,--wrap=cudaGetDeviceProperties,--wrap=cudaGetDeviceProperties_v2)
add_executable(huge_tests huge/factor_test.cpp huge/huge_test.cu)
foreach(tests allocation_tests device_tests huge_tests)
  spgpu_apply_settings(${tests})
  target_link_libraries(${tests} PRIVATE test_support GTest::gtest_main)
endforeach()

# It takes most of an 80 GB GPU, so only `ctest -C Huge` has it.
add_test(NAME Huge.MoreThan2To31 COMMAND huge_tests CONFIGURATIONS Huge)
set_tests_properties(Huge.MoreThan2To31 PROPERTIES
  LABELS huge RUN_SERIAL ON SKIP_REGULAR_EXPRESSION "no usable GPU")

add_library(nvtx_listener MODULE profiler/listener.c)
spgpu_apply_settings(nvtx_listener)
add_test(NAME Library.NamesItsCallsInAProfiler COMMAND example_multiply)
set_tests_properties(Library.NamesItsCallsInAProfiler PROPERTIES
  ENVIRONMENT NVTX_INJECTION64_PATH=$<TARGET_FILE:nvtx_listener>
  PASS_REGULAR_EXPRESSION "spgpuMatrixCreateCsr\\(sorting\\(\\)storage\\(\\)\\).*spgpuDspmv\\(\\)")

list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE toolkit_headers)
add_test(NAME Runtime.ForEachNeedsNvcc
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -I${PROJECT_SOURCE_DIR} ${toolkit_headers}
          -x c++ ${CMAKE_CURRENT_SOURCE_DIR}/runtime/for_each.cpp.in)
set_tests_properties(Runtime.ForEachNeedsNvcc PROPERTIES PASS_REGULAR_EXPRESSION "only a .cu file")

# scripts/fuzz.sh links it. Compiling it here keeps it in step with the reader.
add_library(fuzz_reader OBJECT fuzz/reader.cpp)
spgpu_apply_settings(fuzz_reader)

# Tests run side by side, so threads that spin while they wait would starve each other.
foreach(tests spgpu_tests allocation_tests device_tests)
  gtest_discover_tests(${tests} NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
                       WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()

foreach(part shared cholmod mpi)
  if(TARGET spgpu_${part})
    add_test(NAME Library.ExportsOnlyTheInterface/${part}
      COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:spgpu_${part}> -DPART=${part}
              -DHEADERS=${PROJECT_SOURCE_DIR}/spgpu -P ${CMAKE_CURRENT_SOURCE_DIR}/spgpu/exports.cmake)
  endif()
endforeach()

add_executable(classic_client spgpu/classic_client.c)
spgpu_apply_settings(classic_client)
target_link_libraries(classic_client PRIVATE spgpu::classic CUDA::cudart_static)
foreach(backend host gpu)
  add_test(NAME ClassicClient.RunsAsPsblasDoes/${backend} COMMAND classic_client ${backend})
  set_tests_properties(ClassicClient.RunsAsPsblasDoes/${backend} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# Each flat header must compile alone and twice over, as C and as C++, and bring spGPU's macros even
# after spgpu.h.
add_library(classic_headers OBJECT)
spgpu_apply_settings(classic_headers)
target_link_libraries(classic_headers PRIVATE spgpu::classic)
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR}/spgpu/classic ${PROJECT_SOURCE_DIR}/spgpu/classic/*.h)
foreach(header ${headers})
  foreach(language c cpp)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/headers/${header}.${language})
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n#include <${header}>\n")
    target_sources(classic_headers PRIVATE ${source})
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/headers/${header}.late.c)
  file(CONFIGURE OUTPUT ${source}
       CONTENT "#include <spgpu/spgpu.h>\n#include <${header}>\nextern __device int* p;\n")
  target_sources(classic_headers PRIVATE ${source})
endforeach()

find_package(Eigen3 3.4 QUIET NO_MODULE)
if(TARGET Eigen3::Eigen)
  add_library(with_eigen3 INTERFACE)
  target_link_libraries(with_eigen3 INTERFACE spgpu::spgpu Eigen3::Eigen)
  add_executable(eigen3_tests eigen3/support_test.cpp)
  spgpu_apply_settings(eigen3_tests)
  target_compile_options(eigen3_tests PRIVATE -O1)
  target_link_libraries(eigen3_tests PRIVATE with_eigen3 GTest::gmock_main)
  target_compile_definitions(eigen3_tests PRIVATE EIGEN_DONT_PARALLELIZE)
  gtest_discover_tests(eigen3_tests NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)
endif()

add_subdirectory(docs)
add_subdirectory(release)
if(SPGPU_INSTALL)
  add_subdirectory(install)
endif()
if(TARGET spgpu::mpi)
  add_subdirectory(mpi)
endif()
if(TARGET spgpu_petsc)
  add_subdirectory(petsc)
endif()
if(TARGET spgpu::fortran)
  add_subdirectory(fortran)
endif()
if(TARGET spgpu_python)
  add_subdirectory(python)
endif()
