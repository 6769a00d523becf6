target_sources(spgpu_objects PRIVATE
  algebra.cpp
  array_product.cpp
  batch.cpp
  classic_product.cpp
  converters.cpp
  dense.cpp
  distributed.cpp
  eigen.cpp
  endings.cpp
  files.cpp
  handle.cpp
  hints.cpp
  matrix.cpp
  preconditioner.cpp
  product.cpp
  reductions.cpp
  solver.cpp
  status.cpp
  triangular.cpp
  updates.cpp)
target_sources(spgpu_basics PRIVATE boundary.cpp)
target_link_libraries(spgpu_objects PRIVATE ZLIB::ZLIB)

set(objects $<TARGET_OBJECTS:spgpu_basics> $<TARGET_OBJECTS:spgpu_objects>
            $<TARGET_OBJECTS:spgpu_kernels> $<TARGET_OBJECTS:spgpu_hopper>)
add_library(spgpu_shared SHARED ${objects})
add_library(spgpu_static STATIC ${objects})
add_library(spgpu::spgpu ALIAS spgpu_shared)
add_library(spgpu::static ALIAS spgpu_static)
foreach(library spgpu_shared spgpu_static)
  spgpu_apply_settings(${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME spgpu LINKER_LANGUAGE CXX)
  # For spgpu.hpp. A parent project that has only C would fail on a feature of another language.
  target_compile_features(${library} INTERFACE
    $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17> $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>)
  target_link_libraries(${library} INTERFACE $<INSTALL_INTERFACE:CUDA::toolkit>)
endforeach()
target_link_libraries(spgpu_shared PRIVATE
  CUDA::cudart_static OpenMP::OpenMP_CXX ZLIB::ZLIB ${CMAKE_DL_LIBS})

# By their plain names, since the program that links the archive may have no C++.
set(needs ${OpenMP_CXX_LIB_NAMES} stdc++ m rt ${CMAKE_DL_LIBS})
set(SPGPU_STATIC_NEEDS z ${needs} PARENT_SCOPE)
target_link_libraries(spgpu_static INTERFACE
  CUDA::cudart_static $<BUILD_INTERFACE:ZLIB::ZLIB> $<INSTALL_INTERFACE:z> ${needs})

# For programs written for spGPU, which include its headers by their bare names.
add_library(spgpu_classic INTERFACE)
add_library(spgpu::classic ALIAS spgpu_classic)
target_include_directories(spgpu_classic INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/spgpu/classic>)
target_link_libraries(spgpu_classic INTERFACE spgpu_shared)

# Only the interface is exported. That also hides the CUDA runtime inside, so that the library and
# its client never consume each other's pending errors.
spgpu_export_only(spgpu_shared exports.map)
