target_sources(spgpu_basics PRIVATE options.cpp)
target_sources(spgpu_objects PRIVATE
  choice.cpp
  clustering.cu
  csr_source.cpp
  formula.cpp
  hints.cu
  matrix.cpp
  multiply.cpp
  plan.cpp
  raw_product.cpp
  rules.cpp
  triangle.cpp)
