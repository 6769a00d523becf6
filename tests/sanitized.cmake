# The tests again, on a library whose host code has ASan and UBSan. ./dev sanitize builds and runs it.

# The GPU's kernels take most of the build and never run here, so their objects are used as they are.
set(instrumented)
foreach(objects spgpu_basics spgpu_objects)
  get_target_property(sources ${objects} SOURCES)
  list(APPEND instrumented ${sources})
endforeach()
add_library(spgpu_sanitized OBJECT EXCLUDE_FROM_ALL ${instrumented})
spgpu_apply_settings(spgpu_sanitized)
set_target_properties(spgpu_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set(flags -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all -g1 -O1)
# With sanitizers GCC gives this warning for its own <regex>. The ordinary build keeps it.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND flags -Wno-maybe-uninitialized)
endif()
list(JOIN flags , for_nvcc)
target_compile_options(spgpu_sanitized PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:${flags}>" $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${for_nvcc}>)
# The device code of the other sources never runs here either.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  target_compile_options(spgpu_sanitized PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-fdevice-syntax-only>)
endif()
target_link_libraries(spgpu_sanitized PRIVATE ZLIB::ZLIB)

# Its objects come first, so that the linker takes their copies of inline functions, and nothing of
# the same name from libspgpu.a.
add_executable(sanitized_tests EXCLUDE_FROM_ALL $<TARGET_OBJECTS:spgpu_sanitized>)
spgpu_apply_settings(sanitized_tests)
target_link_libraries(sanitized_tests PRIVATE test_objects)
target_link_options(sanitized_tests PRIVATE -fsanitize=address -fsanitize=undefined)
add_dependencies(sanitized_tests spgpu_command spgpu_shared)
