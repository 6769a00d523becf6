add_library(spgpu_matrices STATIC generators.cpp patterns.cpp problems.cpp)
spgpu_apply_settings(spgpu_matrices)
target_link_libraries(spgpu_matrices PUBLIC spgpu_static OpenMP::OpenMP_CXX)
