target_sources(spgpu_objects PRIVATE
  dense/dispatch.cpp
  dense/host.cpp
  frontal/factor_host.cpp
  frontal/solve_host.cpp
  product/block_host.cpp
  product/host.cpp
  small/hermitian.cpp
  triangular/solve.cu
  vector/indexed.cu
  vector/reduction_host.cpp
  vector/update_host.cpp)

add_library(spgpu_kernels OBJECT
  dense/inner.cu
  dense/narrow.cu
  dense/narrow_warps.cu
  dense/outer.cu
  dense/tall.cu
  dense/tiled.cu
  dense/vector.cu
  frontal/cholesky.cu
  frontal/pivoted.cu
  product/block.cu
  product/blocked.cu
  product/clustered.cu
  product/csr.cu
  product/diagonal.cu
  product/ellpack.cu
  product/mixed.cu
  product/padded_ell.cu
  product/raw_csr.cu
  product/stencil.cu
  vector/reduction.cu
  vector/update.cu)
spgpu_apply_settings(spgpu_kernels)

# These instructions exist on one kind of GPU alone, whichever others the build is for.
add_library(spgpu_hopper OBJECT dense/narrow_groups.cu)
spgpu_apply_settings(spgpu_hopper)
set_target_properties(spgpu_hopper PROPERTIES CUDA_ARCHITECTURES OFF)
target_compile_options(spgpu_hopper PRIVATE -gencode=arch=compute_90a,code=sm_90a)
