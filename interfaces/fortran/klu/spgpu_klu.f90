! The one call of libspgpu_cholmod that needs none of CHOLMOD's types.
module spgpu_klu
  use spgpu_c_klu_calls
  use spgpu_errors
  use spgpu_handles
  implicit none
  private
  public :: spgpu_enable_klu

contains

  subroutine spgpu_enable_klu(handle, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    include "status.inc"
    call conclude(spgpuEnableKlu(handle%address()), stat, errmsg)
  end subroutine
end module spgpu_klu
