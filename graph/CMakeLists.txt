target_sources(spgpu_objects PRIVATE
  coarsening.cpp
  compression.cu
  dissection.cpp
  graph.cpp
  minimum_degree.cpp
  separator.cpp)
