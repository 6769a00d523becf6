! Lifetimes, sections, strings, and the calls that exist for one kind only. A view of an array does
! not hold it, so the view's rows say whether its memory is still there.
module objects_test
  use, intrinsic :: iso_c_binding
  use checks
  use spgpu
  implicit none
  private
  public :: test_objects

  type :: bundle
    type(spgpu_array_d) :: x
    type(spgpu_matrix) :: a
  end type

contains

  subroutine test_objects()
    call test_sharing()
    call test_copies_behind_the_back()
    call test_function_results()
    call test_sections()
    call test_descriptions()
    call test_files()
    call test_single_kinds()
  end subroutine

  ! A copy that does not hold the array.
  subroutine watch(array, watcher)
    type(spgpu_array_d), intent(in) :: array
    type(spgpu_array_d), allocatable, intent(out) :: watcher
    allocate (watcher, source=array)
  end subroutine

  subroutine test_sharing()
    type(spgpu_array_d) :: outer
    type(spgpu_array_d), allocatable :: watcher
    real(c_double) :: found(2)
    integer :: device
    call spgpu_get_device(handle, device)
    block
      type(spgpu_handle) :: own, other
      type(spgpu_array_d) :: inner, several(3)
      call spgpu_create(own, device)
      other = own
      call spgpu_upload(other, [1d0, 2d0, 3d0], inner)
      call watch(inner, watcher)
      several = inner
      inner = inner
      outer = several(2)%section(rows=[2, 3])
    end block
    call spgpu_download(handle, outer, found)
    call expect(all(nint(found) == [2, 3]), "a section outlives its array and its handle")
    call spgpu_destroy(outer)
    call spgpu_destroy(outer)
    call expect(watcher%rows() == 0, "the last holder frees")
    call spgpu_download(handle, watcher, found, stat, errmsg)
    call expect_failure("must be allocated")

    call spgpu_allocate(handle, outer, 4)
    call watch(outer, watcher)
    call spgpu_allocate(handle, outer, -1, stat=stat, errmsg=errmsg)
    call expect_failure("negative")
    call expect(watcher%rows() == 4, "a failed allocation keeps the old memory")
    call spgpu_allocate(handle, outer, 0, 2)
    call expect(watcher%rows() == 0 .and. outer%columns() == 2, "a new allocation frees it")
  end subroutine

  subroutine test_copies_behind_the_back()
    type(spgpu_array_d), allocatable :: watcher
    type(bundle), allocatable :: first, sourced, moved, list(:)
    type(bundle) :: assigned
    integer :: rows
    allocate (first)
    call spgpu_upload(handle, [1d0], first%x)
    call spgpu_matrix_create_coo(handle, first%a, 7, 1, [1], [1], [1d0])
    call watch(first%x, watcher)
    allocate (sourced, source=first)
    list = [first, sourced, bundle(first%x, first%a)]
    deallocate (sourced, list)
    call expect(watcher%rows() == 1, "copies free nothing that is still held")
    assigned = first
    call move_alloc(first, moved)
    deallocate (moved)
    call spgpu_matrix_get_size(assigned%a, rows)
    call expect(watcher%rows() == 1 .and. rows == 7, "an assigned component holds")
  end subroutine

  function made(rows) result(array)
    integer, intent(in) :: rows
    type(spgpu_array_d) :: array
    call spgpu_allocate(handle, array, rows)
  end function

  integer function rows_of_both(first, second)
    type(spgpu_array_d), intent(in) :: first, second
    rows_of_both = int(first%rows() + second%rows())
  end function

  subroutine test_function_results()
    type(spgpu_array_d), allocatable :: watcher
    type(spgpu_array_d) :: x, kept, view
    integer :: turn
    do turn = 1, 40
      x = made(turn)
      if (turn == 1) kept = x
      if (turn == 2) call watch(x, watcher)
    end do
    call expect(watcher%rows() == 0, "a function's result is freed")
    call expect(kept%rows() == 1 .and. x%rows() == 40, "but not while a variable holds it")
    call expect(rows_of_both(made(2), made(3)) == 5, "nor while it is an argument")
    associate (unassigned => made(7))
      view = unassigned%column(1)
      view = made(8)
      call expect(unassigned%rows() == 7, "nor because a view of it has gone")
    end associate
  end subroutine

  subroutine test_sections()
    type :: point
      real(c_double) :: x
      integer :: tag
    end type
    type(point), target :: points(3)
    real(c_double), pointer :: abscissas(:)
    complex(c_double_complex) :: waves(3)
    integer :: table(4, 5), copy(4, 5), place
    type(spgpu_array_int32) :: block, other, foreign
    type(spgpu_array_d) :: x
    type(spgpu_matrix) :: a
    real(c_double) :: diagonal(3)
    table = reshape([(place, place=1, 20)], shape(table))
    copy = 0
    call spgpu_upload(handle, table(4:1:-2, ::2), block)
    call spgpu_download(handle, block, copy(2:3, 3:5))
    call expect(all(copy(2:3, 3:5) == table(4:1:-2, ::2)) .and. count(copy /= 0) == 6, "strides")
    call spgpu_upload(handle, table, other)
    call spgpu_copy(handle, block, other%section([2, 3], [3, 5]))
    call spgpu_wrap(foreign, other%address(), 3, 5, pitch=4)
    call spgpu_download(handle, foreign, copy(1:3, :))
    table(2:3, 3:5) = table(4:1:-2, ::2)
    call expect(all(copy(1:3, :) == table(1:3, :)), "a pitch")
    call spgpu_setscal(handle, 0, other%column(6), stat, errmsg)
    call expect_failure("must be allocated")
    call spgpu_upload(handle, table, block, stat, errmsg)
    call expect(spgpu_error_message() == errmsg, "the message of a failure in Fortran")
    call expect_failure("the same shape")
    call spgpu_upload(handle, [-1, -2, -3, -4], other%column(5))
    foreign = other%column(6)
    call spgpu_upload(handle, table, foreign, stat, errmsg)
    call expect_failure("must be allocated")
    call spgpu_wrap(other, other%address(), 20)
    call spgpu_download(handle, other%section(rows=[17, 20]), copy(:, 1))
    call expect(all(copy(:, 1) == [-1, -2, -3, -4]) .and. .not. foreign%exists(), "a new shape")

    points = [point(1, -1), point(2, -1), point(3, -1)]
    abscissas => points%x
    waves = (0, 7)
    call spgpu_upload(handle, points%x, x)
    call spgpu_download(handle, x, waves%re)
    call expect(all(nint(real(waves)) == [1, 2, 3] .and. nint(aimag(waves)) == 7), "components")
    call spgpu_matrix_create_coo(handle, a, 3, 3, [1, 2, 3], [1, 2, 3], abscissas)
    call spgpu_matrix_export_diagonal(handle, a, diagonal)
    call spgpu_spmv(handle, 1d0, a, diagonal, 0d0, abscissas)
    call expect(all(nint(points%x) == [1, 4, 9] .and. points%tag == -1), "a pointer to components")
  end subroutine

  subroutine test_descriptions()
    type(spgpu_matrix) :: a, never
    type(spgpu_handle) :: none
    character(:), allocatable :: name, reason
    character(20) :: version
    integer(c_int64_t) :: nnz, bytes
    integer :: cols, values
    real(c_float) :: x(64)
    type(c_ptr) :: stream
    call spgpu_matrix_read(handle, a, "matrices/stencil.mtx  ", options="format=csr")
    call spgpu_matrix_get_size(a, cols=cols, nnz=nnz)
    call spgpu_matrix_get_type(a, values)
    call spgpu_matrix_get_format(a, name, reason)
    call spgpu_matrix_get_bytes(a, bytes)
    call expect(cols == 64 .and. nnz == 288 .and. spgpu_size_of(values) == 8, "a file's matrix")
    call expect(name == "csr" .and. reason == "it was asked for" .and. bytes == 65*8 + 288*12, &
                "its format")
    call spgpu_matrix_export_diagonal(handle, a, x, stat, errmsg)
    call expect_failure("another kind of value")
    call spgpu_matrix_export_diagonal(handle, never, x, stat, errmsg)
    call expect_failure("has not been created")
    call spgpu_matrix_read(handle, a, "no such file", stat=stat, errmsg=errmsg)
    call expect(spgpu_error_message() == errmsg, "the last message")
    call expect_failure("no such file: cannot open", spgpu_status_io_error)
    call spgpu_synchronize(none, stat, errmsg)
    call expect_failure("handle is NULL")

    write (version, "(i0, 2('.', i0))") spgpu_version_major, spgpu_version_minor, &
      spgpu_version_patch
    call expect(spgpu_version_string() == version, "the version")
    call expect(spgpu_status_string(spgpu_status_breakdown) == "breakdown", "a status")
    call spgpu_get_device(handle, values, name)
    call expect((values == spgpu_device_host) .eqv. (index(name, "host") == 1), "the device")
    call spgpu_stream_create(handle, stream)
    call spgpu_set_stream(handle, stream)
    call expect(c_associated(spgpu_get_stream(handle), stream) .neqv. values == spgpu_device_host, &
                "a stream")
    call spgpu_synchronize(handle)
    call spgpu_set_stream(handle, c_null_ptr)
    call spgpu_stream_destroy(stream)
  end subroutine

  subroutine test_files()
    type(spgpu_matrix) :: a
    type(spgpu_array_c) :: written, read
    complex(c_float_complex) :: found(1, 2)
    character(4096) :: program
    character(:), allocatable :: path
    character(4) :: backend
    integer :: unit
    call get_command_argument(0, program)
    call get_command_argument(1, backend)
    path = trim(program)//"."//trim(backend)//".mtx"
    call spgpu_matrix_create_coo(handle, a, 2, 2, [2, 2], [1, 2], [(3.0, 1.0), (0.1, -4.0)])
    call spgpu_matrix_write(handle, a, path)
    call spgpu_array_read(handle, written, path)
    call spgpu_array_write(handle, written%section(rows=[2, 2]), path)
    call spgpu_array_read(handle, read, path)
    call spgpu_download(handle, read, found)
    call expect(all(abs(found(1, :) - [(3.0, 1.0), (0.1, -4.0)]) <= 0), "files")
    open (newunit=unit, file=path)
    close (unit, status="delete")
  end subroutine

  subroutine test_single_kinds()
    integer(c_int8_t), parameter :: bytes(2, 3) = reshape(int([1, -2, 3, 4, 100, -128], c_int8_t), &
                                                          [2, 3])
    type(spgpu_array_int8) :: narrow
    type(spgpu_array_int16) :: halves
    type(spgpu_array_int32) :: sums
    type(spgpu_array_s) :: product
    type(spgpu_array_d) :: a, b
    integer :: found(2, 2), whole(2, 3)
    real(c_float) :: square(1)
    real(c_double) :: gram(3, 3)
    whole = bytes
    call spgpu_upload(handle, bytes, narrow)
    call spgpu_allocate(handle, sums, 2, 2)
    call spgpu_gemm_int8(handle, 2, narrow, narrow, 0, sums, op_b=spgpu_op_t)
    call spgpu_download(handle, sums, found)
    call expect(all(found == 2*matmul(whole, transpose(whole))), "gemm_int8")

    ! These bits are 3 in binary16, and 32 in bfloat16.
    call spgpu_upload(handle, [int(z"4200", c_int16_t)], halves)
    call spgpu_allocate(handle, product, 1)
    call spgpu_gemm_fp16(handle, 1.0, halves, halves, 0.0, product)
    call spgpu_gemm_bf16(handle, 2.0, halves, halves, 1.0, product)
    call spgpu_download(handle, product, square)
    call expect(nint(square(1)) == 9 + 2*1024, "gemm_fp16 and gemm_bf16")

    call spgpu_upload(handle, 1d0*whole, a)
    call spgpu_upload(handle, 1d0*whole + 1, b)
    call spgpu_mdot_gram(handle, a, b, gram)
    call expect(all(nint(gram) == matmul(transpose(whole), whole + 1)), "mdot_gram")
  end subroutine
end module objects_test
