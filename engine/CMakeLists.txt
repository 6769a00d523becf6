target_sources(spgpu_objects PRIVATE
  choice.cpp
  matrix.cpp
  multiply.cpp
  options.cpp
  plan.cpp
  raw_product.cpp
  rules.cpp)
