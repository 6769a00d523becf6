# The tests share the client, and have no use for the peer.
add_library(spgpu_client STATIC client.cpp)
spgpu_apply_settings(spgpu_client)
target_link_libraries(spgpu_client PUBLIC spgpu_static CUDA::cudart_static)

add_library(spgpu_bench STATIC
  operands.cu
  peer.cpp
  peer_formats.cu
  reference.cpp
  runner.cpp
  timer.cpp
  workload.cpp)
spgpu_apply_settings(spgpu_bench)
target_link_libraries(spgpu_bench PUBLIC spgpu_client spgpu_matrices PRIVATE CUDA::cusparse)
