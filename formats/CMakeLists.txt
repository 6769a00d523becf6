target_sources(spgpu_objects PRIVATE
  canonical.cu
  classic/blocks.cpp
  classic/diagonal.cpp
  classic/ellpack.cpp
  csr.cu
  csr_layout.cu
  diagonal.cu
  ellpack.cu
  feed.cu
  layout.cu
  long_rows.cu
  mixed.cu
  popular.cu
  ranking.cu
  statistics.cu)
