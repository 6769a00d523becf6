! Handles and their streams. A stream is CUDA's own object, and stays a c_ptr.
module spgpu_handles
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_constants
  use spgpu_errors
  use spgpu_objects
  implicit none
  private
  public :: spgpu_handle, spgpu_create, spgpu_get_device, spgpu_synchronize, spgpu_size_of
  public :: spgpu_stream_create, spgpu_stream_destroy, spgpu_set_stream, spgpu_get_stream

  type, extends(shared_object) :: spgpu_handle
  contains
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

  ! The first fields of SpgpuHandleStruct.
  type, bind(c) :: handle_fields
    type(c_ptr) :: current_stream, default_stream
    integer(c_int) :: device
  end type

  interface
    integer(c_int) function c_check_release(handle) bind(c, name="spgpuFortranCheckRelease")
      import
      type(c_ptr), value :: handle
    end function
  end interface

contains

  impure elemental subroutine assign(self, other)
    class(spgpu_handle), intent(inout) :: self
    type(spgpu_handle), intent(in) :: other
    call share(self, other)
  end subroutine

  subroutine destroy_handle(handle) bind(c, name="")
    type(c_ptr), value :: handle
    call spgpuDestroy(handle)
  end subroutine

  ! device is spgpu_device_auto by default.
  subroutine spgpu_create(handle, device, stat, errmsg)
    type(spgpu_handle), intent(inout) :: handle
    integer, intent(in), optional :: device
    include "status.inc"
    type(c_ptr) :: created
    if (fails(spgpuCreate(created, given_or(spgpu_device_auto, device)), stat, errmsg)) return
    if (fails(c_check_release(created), stat, errmsg)) then
      call spgpuDestroy(created)
    else
      call adopt(handle, created, destroy_handle)
    end if
  end subroutine

  ! The GPU's number or spgpu_device_host, its name, and why the handle runs there.
  subroutine spgpu_get_device(handle, device, name, reason, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    integer, intent(out), optional :: device
    character(:), allocatable, intent(out), optional :: name, reason
    include "status.inc"
    type(c_ptr) :: c_name, c_reason
    type(handle_fields), pointer :: fields
    if (fails(spgpuGetDeviceName(handle%address(), c_name, c_reason), stat, errmsg)) return
    call c_f_pointer(handle%address(), fields)
    if (present(device)) device = fields%device
    if (present(name)) call from_c(c_name, name)
    if (present(reason)) call from_c(c_reason, reason)
  end subroutine

  subroutine spgpu_synchronize(handle, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    include "status.inc"
    call conclude(spgpuSynchronize(handle%address()), stat, errmsg)
  end subroutine

  subroutine spgpu_stream_create(handle, stream, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(c_ptr), intent(out) :: stream
    include "status.inc"
    call spgpuStreamCreate(handle%address(), stream)
    call conclude_classic(handle%address(), stat, errmsg)
  end subroutine

  subroutine spgpu_stream_destroy(stream, stat, errmsg)
    type(c_ptr), intent(inout) :: stream
    include "status.inc"
    call spgpuStreamDestroy(stream)
    stream = c_null_ptr
    call conclude_classic(c_null_ptr, stat, errmsg)
  end subroutine

  ! c_null_ptr selects the handle's default stream.
  subroutine spgpu_set_stream(handle, stream, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(c_ptr), intent(in) :: stream
    include "status.inc"
    call spgpuSetStream(handle%address(), stream)
    call conclude_classic(c_null_ptr, stat, errmsg)
  end subroutine

  type(c_ptr) function spgpu_get_stream(handle)
    type(spgpu_handle), intent(in) :: handle
    spgpu_get_stream = spgpuGetStream(handle%address())
  end function

  ! The bytes of one value; 0 for an unknown code.
  integer function spgpu_size_of(value_type)
    integer, intent(in) :: value_type
    spgpu_size_of = int(spgpuSizeOf(value_type))
  end function
end module spgpu_handles
