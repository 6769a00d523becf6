target_sources(spgpu_objects PRIVATE
  cuda/block.cu
  cuda/csr.cu
  cuda/diagonal.cu
  cuda/ellpack.cu
  cuda/mixed.cu
  host/block.cpp
  host/product.cpp)
