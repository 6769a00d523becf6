! What the Fortran tests share. A program's argument is "host" or "gpu".
module checks
  use spgpu
  implicit none
  private
  public :: handle, stat, errmsg, open_handle, expect, expect_failure, finish, skip_without_gpu

  type(spgpu_handle), protected :: handle
  integer :: stat
  character(300) :: errmsg
  integer :: failures = 0, checked = 0

contains

  subroutine skip_without_gpu(reason)
    character(*), intent(in) :: reason
    character :: required
    call get_environment_variable("SPGPU_REQUIRE_GPU", required)
    if (required == "1") error stop reason
    print "(2a)", "skipped: ", reason
    stop 77, quiet=.true.
  end subroutine

  subroutine open_handle()
    character(4) :: backend
    call get_command_argument(1, backend)
    call spgpu_create(handle, merge(0, spgpu_device_host, backend == "gpu"), stat, errmsg)
    if (stat /= spgpu_status_success) call skip_without_gpu(trim(errmsg))
  end subroutine

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    checked = checked + 1
    if (holds) return
    print "(2a)", "failed: ", what
    failures = failures + 1
  end subroutine

  ! Of the call that was given this module's stat and errmsg.
  subroutine expect_failure(words, status)
    character(*), intent(in) :: words
    integer, intent(in), optional :: status
    integer :: expected
    expected = spgpu_status_invalid_argument
    if (present(status)) expected = status
    call expect(stat == expected .and. index(errmsg, words) > 0, words//", but "//trim(errmsg))
    errmsg = ""
  end subroutine

  subroutine finish()
    print "(i0, a, i0, a)", checked, " checks, ", failures, " failed"
    if (failures > 0 .or. checked == 0) error stop
  end subroutine
end module checks
