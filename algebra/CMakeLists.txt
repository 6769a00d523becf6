target_sources(spgpu_objects PRIVATE
  product_pattern.cu
  product_values.cu
  sum.cu
  transpose.cu)
