target_sources(spgpu_objects PRIVATE transpose.cu)
