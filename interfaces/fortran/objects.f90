! What handles, arrays, matrices and solvers have in common: assignment shares the object, and it
! goes when the last variable that holds it is finalised or destroyed. holders.cpp keeps the book.
module spgpu_objects
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: shared_object, spgpu_destroy, adopt, share, borrow, borrow_foreign, borrow_known
  public :: is_unset, spoil, lives, shifted

  type :: shared_object
    private
    ! 0 for none, or for one that belongs to somebody else. A view has its object's, negated.
    integer(c_int64_t) :: id = 0
    type(c_ptr) :: pointer = c_null_ptr
  contains
    ! What C knows it by. Null once it is gone.
    procedure, non_overridable :: address
    ! Whether it has been created or allocated, and is not gone.
    procedure, non_overridable :: exists => lives
    final :: finalise
  end type

  abstract interface
    subroutine destructor(object) bind(c)
      import
      type(c_ptr), value :: object
    end subroutine
  end interface

  interface
    function c_adopt(object, destroy, parent, holder) bind(c, name="spgpuFortranAdopt")
      import
      integer(c_int64_t) :: c_adopt
      type(c_ptr), value :: object, holder
      type(c_funptr), value :: destroy
      integer(c_int64_t), value :: parent
    end function

    subroutine c_hold(id, holder, source) bind(c, name="spgpuFortranHold")
      import
      integer(c_int64_t), value :: id
      type(c_ptr), value :: holder, source
    end subroutine

    subroutine c_release(id, holder) bind(c, name="spgpuFortranRelease")
      import
      integer(c_int64_t), value :: id
      type(c_ptr), value :: holder
    end subroutine

    integer(c_int64_t) function c_find(object) bind(c, name="spgpuFortranFind")
      import
      type(c_ptr), value :: object
    end function

    pure logical(c_bool) function c_lives(id) bind(c, name="spgpuFortranLives")
      import
      integer(c_int64_t), value :: id
    end function
  end interface

contains

  pure logical function lives(object)
    class(shared_object), intent(in) :: object
    lives = c_associated(object%pointer)
    if (object%id /= 0) lives = c_lives(abs(object%id))
  end function

  ! As it is at first and after spgpu_destroy, rather than referring to something that is gone.
  pure logical function is_unset(object)
    class(shared_object), intent(in) :: object
    is_unset = object%id == 0 .and. .not. c_associated(object%pointer)
  end function

  ! Makes a new variable refer to something that is gone.
  pure subroutine spoil(variable)
    class(shared_object), intent(inout) :: variable
    variable%id = -1
  end subroutine

  pure type(c_ptr) function address(self)
    class(shared_object), intent(in) :: self
    address = c_null_ptr
    if (lives(self)) address = self%pointer
  end function

  ! Null stays null.
  pure type(c_ptr) function shifted(pointer, bytes)
    type(c_ptr), intent(in) :: pointer
    integer(c_int64_t), intent(in) :: bytes
    shifted = pointer
    if (c_associated(pointer)) shifted = transfer(transfer(pointer, 0_c_intptr_t) + bytes, pointer)
  end function

  ! Lets go of the object now. The variable may be used again.
  impure elemental subroutine spgpu_destroy(object)
    class(shared_object), intent(inout), target :: object
    if (object%id > 0) call c_release(object%id, c_loc(object%id))
    object%id = 0
    object%pointer = c_null_ptr
  end subroutine

  impure elemental subroutine finalise(self)
    type(shared_object), intent(inout) :: self
    call spgpu_destroy(self)
  end subroutine

  ! Makes the variable the first holder of a new object, which keeps its parent alive. The
  ! destructor gets the pointer, or `owner` if that is given.
  subroutine adopt(variable, pointer, destroy, parent, owner)
    class(shared_object), intent(inout), target :: variable
    type(c_ptr), intent(in) :: pointer
    procedure(destructor) :: destroy
    class(shared_object), intent(in), optional :: parent
    type(c_ptr), intent(in), optional :: owner
    integer(c_int64_t) :: id
    type(c_ptr) :: object
    id = 0
    object = pointer
    if (present(parent)) id = abs(parent%id)
    if (present(owner)) object = owner
    id = c_adopt(object, c_funloc(destroy), id, c_loc(variable%id))
    call spgpu_destroy(variable)
    variable%id = id
    variable%pointer = pointer
  end subroutine

  subroutine share(variable, other)
    class(shared_object), intent(inout), target :: variable
    class(shared_object), intent(in), target :: other
    type(c_ptr) :: source
    source = c_null_ptr
    if (other%id > 0) source = c_loc(other%id)
    if (abs(variable%id) /= abs(other%id)) call spgpu_destroy(variable)
    variable%id = abs(other%id)
    variable%pointer = other%pointer
    if (variable%id /= 0) call c_hold(variable%id, c_loc(variable%id), source)
  end subroutine

  ! For a new variable that may never be finalised, such as a function's result.
  pure subroutine borrow(variable, other, bytes)
    class(shared_object), intent(inout) :: variable
    class(shared_object), intent(in) :: other
    integer(c_int64_t), intent(in) :: bytes
    variable%id = -abs(other%id)
    variable%pointer = shifted(other%pointer, bytes)
  end subroutine

  ! One that points into the variable's own object keeps that.
  subroutine borrow_foreign(variable, pointer, is_own)
    class(shared_object), intent(inout) :: variable
    type(c_ptr), intent(in) :: pointer
    logical, intent(in) :: is_own
    if (.not. is_own) call spgpu_destroy(variable)
    variable%pointer = pointer
  end subroutine

  ! For an object that C hands back.
  subroutine borrow_known(variable, pointer)
    class(shared_object), intent(inout) :: variable
    type(c_ptr), intent(in) :: pointer
    call borrow_foreign(variable, pointer, .false.)
    variable%id = -c_find(pointer)
  end subroutine
end module spgpu_objects
