target_sources(spgpu_objects PRIVATE
  analysis.cu
  assembly.cu
  assembly_tree.cpp
  cholesky.cu
  elimination_tree.cpp
  inverse_iteration.cu
  options.cpp
  ordering.cpp
  schedule.cpp
  supernodes.cpp)
