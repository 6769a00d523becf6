target_sources(spgpu_objects PRIVATE
  header.cpp
  host_matrix.cpp
  lines.cpp
  matrix_market.cpp
  words.cpp)
