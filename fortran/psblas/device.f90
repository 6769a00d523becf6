! What the storage classes of all four kinds share: the way to mirrors.cpp and to PSBLAS's vectors.
module psb_spgpu_device_mod
  use, intrinsic :: iso_c_binding
  use psb_const_mod, only: psb_err_from_subroutine_, psb_err_unit, psb_ipk_, psb_success_
  use psb_error_mod, only: psb_errpush
  use spgpu, only: spgpu_error_message
  implicit none
  private
  public :: host_csr, new_stamp, is_current, mirror, forget, vector_address, info_of

  type, bind(c) :: host_csr
    integer(c_int64_t) :: pattern_stamp, values_stamp, rows, cols, entries
    type(c_ptr) :: offsets, columns, values
    integer(c_int) :: index_type, type
  end type

  ! What a CUDA vector's deviceVect points to.
  type, bind(c) :: device_vector
    integer(c_int) :: count, size, pitch
    type(c_ptr) :: elements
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
  end interface

contains

  ! Null unless the vector has so many elements on the device.
  type(c_ptr) function vector_address(device_part, length)
    type(c_ptr), intent(in) :: device_part
    integer(psb_ipk_), intent(in) :: length
    type(device_vector), pointer :: vector
    vector_address = c_null_ptr
    if (.not. c_associated(device_part)) return
    call c_f_pointer(device_part, vector)
    if (vector%size >= length) vector_address = vector%elements
  end function

  ! A failure goes on PSBLAS's stack of errors. That keeps only 40 letters, so it gets a line of its
  ! own on PSBLAS's unit for errors too.
  integer(psb_ipk_) function info_of(status, name) result(info)
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: name
    info = psb_success_
    if (status == 0) return
    info = psb_err_from_subroutine_
    write (psb_err_unit, "(a)") spgpu_error_message()
    call psb_errpush(info, name, a_err=spgpu_error_message())
  end function
end module psb_spgpu_device_mod
