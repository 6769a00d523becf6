target_sources(spgpu_objects PRIVATE
  context.cpp
  error.cpp
  mailbox.cpp
  memory.cpp
  option_words.cpp
  primitives.cu
  primitives_host.cpp
  queue.cpp
  scratch.cpp)
