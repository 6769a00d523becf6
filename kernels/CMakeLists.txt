target_sources(spgpu_objects PRIVATE
  cuda/block.cu
  cuda/csr.cu
  cuda/diagonal.cu
  cuda/ellpack.cu
  cuda/mixed.cu
  cuda/padded_ell.cu
  cuda/raw_csr.cu
  cuda/reduction.cu
  cuda/update.cu
  host/block.cpp
  host/product.cpp
  host/reduction.cpp
  host/update.cpp
  indexed.cu)
