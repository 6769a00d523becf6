target_sources(spgpu_objects PRIVATE
  fill.cu
  incomplete.cu
  levels.cu
  product_blocks.cu
  product_merge.cu
  product_pattern.cu
  product_values.cu
  submatrix.cu
  sum.cu
  transpose.cu)
