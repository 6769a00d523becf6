add_library(spgpu_client STATIC
  arrays.cpp
  cholmod_reader.cpp
  client.cpp
  eigenproblem.cpp
  system.cpp
  traits.cpp
  uploaded_csr.cpp)
spgpu_apply_settings(spgpu_client)
target_link_libraries(spgpu_client PUBLIC spgpu_static spgpu_matrices CUDA::cudart_static)
if(TARGET spgpu_cholmod_objects)
  target_link_libraries(spgpu_client PUBLIC spgpu_cholmod_objects)
endif()
