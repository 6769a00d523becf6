target_sources(spgpu_objects PRIVATE
  archive.cpp
  array.cpp
  assemble.cpp
  entries.cpp
  entry_parser.cpp
  header.cpp
  input.cpp
  lines.cpp
  matrix_market.cpp
  output.cpp
  words.cpp
  writer.cpp)
