program release_main
  use spgpu
  implicit none
  type(spgpu_handle) :: handle
  call spgpu_create(handle)
end program
