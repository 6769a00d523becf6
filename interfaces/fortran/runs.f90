! The arrays that a matrix is made from or written to, in one form.
module spgpu_runs
  use, intrinsic :: iso_c_binding
  use spgpu_arrays
  use spgpu_constants
  implicit none
  private
  public :: run, run_of

  ! Contiguous indices or values, on the host or a device.
  type :: run
    type(c_ptr) :: address
    integer(c_int64_t) :: length
    integer :: code  ! spgpu_index_32 or 64, or one of spgpu_values_.
  end type

  interface run_of
    module procedure run_of_32, run_of_64, run_on_device
  end interface

contains

  type(run) function run_of_32(indices)
    integer(c_int32_t), intent(in), contiguous, target :: indices(:)
    run_of_32 = run(c_null_ptr, size(indices, kind=c_int64_t), spgpu_index_32)
    if (run_of_32%length > 0) run_of_32%address = c_loc(indices)
  end function

  type(run) function run_of_64(indices)
    integer(c_int64_t), intent(in), contiguous, target :: indices(:)
    run_of_64 = run(c_null_ptr, size(indices, kind=c_int64_t), spgpu_index_64)
    if (run_of_64%length > 0) run_of_64%address = c_loc(indices)
  end function

  ! Anything but one column gets a length that no call accepts.
  type(run) function run_on_device(array, code)
    class(device_array), intent(in) :: array
    integer, intent(in) :: code
    run_on_device = run(array%address(), array%rows(), code)
    if (array%columns() /= 1) run_on_device%length = -1
  end function
end module spgpu_runs
