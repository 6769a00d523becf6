! Columns on a device, whatever their kind: their shape, their memory, and copies to and from them.
module spgpu_arrays
  use, intrinsic :: iso_c_binding
  use spgpu_c_calls
  use spgpu_constants, only: spgpu_row_major
  use spgpu_errors
  use spgpu_handles
  use spgpu_objects
  implicit none
  private
  public :: device_array, allocate_array, adopt_array, share_array, wrap_array, view_array, copy_array
  public :: address_of, has_shape, are_alike, are_unlike, fits_classic, fits_product, is_packed

  type, extends(shared_object) :: device_array
    private
    integer(c_int64_t) :: height = 0, width = 0, step = 1, element_bytes = 0
  contains
    ! Both are 0 for an array that is not allocated.
    procedure, non_overridable :: rows, columns
    ! The elements from one column to the next.
    procedure, non_overridable :: pitch
  end type

  type :: allocation
    type(c_ptr) :: handle, pointer
  end type

contains

  pure integer(c_int64_t) function rows(self)
    class(device_array), intent(in) :: self
    rows = merge(self%height, 0_c_int64_t, lives(self))
  end function

  pure integer(c_int64_t) function columns(self)
    class(device_array), intent(in) :: self
    columns = merge(self%width, 0_c_int64_t, lives(self))
  end function

  pure integer(c_int64_t) function pitch(self)
    class(device_array), intent(in) :: self
    pitch = self%step
  end function

  ! An absent array has every shape.
  pure logical function has_shape(array, rows, columns)
    class(device_array), intent(in), optional :: array
    integer(c_int64_t), intent(in) :: rows
    integer(c_int64_t), intent(in), optional :: columns
    has_shape = .true.
    if (.not. present(array)) return
    has_shape = array%width == 1
    if (present(columns)) has_shape = array%width == columns
    has_shape = has_shape .and. array%height == rows .and. lives(array)
  end function

  ! Whether the others have the first one's shape and, where that matters, its pitch.
  pure logical function are_alike(first, second, third, fourth)
    class(device_array), intent(in) :: first
    class(device_array), intent(in), optional :: second, third, fourth
    are_alike = lives(first) .and. matches(second) .and. matches(third) .and. matches(fourth)
  contains
    pure logical function matches(other)
      class(device_array), intent(in), optional :: other
      matches = has_shape(other, first%height, first%width)
      if (present(other)) matches = matches .and. (first%width <= 1 .or. other%step == first%step)
    end function
  end function

  ! The classic calls count in 32 bits.
  pure logical function fits_classic(array)
    class(device_array), intent(in) :: array
    fits_classic = lives(array) .and. max(array%step, array%width) <= huge(0_c_int)
  end function

  pure logical function is_packed(array)
    class(device_array), intent(in) :: array
    is_packed = fits_classic(array) .and. (array%width <= 1 .or. array%step == array%height)
  end function

  ! For the operands of a classic call. It reports what is wrong.
  logical function are_unlike(name, first, second, third, fourth, stat, errmsg)
    character(*), intent(in) :: name
    class(device_array), intent(in) :: first
    class(device_array), intent(in), optional :: second, third, fourth
    include "status.inc"
    are_unlike = lacks(are_alike(first, second, third, fourth) .and. fits_classic(first), &
                       name//": the arrays must be allocated, with the same shape and pitch, and &
                       &fewer than 2**31 rows", stat, errmsg)
  end function

  ! Of a column of the array if it is present, else of the other if that is, else null.
  pure type(c_ptr) function address_of(array, other, column)
    class(device_array), intent(in), optional :: array, other
    integer, intent(in), optional :: column
    address_of = c_null_ptr
    if (present(other)) address_of = top_of(other, given_or(1, column) - 1_c_int64_t)
    if (present(array)) address_of = top_of(array, given_or(1, column) - 1_c_int64_t)
  end function

  pure type(c_ptr) function top_of(array, columns_before)
    class(device_array), intent(in) :: array
    integer(c_int64_t), intent(in) :: columns_before
    top_of = shifted(array%address(), columns_before*array%step*array%element_bytes)
  end function

  pure subroutine set_shape(array, rows, columns, pitch, element_bytes)
    class(device_array), intent(inout) :: array
    integer(c_int64_t), value :: rows, columns, pitch, element_bytes
    array%height = rows
    array%width = columns
    array%step = max(pitch, 1_c_int64_t)
    array%element_bytes = element_bytes
  end subroutine

  subroutine free_array(owner) bind(c, name="")
    type(c_ptr), value :: owner
    type(allocation), pointer :: memory
    integer(c_int) :: ignored  ! A finaliser has nobody to tell.
    call c_f_pointer(owner, memory)
    ignored = spgpuFree(memory%handle, memory%pointer)
    deallocate (memory)
  end subroutine

  ! Returns whether it failed, in which case the array stays as it was.
  logical function allocate_array(handle, array, extents, element_bytes, stat, errmsg) &
    result(failed)
    type(spgpu_handle), intent(in) :: handle
    class(device_array), intent(inout) :: array
    integer(c_int64_t), intent(in) :: extents(2), element_bytes
    include "status.inc"
    type(c_ptr) :: pointer
    failed = lacks(all(extents >= 0) .and. product(real(extents, c_double)) < 2d0**56, &
                   "spgpu_allocate: the shape is negative, or beyond any memory", stat, errmsg)
    if (failed) return
    failed = fails(spgpuMalloc(handle%address(), pointer, product(extents)*element_bytes), stat, &
                   errmsg)
    if (.not. failed) call adopt_array(handle, array, pointer, extents, element_bytes)
  end function

  ! For memory that spgpuFree must release.
  subroutine adopt_array(handle, array, pointer, extents, element_bytes)
    type(spgpu_handle), intent(in) :: handle
    class(device_array), intent(inout) :: array
    type(c_ptr), intent(in) :: pointer
    integer(c_int64_t), intent(in) :: extents(2), element_bytes
    type(allocation), pointer :: memory
    allocate (memory, source=allocation(handle%address(), pointer))
    call adopt(array, pointer, free_array, handle, c_loc(memory))
    call set_shape(array, extents(1), extents(2), extents(1), element_bytes)
  end subroutine

  subroutine share_array(array, other)
    class(device_array), intent(inout) :: array
    class(device_array), intent(in) :: other
    call share(array, other)
    call set_shape(array, other%height, other%width, other%step, other%element_bytes)
  end subroutine

  subroutine wrap_array(array, pointer, extents, pitch, element_bytes)
    class(device_array), intent(inout) :: array
    type(c_ptr), intent(in) :: pointer
    integer(c_int64_t), intent(in) :: extents(2), pitch, element_bytes
    integer(c_int64_t), target, save :: nothing(2)  ! An empty array lives too, at any address.
    integer(c_intptr_t) :: offset
    offset = transfer(pointer, offset) - transfer(array%address(), offset)
    call borrow_foreign(array, merge(c_loc(nothing), pointer, product(extents) == 0), &
                        offset >= 0 .and. offset < array%columns()*array%step*element_bytes)
    call set_shape(array, extents(1), extents(2), pitch, element_bytes)
  end subroutine

  ! Each range is a first and a last index. One that leaves the array gives a view that is not
  ! allocated, and that every call therefore refuses.
  pure subroutine view_array(view, array, rows, columns)
    class(device_array), intent(inout) :: view
    class(device_array), intent(in) :: array
    integer, intent(in), optional :: rows(2), columns(2)
    integer(c_int64_t) :: first(2), last(2)
    first = 1
    last = [array%height, array%width]
    if (present(rows)) first(1) = rows(1)
    if (present(rows)) last(1) = rows(2)
    if (present(columns)) first(2) = columns(1)
    if (present(columns)) last(2) = columns(2)
    call spoil(view)
    if (is_unset(array)) return
    if (any(first < 1 .or. last < first - 1 .or. last > [array%height, array%width])) return
    call borrow(view, array, (first(1) - 1 + (first(2) - 1)*array%step)*array%element_bytes)
    call set_shape(view, last(1) - first(1) + 1, last(2) - first(2) + 1, array%step, &
                   array%element_bytes)
  end subroutine

  subroutine copy_array(name, handle, source, destination, stat, errmsg)
    character(*), intent(in) :: name
    type(spgpu_handle), intent(in) :: handle
    class(device_array), intent(in) :: source, destination
    include "status.inc"
    integer(c_int64_t) :: column, together
    if (lacks(lives(source) .and. has_shape(destination, source%height, source%width), &
              name//": the arrays must be allocated, and have the same shape", stat, errmsg)) return
    together = 1
    if (max(source%step, destination%step) == source%height) together = max(source%width, together)
    do column = 0, source%width - 1, together
      if (fails(spgpuMemcpy(handle%address(), top_of(destination, column), top_of(source, column), &
                            together*source%height*source%element_bytes), stat, errmsg)) return
    end do
  end subroutine

  ! Whether y = A x has a meaning for a matrix of these sizes, and for how many columns.
  logical function fits_product(sizes, x, y, layout, count) result(fits)
    integer(c_int64_t), intent(in) :: sizes(2)
    class(device_array), intent(in) :: x, y
    integer, intent(in) :: layout
    integer(c_int64_t), intent(out) :: count
    if (layout == spgpu_row_major) then
      count = x%rows()
      fits = has_shape(x, count, sizes(2)) .and. has_shape(y, count, sizes(1))
    else
      count = x%columns()
      fits = has_shape(x, sizes(2), count) .and. has_shape(y, sizes(1), count)
    end if
  end function
end module spgpu_arrays
