target_sources(spgpu_objects PRIVATE
  dense/dispatch.cpp
  dense/host.cpp
  host/block.cpp
  host/product.cpp
  host/reduction.cpp
  host/update.cpp
  indexed.cu)

add_library(spgpu_kernels OBJECT
  cuda/block.cu
  cuda/csr.cu
  cuda/diagonal.cu
  cuda/ellpack.cu
  cuda/mixed.cu
  cuda/padded_ell.cu
  cuda/raw_csr.cu
  cuda/reduction.cu
  cuda/update.cu
  dense/inner.cu
  dense/narrow.cu
  dense/narrow_warps.cu
  dense/outer.cu
  dense/tall.cu
  dense/tiled.cu
  dense/vector.cu)
spgpu_apply_settings(spgpu_kernels)

# These instructions exist on one kind of GPU alone, whichever others the build is for.
add_library(spgpu_hopper OBJECT dense/narrow_groups.cu)
spgpu_apply_settings(spgpu_hopper)
set_target_properties(spgpu_hopper PROPERTIES CUDA_ARCHITECTURES OFF)
target_compile_options(spgpu_hopper PRIVATE -gencode=arch=compute_90a,code=sm_90a)
