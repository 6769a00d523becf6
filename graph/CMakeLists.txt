target_sources(spgpu_objects PRIVATE
  bandwidth.cpp
  clusters.cu
  coarsening.cpp
  compression.cu
  dissection.cpp
  graph.cpp
  level_structure.cpp
  matching.cpp
  minimum_degree.cpp
  regrouping.cpp
  separator.cpp)
