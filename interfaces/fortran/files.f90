! Writing matrices, and reading and writing arrays of any kind.
module spgpu_files
  use, intrinsic :: iso_c_binding
  use spgpu_arrays
  use spgpu_c_calls
  use spgpu_errors
  use spgpu_handles
  use spgpu_matrices, only: spgpu_matrix
  implicit none
  private
  public :: spgpu_matrix_write, read_array, write_array

contains

  subroutine spgpu_matrix_write(handle, a, path, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: a
    character(*), intent(in) :: path
    include "status.inc"
    call conclude(spgpuMatrixWrite(handle%address(), a%address(), to_c(path)), stat, errmsg)
  end subroutine

  subroutine read_array(handle, array, value_type, path, options, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    class(device_array), intent(inout) :: array
    integer, intent(in) :: value_type
    character(*), intent(in) :: path
    character(*), intent(in), optional :: options
    include "status.inc"
    type(c_ptr) :: values
    integer(c_int64_t) :: extents(2)
    integer(c_int) :: status
    if (present(options)) then
      status = spgpuArrayReadAs(handle%address(), values, value_type, extents(1), extents(2), &
                                to_c(path), to_c(options))
    else
      status = spgpuArrayRead(handle%address(), values, value_type, extents(1), extents(2), &
                              to_c(path))
    end if
    if (fails(status, stat, errmsg)) return
    call adopt_array(handle, array, values, extents, int(spgpu_size_of(value_type), c_int64_t))
  end subroutine

  subroutine write_array(handle, array, value_type, path, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    class(device_array), intent(in) :: array
    integer, intent(in) :: value_type
    character(*), intent(in) :: path
    include "status.inc"
    if (lacks(array%exists(), "spgpu_array_write: array is not allocated", stat, errmsg)) return
    call conclude(spgpuArrayWrite(handle%address(), array%address(), value_type, array%rows(), &
                                  array%columns(), array%pitch(), to_c(path)), stat, errmsg)
  end subroutine
end module spgpu_files
