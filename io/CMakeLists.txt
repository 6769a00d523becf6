target_sources(spgpu_objects PRIVATE
  archive.cpp
  array.cpp
  header.cpp
  host_matrix.cpp
  input.cpp
  lines.cpp
  matrix_market.cpp
  output.cpp
  words.cpp)
