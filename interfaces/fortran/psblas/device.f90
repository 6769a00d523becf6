! What the classes of all four kinds share: the way to mirrors.cpp and to PSBLAS's vectors.
module psb_spgpu_device_mod
  use, intrinsic :: iso_c_binding
  use psb_base_vectordev_mod, only: getMultiVecDeviceSize
  use psb_const_mod, only: psb_err_from_subroutine_, psb_err_unit, psb_ipk_, psb_success_
  use psb_error_mod, only: psb_errpush
  use spgpu, only: spgpu_error_message, spgpu_op_c, spgpu_op_n, spgpu_op_t
  implicit none
  private
  public :: host_csr, new_stamp, is_current, mirror, forget, vector_address, op_of, info_of
  public :: refusal

  type, bind(c) :: host_csr
    integer(c_int64_t) :: pattern_stamp, values_stamp, rows, cols, entries
    type(c_ptr) :: offsets, columns, values
    integer(c_int) :: index_type, type
  end type

  interface
    integer(c_int64_t) function new_stamp() bind(c, name="spgpuPsblasStamp")
      import
    end function

    logical(c_bool) function is_current(owner, host) bind(c, name="spgpuPsblasIsCurrent")
      import
      type(c_ptr), value :: owner
      type(host_csr), intent(in) :: host
    end function

    integer(c_int) function mirror(handle, owner, host, matrix) bind(c, name="spgpuPsblasMirror")
      import
      type(c_ptr), value :: handle, owner
      type(host_csr), intent(in) :: host
      type(c_ptr), intent(out) :: matrix
    end function

    subroutine forget(owner) bind(c, name="spgpuPsblasForget")
      import
      type(c_ptr), value :: owner
    end subroutine

    type(c_ptr) function elements(device_part) bind(c, name="spgpuPsblasElements")
      import
      type(c_ptr), value :: device_part
    end function
  end interface

contains

  ! Null unless the vector has so many elements on the device.
  type(c_ptr) function vector_address(device_part, length)
    type(c_ptr), intent(in) :: device_part
    integer(psb_ipk_), intent(in) :: length
    vector_address = c_null_ptr
    if (.not. c_associated(device_part)) return
    if (getMultiVecDeviceSize(device_part) >= length) vector_address = elements(device_part)
  end function

  integer(c_int) function op_of(trans)
    character, intent(in), optional :: trans
    op_of = spgpu_op_n
    if (.not. present(trans)) return
    if (scan(trans, "Tt") > 0) op_of = spgpu_op_t
    if (scan(trans, "Cc") > 0) op_of = spgpu_op_c
  end function

  ! A failure goes on PSBLAS's stack of errors. That keeps only 40 letters, so it gets a line of its
  ! own on PSBLAS's unit for errors too.
  integer(psb_ipk_) function refusal(name, message) result(info)
    character(*), intent(in) :: name, message
    info = psb_err_from_subroutine_
    write (psb_err_unit, "(a)") message
    call psb_errpush(info, name, a_err=message)
  end function

  integer(psb_ipk_) function info_of(status, name) result(info)
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: name
    info = psb_success_
    if (status /= 0) info = refusal(name, spgpu_error_message())
  end function
end module psb_spgpu_device_mod
