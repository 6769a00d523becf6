! What the dense products make of their arrays' shapes.
module spgpu_dense_shapes
  use, intrinsic :: iso_c_binding
  use spgpu_arrays
  use spgpu_constants
  use spgpu_errors
  implicit none
  private
  public :: shape_of, is_vector, increment, is_no_gemm

contains

  ! That of op(a).
  function shape_of(a, op) result(extents)
    class(device_array), intent(in) :: a
    integer, intent(in), optional :: op
    integer(c_int64_t) :: extents(2)
    extents = [a%rows(), a%columns()]
    if (given_or(spgpu_op_n, op) /= spgpu_op_n) extents = extents([2, 1])
  end function

  ! A column or a row.
  logical function is_vector(x, length)
    class(device_array), intent(in) :: x
    integer(c_int64_t), intent(in) :: length
    is_vector = has_shape(x, length) .or. has_shape(x, 1_c_int64_t, length)
  end function

  integer(c_int64_t) function increment(x)
    class(device_array), intent(in) :: x
    increment = merge(1_c_int64_t, x%pitch(), x%columns() == 1)
  end function

  ! Otherwise it gives the length of the sums.
  logical function is_no_gemm(name, a, op_a, b, op_b, c, depth, stat, errmsg)
    character(*), intent(in) :: name
    class(device_array), intent(in) :: a, b, c
    integer, intent(in), optional :: op_a, op_b
    integer(c_int64_t), intent(out) :: depth
    include "status.inc"
    integer(c_int64_t) :: left(2), right(2)
    left = shape_of(a, op_a)
    right = shape_of(b, op_b)
    depth = left(2)
    is_no_gemm = lacks(right(1) == depth .and. has_shape(c, left(1), right(2)), &
                       name//": the shapes of op(a), op(b) and c do not fit", stat, errmsg)
  end function
end module spgpu_dense_shapes
