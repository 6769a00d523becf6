! Handles and their streams. A stream is CUDA's own object, and stays a c_ptr.
module spgpu_handles
  use, intrinsic :: iso_c_binding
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
    integer(c_int) function c_create(handle, device) bind(c, name="spgpuCreate")
      import
      type(c_ptr), intent(out) :: handle
      integer(c_int), value :: device
    end function

    subroutine c_destroy(handle) bind(c, name="spgpuDestroy")
      import
      type(c_ptr), value :: handle
    end subroutine

    integer(c_int) function c_device_name(handle, name, reason) bind(c, name="spgpuGetDeviceName")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: name, reason
    end function

    integer(c_int) function c_synchronize(handle) bind(c, name="spgpuSynchronize")
      import
      type(c_ptr), value :: handle
    end function

    subroutine c_stream_create(handle, stream) bind(c, name="spgpuStreamCreate")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: stream
    end subroutine

    subroutine c_stream_destroy(stream) bind(c, name="spgpuStreamDestroy")
      import
      type(c_ptr), value :: stream
    end subroutine

    subroutine c_set_stream(handle, stream) bind(c, name="spgpuSetStream")
      import
      type(c_ptr), value :: handle, stream
    end subroutine

    type(c_ptr) function c_get_stream(handle) bind(c, name="spgpuGetStream")
      import
      type(c_ptr), value :: handle
    end function

    integer(c_int) function c_check_release(handle) bind(c, name="spgpuFortranCheckRelease")
      import
      type(c_ptr), value :: handle
    end function

    integer(c_size_t) function c_size_of(values) bind(c, name="spgpuSizeOf")
      import
      integer(c_int), value :: values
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
    call c_destroy(handle)
  end subroutine

  ! device is spgpu_device_auto by default.
  subroutine spgpu_create(handle, device, stat, errmsg)
    type(spgpu_handle), intent(inout) :: handle
    integer, intent(in), optional :: device
    include "status.inc"
    type(c_ptr) :: created
    if (fails(c_create(created, given_or(spgpu_device_auto, device)), stat, errmsg)) return
    if (fails(c_check_release(created), stat, errmsg)) then
      call c_destroy(created)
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
    if (fails(c_device_name(handle%address(), c_name, c_reason), stat, errmsg)) return
    call c_f_pointer(handle%address(), fields)
    if (present(device)) device = fields%device
    if (present(name)) call from_c(c_name, name)
    if (present(reason)) call from_c(c_reason, reason)
  end subroutine

  subroutine spgpu_synchronize(handle, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    include "status.inc"
    call conclude(c_synchronize(handle%address()), stat, errmsg)
  end subroutine

  subroutine spgpu_stream_create(handle, stream, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(c_ptr), intent(out) :: stream
    include "status.inc"
    call c_stream_create(handle%address(), stream)
    call conclude_classic(handle%address(), stat, errmsg)
  end subroutine

  subroutine spgpu_stream_destroy(stream, stat, errmsg)
    type(c_ptr), intent(inout) :: stream
    include "status.inc"
    call c_stream_destroy(stream)
    stream = c_null_ptr
    call conclude_classic(c_null_ptr, stat, errmsg)
  end subroutine

  ! c_null_ptr selects the handle's default stream.
  subroutine spgpu_set_stream(handle, stream, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(c_ptr), intent(in) :: stream
    include "status.inc"
    call c_set_stream(handle%address(), stream)
    call conclude_classic(c_null_ptr, stat, errmsg)
  end subroutine

  type(c_ptr) function spgpu_get_stream(handle)
    type(spgpu_handle), intent(in) :: handle
    spgpu_get_stream = c_get_stream(handle%address())
  end function

  ! The bytes of one value; 0 for an unknown code.
  integer function spgpu_size_of(value_type)
    integer, intent(in) :: value_type
    spgpu_size_of = int(c_size_of(value_type))
  end function
end module spgpu_handles
