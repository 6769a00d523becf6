! The dense calls that exist for one kind only. An int16 holds the bits of a 16-bit float.
module spgpu_single_kind
  use, intrinsic :: iso_c_binding
  use spgpu_arrays
  use spgpu_c_calls
  use spgpu_constants
  use spgpu_dense_shapes
  use spgpu_errors
  use spgpu_handles
  use spgpu_typed_array_d, only: spgpu_array_d
  use spgpu_typed_array_int16, only: spgpu_array_int16
  use spgpu_typed_array_int32, only: spgpu_array_int32
  use spgpu_typed_array_int8, only: spgpu_array_int8
  use spgpu_typed_array_s, only: spgpu_array_s
  implicit none
  private
  public :: spgpu_gemm_int8, spgpu_gemm_fp16, spgpu_gemm_bf16, spgpu_mdot_gram

contains

  subroutine spgpu_gemm_int8(handle, alpha, a, b, beta, c, op_a, op_b, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    integer(c_int32_t), intent(in) :: alpha, beta
    type(spgpu_array_int8), intent(in) :: a, b
    type(spgpu_array_int32), intent(in) :: c
    integer, intent(in), optional :: op_a, op_b
    include "status.inc"
    integer(c_int64_t) :: depth
    if (is_no_gemm("spgpu_gemm_int8", a, op_a, b, op_b, c, depth, stat, errmsg)) return
    call conclude(spgpuGemmInt8(handle%address(), given_or(spgpu_op_n, op_a), given_or(spgpu_op_n, &
                                                                                       op_b), &
                                c%rows(), c%columns(), depth, alpha, a%address(), a%pitch(), &
                                b%address(), b%pitch(), beta, c%address(), c%pitch()), stat, errmsg)
  end subroutine

  subroutine spgpu_gemm_fp16(handle, alpha, a, b, beta, c, op_a, op_b, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    real(c_float), intent(in) :: alpha, beta
    type(spgpu_array_int16), intent(in) :: a, b
    type(spgpu_array_s), intent(in) :: c
    integer, intent(in), optional :: op_a, op_b
    include "status.inc"
    integer(c_int64_t) :: depth
    if (is_no_gemm("spgpu_gemm_fp16", a, op_a, b, op_b, c, depth, stat, errmsg)) return
    call conclude(spgpuGemmFp16(handle%address(), given_or(spgpu_op_n, op_a), given_or(spgpu_op_n, &
                                                                                       op_b), &
                                c%rows(), c%columns(), depth, alpha, a%address(), a%pitch(), &
                                b%address(), b%pitch(), beta, c%address(), c%pitch()), stat, errmsg)
  end subroutine

  subroutine spgpu_gemm_bf16(handle, alpha, a, b, beta, c, op_a, op_b, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    real(c_float), intent(in) :: alpha, beta
    type(spgpu_array_int16), intent(in) :: a, b
    type(spgpu_array_s), intent(in) :: c
    integer, intent(in), optional :: op_a, op_b
    include "status.inc"
    integer(c_int64_t) :: depth
    if (is_no_gemm("spgpu_gemm_bf16", a, op_a, b, op_b, c, depth, stat, errmsg)) return
    call conclude(spgpuGemmBf16(handle%address(), given_or(spgpu_op_n, op_a), given_or(spgpu_op_n, &
                                                                                       op_b), &
                                c%rows(), c%columns(), depth, alpha, a%address(), a%pitch(), &
                                b%address(), b%pitch(), beta, c%address(), c%pitch()), stat, errmsg)
  end subroutine

  ! results(i, j) is the dot of a's column i and b's column j.
  subroutine spgpu_mdot_gram(handle, a, b, results, stat, errmsg)
    type(spgpu_handle), intent(in) :: handle
    type(spgpu_array_d), intent(in) :: a, b
    real(c_double), intent(inout) :: results(:, :)
    include "status.inc"
    if (are_unlike("spgpu_mdot_gram", a, b, stat=stat, errmsg=errmsg)) return
    if (lacks(all(shape(results) == a%columns()), &
              "spgpu_mdot_gram: each pair of columns needs a result", stat, errmsg)) return
    call spgpuDmdotGram(handle%address(), results, int(a%rows()), a%address(), b%address(), &
                        int(a%columns()), int(a%pitch()))
    call conclude_classic(handle%address(), stat, errmsg)
  end subroutine
end module spgpu_single_kind
