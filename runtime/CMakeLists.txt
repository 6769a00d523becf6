target_sources(spgpu_basics PRIVATE
  cuda_driver.cpp
  error.cpp
  error_text.cpp
  fork.cpp
  graph_builder.cpp
  launch.cpp
  phases.cpp
  pinned_buffer.cpp
  readback.cpp
  memory.cpp
  option_words.cpp
  owned.cpp
  pool.cpp
  queue.cpp
  residence.cpp
  staging.cpp)
target_sources(spgpu_objects PRIVATE
  context.cpp
  graph_holders.cpp
  primitives.cu
  primitives_host.cpp
  scratch.cpp
  stream_scratch.cpp)
