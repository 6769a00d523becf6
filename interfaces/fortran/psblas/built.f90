! What the preconditioners of all four kinds share: the library's object, and the handle for it.
module psb_spgpu_built_mod
  use, intrinsic :: iso_c_binding
  use psb_cuda_env_mod, only: psb_cudaGetHandle
  use psb_spgpu_device_mod, only: host_csr
  use spgpu_c_calls
  use spgpu_constants
  use spgpu_errors, only: from_c, to_c
  use spgpu_handles, only: spgpu_create, spgpu_handle
  use spgpu_objects
  implicit none
  private

  type, extends(shared_object), public :: built_preconditioner
    logical :: is_on_gpu = .false.
    type(spgpu_handle), private :: on_host
  contains
    procedure :: handle, build, build_from_host, share_with, free, bytes, describe
  end type

contains

  type(c_ptr) function handle(self)
    class(built_preconditioner), intent(in) :: self
    handle = self%on_host%address()
    if (self%is_on_gpu) handle = psb_cudaGetHandle()
  end function

  subroutine destroy(preconditioner) bind(c, name="")
    type(c_ptr), value :: preconditioner
    integer(c_int) :: ignored
    ignored = spgpuPreconditionerDestroy(preconditioner)
  end subroutine

  subroutine free(self)
    class(built_preconditioner), intent(inout) :: self
    call spgpu_destroy(self)
  end subroutine

  subroutine share_with(self, other)
    class(built_preconditioner), intent(inout) :: self
    type(built_preconditioner), intent(in) :: other
    call share(self, other)
    self%is_on_gpu = other%is_on_gpu
    self%on_host = other%on_host
  end subroutine

  ! As with PSBLAS's own, new values in the matrix change nothing until it is built again.
  integer(c_int) function build(self, matrix, options) result(status)
    class(built_preconditioner), intent(inout) :: self
    type(c_ptr), intent(in) :: matrix
    character(*), intent(in) :: options
    type(c_ptr) :: created
    self%is_on_gpu = c_associated(psb_cudaGetHandle())
    status = spgpuPreconditionerCreate(self%handle(), created, matrix, &
                                       to_c("refresh=manual "//options))
    if (status == 0) call adopt(self, created, destroy)
  end function

  integer(c_int) function build_from_host(self, host, options, coordinates) result(status)
    class(built_preconditioner), intent(inout) :: self
    type(host_csr), intent(in) :: host
    character(*), intent(in) :: options
    real(c_double), intent(in), contiguous, target, optional :: coordinates(:, :)
    type(c_ptr) :: matrix
    integer(c_int) :: ignored
    status = 0
    self%is_on_gpu = c_associated(psb_cudaGetHandle())
    if (.not. self%is_on_gpu) call spgpu_create(self%on_host, spgpu_device_host, status)
    if (status /= 0) return
    status = spgpuMatrixCreateCsr(self%handle(), matrix, host%type, host%rows, host%cols, &
                                  host%entries, host%index_type, host%offsets, host%index_type, &
                                  host%columns, host%values, 1, to_c())
    if (status == 0 .and. present(coordinates) .and. host%rows > 0) then
      status = spgpuMatrixSetCoordinates(self%handle(), matrix, spgpu_col_major, &
                                         size(coordinates, 1, c_int64_t), &
                                         size(coordinates, 2, c_int64_t), c_loc(coordinates), &
                                         size(coordinates, 1, c_int64_t))
    end if
    if (status == 0) status = self%build(matrix, options)
    ignored = spgpuMatrixDestroy(matrix)  ! The preconditioner keeps it alive.
  end function

  ! Lines of key=value, or none before it is built.
  subroutine find_facts(self, facts)
    type(built_preconditioner), intent(in) :: self
    character(:), allocatable, intent(out) :: facts
    type(c_ptr) :: lines
    facts = ""
    if (.not. self%exists()) return
    if (spgpuPreconditionerDescribe(self%address(), lines) == 0) call from_c(lines, facts)
  end subroutine

  integer(c_int64_t) function bytes(self)
    class(built_preconditioner), intent(in) :: self
    character(*), parameter :: key = new_line("")//"bytes="
    character(:), allocatable :: facts
    bytes = 0
    call find_facts(self, facts)
    if (index(facts, key) == 0) return
    facts = facts(index(facts, key) + len(key):)
    read (facts(:index(facts, new_line("")) - 1), *) bytes
  end function

  subroutine describe(self, unit, prefix)
    class(built_preconditioner), intent(in) :: self
    integer, intent(in) :: unit
    character(*), intent(in), optional :: prefix
    character(:), allocatable :: facts, start
    start = ""
    if (present(prefix)) start = trim(prefix)//" "
    write (unit, "(2a)") start, "Preconditioner of spgpu, on each rank's block"
    call find_facts(self, facts)
    do while (index(facts, new_line("")) > 0)
      write (unit, "(3a)") start, "  ", facts(:index(facts, new_line("")) - 1)
      facts = facts(index(facts, new_line("")) + 1:)
    end do
  end subroutine
end module psb_spgpu_built_mod
