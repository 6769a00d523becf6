target_sources(spgpu_basics PRIVATE
  error.cpp
  mailbox.cpp
  memory.cpp
  owned.cpp
  queue.cpp
  residence.cpp)
target_sources(spgpu_objects PRIVATE
  context.cpp
  option_words.cpp
  primitives.cu
  primitives_host.cpp
  scratch.cpp)
