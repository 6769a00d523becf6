! Strings and failures, on their way between C and Fortran. As with Fortran's own statements, a
! failure sets stat and errmsg where stat is present, and otherwise stops the program.
module spgpu_errors
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_constants
  implicit none
  private
  public :: spgpu_error_message, spgpu_status_string, spgpu_version_string
  public :: conclude, conclude_classic, fails, lacks, lacks_memory, to_c, from_c, given_or, is_well
  public :: insist

  interface
    subroutine c_reject_next_call(handle, cause) bind(c, name="spgpuFortranRejectNextCall")
      import
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: cause(*)
    end subroutine

    type(c_ptr) function c_error_message() bind(c, name="spgpuFortranErrorMessage")
      import
    end function

    pure integer(c_size_t) function c_length(string) bind(c, name="strlen")
      import
      type(c_ptr), value :: string
    end function
  end interface

contains

  function spgpu_error_message() result(message)
    character(:), allocatable :: message
    call from_c(c_error_message(), message)
  end function

  function spgpu_version_string() result(version)
    character(:), allocatable :: version
    call from_c(spgpuVersionString(), version)
  end function

  function spgpu_status_string(status) result(words)
    integer, intent(in) :: status
    character(:), allocatable :: words
    call from_c(spgpuStatusString(status), words)
  end function

  ! Neither of these two returns a string of deferred length, whose length gfortran would keep in
  ! a variable that all threads share.

  subroutine from_c(pointer, string)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable, intent(out) :: string
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(pointer, letters, [c_length(pointer)])
    allocate (character(size(letters)) :: string)
    if (len(string) > 0) string(:) = transfer(letters, string)
  end subroutine

  ! Without trailing blanks. An absent string is empty.
  function to_c(string) result(letters)
    character(*), intent(in), optional :: string
    character(kind=c_char), allocatable :: letters(:)
    letters = [c_null_char]
    if (present(string)) letters = transfer(trim(string)//c_null_char, letters)
  end function

  pure integer function given_or(default, given)
    integer, intent(in) :: default
    integer, intent(in), optional :: given
    given_or = default
    if (present(given)) given_or = given
  end function

  ! Whether the call that was given this stat has succeeded.
  logical function is_well(stat)
    integer, intent(in), optional :: stat
    is_well = given_or(spgpu_status_success, stat) == spgpu_status_success
  end function

  ! For the status of a C call.
  subroutine conclude(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    include "status.inc"
    character(:), allocatable :: message
    if (present(stat)) stat = status
    if (status == spgpu_status_success) return
    call from_c(c_error_message(), message)
    if (.not. present(stat)) error stop message
    if (present(errmsg)) errmsg = message
  end subroutine

  ! The same where more is to follow.
  logical function fails(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    include "status.inc"
    call conclude(status, stat, errmsg)
    fails = status /= spgpu_status_success
  end function

  ! For a C call without a status. The handle is null for the converters.
  subroutine conclude_classic(handle, stat, errmsg, failed)
    type(c_ptr), intent(in) :: handle
    include "status.inc"
    logical, intent(out), optional :: failed
    integer(c_int) :: status
    status = spgpuGetLastStatus(handle)
    if (present(failed)) failed = status /= spgpu_status_success
    call conclude(status, stat, errmsg)
  end subroutine

  ! The message is "call: cause".
  subroutine refuse(status, message, stat, errmsg)
    integer, intent(in) :: status
    character(*), intent(in) :: message
    include "status.inc"
    integer :: colon
    colon = index(message, ":")
    call conclude(spgpuReportFailure(status, to_c(message(:colon - 1)), &
                                     to_c(message(colon + 2:))), stat, errmsg)
  end subroutine

  ! For what only Fortran can check, such as the shapes of arrays.
  logical function lacks(condition, message, stat, errmsg)
    logical, intent(in) :: condition
    character(*), intent(in) :: message
    include "status.inc"
    lacks = .not. condition
    if (present(stat)) stat = spgpu_status_success
    if (lacks) call refuse(spgpu_status_invalid_argument, message, stat, errmsg)
  end function

  ! The same before a call that may be collective, which then fails on all ranks.
  subroutine insist(handle, condition, cause)
    type(c_ptr), intent(in) :: handle
    logical, intent(in) :: condition
    character(*), intent(in) :: cause
    if (.not. condition) call c_reject_next_call(handle, to_c(cause))
  end subroutine

  ! For the stat of an allocate statement.
  logical function lacks_memory(failure, name, stat, errmsg)
    integer, intent(in) :: failure
    character(*), intent(in) :: name
    include "status.inc"
    lacks_memory = failure /= 0
    if (lacks_memory) &
      call refuse(spgpu_status_outofmemory, name//": the host is out of memory", stat, errmsg)
  end function
end module spgpu_errors
