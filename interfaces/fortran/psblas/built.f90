! What the preconditioners of all four kinds share: the way to built.cpp, and their options.
module psb_spgpu_built_mod
  use, intrinsic :: iso_c_binding
  use psb_cuda_env_mod, only: psb_cudaGetHandle
  use spgpu_c_calls, only: spgpuPreconditionerDescribe
  use spgpu_errors, only: from_c, to_c
  use spgpu_objects
  implicit none
  private
  public :: word_of

  type, bind(c), public :: own_rows
    integer(c_int64_t) :: rows
    type(c_ptr) :: offsets, columns, values
    integer(c_int) :: type, communicator
  end type

  type, bind(c), public :: hint
    integer(c_int64_t) :: rows = 0, columns = 0
    type(c_ptr) :: elements = c_null_ptr
  end type

  type, extends(shared_object), public :: built_preconditioner
    logical :: is_on_gpu = .false.
    logical, private :: is_shared = .false.
  contains
    procedure :: handle, object, build, share_with, free, bytes, describe
  end type

  interface
    type(c_ptr) function new_built() bind(c, name="spgpuPsblasNewBuilt")
      import
    end function

    subroutine delete_built(built) bind(c, name="spgpuPsblasDeleteBuilt")
      import
      type(c_ptr), value :: built
    end subroutine

    type(c_ptr) function handle_of(built) bind(c, name="spgpuPsblasHandleOf")
      import
      type(c_ptr), value :: built
    end function

    type(c_ptr) function object_of(built) bind(c, name="spgpuPsblasPreconditionerOf")
      import
      type(c_ptr), value :: built
    end function

    integer(c_int) function c_build(built, handle, mirror, own, coordinates, near_null, options) &
      bind(c, name="spgpuPsblasBuild")
      import
      type(c_ptr), value :: built, handle, mirror
      type(own_rows), intent(in), optional :: own
      type(hint), intent(in), optional :: coordinates, near_null
      character(kind=c_char), intent(in) :: options(*)
    end function
  end interface

contains

  type(c_ptr) function handle(self)
    class(built_preconditioner), intent(in) :: self
    handle = handle_of(self%address())
  end function

  ! The spgpuPreconditioner_t. Null until a build has succeeded.
  type(c_ptr) function object(self)
    class(built_preconditioner), intent(in) :: self
    object = object_of(self%address())
  end function

  subroutine free(self)
    class(built_preconditioner), intent(inout) :: self
    call spgpu_destroy(self)
    self%is_shared = .false.
  end subroutine

  subroutine share_with(self, other)
    class(built_preconditioner), intent(inout) :: self
    type(built_preconditioner), intent(inout) :: other
    call share(self, other)
    self%is_on_gpu = other%is_on_gpu
    self%is_shared = .true.
    other%is_shared = .true.
  end subroutine

  ! Collective. With the pattern and the options of the last time it takes only the values, unless a
  ! clone still relies on the old ones.
  integer(c_int) function build(self, options, mirror, own, coordinates, near_null) result(status)
    class(built_preconditioner), intent(inout) :: self
    character(*), intent(in) :: options
    type(c_ptr), intent(in) :: mirror
    type(own_rows), intent(in), optional :: own
    type(hint), intent(in), optional :: coordinates, near_null
    if (self%is_shared) call self%free()
    if (.not. self%exists()) call adopt(self, new_built(), delete_built)
    self%is_on_gpu = c_associated(psb_cudaGetHandle())
    status = c_build(self%address(), psb_cudaGetHandle(), mirror, own, coordinates, near_null, &
                     to_c(options))
  end function

  ! A word for a string of options, from a key and a value in PSBLAS's style or in ours.
  pure function word_of(key, value) result(word)
    character(*), intent(in) :: key, value
    character(:), allocatable :: word
    integer :: place
    word = " "//trim(adjustl(key))//"="//trim(adjustl(value))
    do place = 1, len(word)
      associate (letter => word(place:place))
        if (letter == "_") letter = "-"
        if (letter >= "A" .and. letter <= "Z") letter = achar(iachar(letter) + 32)
      end associate
    end do
    if (index(word, " sub-fillin=") == 1) word = " ilu-fill"//word(index(word, "="):)
  end function

  ! Lines of key=value, or none before it is built.
  subroutine find_facts(self, facts)
    type(built_preconditioner), intent(in) :: self
    character(:), allocatable, intent(out) :: facts
    type(c_ptr) :: lines
    facts = ""
    if (.not. c_associated(self%object())) return
    if (spgpuPreconditionerDescribe(self%object(), lines) == 0) call from_c(lines, facts)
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
    write (unit, "(2a)") start, "Preconditioner of spgpu"
    call find_facts(self, facts)
    do while (index(facts, new_line("")) > 0)
      write (unit, "(3a)") start, "  ", facts(:index(facts, new_line("")) - 1)
      facts = facts(index(facts, new_line("")) + 1:)
    end do
  end subroutine
end module psb_spgpu_built_mod
