target_sources(spgpu_objects PRIVATE
  bicgstab.cu
  block_cg.cu
  cg.cu
  chebyshev.cu
  columns.cu
  gmres.cu
  group.cpp
  jacobi.cu
  operator.cpp
  options.cpp
  pace.cpp
  replay.cpp
  solver.cpp)
