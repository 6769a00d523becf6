target_sources(spgpu_objects PRIVATE
  core/columns.cu
  core/operator.cpp
  core/preconditioner.cpp
  core/replay.cpp
  krylov/bicgstab.cu
  krylov/block_cg.cu
  krylov/cg.cu
  krylov/gmres.cu
  krylov/group.cpp
  krylov/options.cpp
  krylov/pace.cpp
  krylov/solver.cpp
  preconditioners/chebyshev.cu
  preconditioners/identity.cpp
  preconditioners/jacobi.cu
  preconditioners/options.cpp)
