! Products and transposes of matrices. The sum takes scalars, so it is in matrix_add.f90.in.
module spgpu_algebra
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_constants
  use spgpu_errors
  use spgpu_handles
  use spgpu_matrices
  implicit none
  private
  public :: spgpu_matrix_multiply, spgpu_matrix_transpose, spgpu_matrix_recompute

contains

  ! c = op_a(a) op_b(b)
  subroutine spgpu_matrix_multiply(handle, c, a, b, op_a, op_b, options, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(inout) :: c
    type(spgpu_matrix), intent(in) :: a, b
    integer, intent(in), optional :: op_a, op_b
    character(*), intent(in), optional :: options
    include "status.inc"
    type(c_ptr) :: created
    if (fails(spgpuMatrixMultiply(handle%address(), created, given_or(spgpu_op_n, op_a), &
                                  a%address(), given_or(spgpu_op_n, op_b), b%address(), &
                                  to_c(options)), stat, errmsg)) return
    call take_matrix(c, created, stat, errmsg)
  end subroutine

  ! c = op(a), where op is spgpu_op_t by default.
  subroutine spgpu_matrix_transpose(handle, c, a, op, options, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(inout) :: c
    type(spgpu_matrix), intent(in) :: a
    integer, intent(in), optional :: op
    character(*), intent(in), optional :: options
    include "status.inc"
    type(c_ptr) :: created
    if (fails(spgpuMatrixTranspose(handle%address(), created, given_or(spgpu_op_t, op), &
                                   a%address(), to_c(options)), stat, errmsg)) return
    call take_matrix(c, created, stat, errmsg)
  end subroutine

  subroutine spgpu_matrix_recompute(handle, c, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_matrix), intent(in) :: c
    include "status.inc"
    call conclude(spgpuMatrixRecompute(handle%address(), c%address()), stat, errmsg)
  end subroutine
end module spgpu_algebra
