! Writing matrices, and reading and writing arrays of any kind.
module spgpu_files
  use, intrinsic :: iso_c_binding
  use spgpu_arrays
  use spgpu_errors
  use spgpu_handles
  use spgpu_matrices, only: spgpu_matrix
  implicit none
  private
  public :: spgpu_matrix_write, read_array, write_array

  interface
    integer(c_int) function c_write_matrix(handle, a, path) bind(c, name="spgpuMatrixWrite")
      import
      type(c_ptr), value :: handle, a
      character(kind=c_char), intent(in) :: path(*)
    end function

    integer(c_int) function c_read(handle, values, type, rows, cols, path) &
      bind(c, name="spgpuArrayRead")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: values
      integer(c_int), value :: type
      integer(c_int64_t), intent(out) :: rows, cols
      character(kind=c_char), intent(in) :: path(*)
    end function

    integer(c_int) function c_write(handle, values, type, rows, cols, ld, path) &
      bind(c, name="spgpuArrayWrite")
      import
      type(c_ptr), value :: handle, values
      integer(c_int), value :: type
      integer(c_int64_t), value :: rows, cols, ld
      character(kind=c_char), intent(in) :: path(*)
    end function
  end interface

contains

  subroutine spgpu_matrix_write(handle, a, path, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: a
    character(*), intent(in) :: path
    include "status.inc"
    call conclude(c_write_matrix(handle%address(), a%address(), to_c(path)), stat, errmsg)
  end subroutine

  subroutine read_array(handle, array, value_type, path, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    class(device_array), intent(inout) :: array
    integer, intent(in) :: value_type
    character(*), intent(in) :: path
    include "status.inc"
    type(c_ptr) :: values
    integer(c_int64_t) :: extents(2)
    if (fails(c_read(handle%address(), values, value_type, extents(1), extents(2), to_c(path)), &
              stat, errmsg)) return
    call adopt_array(handle, array, values, extents, int(spgpu_size_of(value_type), c_int64_t))
  end subroutine

  subroutine write_array(handle, array, value_type, path, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    class(device_array), intent(in) :: array
    integer, intent(in) :: value_type
    character(*), intent(in) :: path
    include "status.inc"
    if (lacks(array%exists(), "spgpu_array_write: array is not allocated", stat, errmsg)) return
    call conclude(c_write(handle%address(), array%address(), value_type, array%rows(), &
                          array%columns(), array%pitch(), to_c(path)), stat, errmsg)
  end subroutine
end module spgpu_files
