! scripts/bind_fortran.py writes this file from the headers in spgpu/.
module spgpu_c_mpi_calls
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    integer(c_int) function spgpuMpiChooseDevice(comm, device) bind(c, &
        name="spgpuFortranMpiChooseDevice")
      import
      integer(c_int), value :: comm
      integer(c_int), intent(out), optional :: device
    end function

    integer(c_int) function spgpuMpiMatrixCreateCsr(handle, A, comm, type, rows, cols, nnz, &
        offsetType, rowOffsets, colIndices, values, baseIndex, options) bind(c, &
        name="spgpuFortranMpiMatrixCreateCsr")
      import
      type(c_ptr), value :: handle, rowOffsets, colIndices, values
      type(c_ptr), intent(out) :: A
      integer(c_int), value :: comm, type, offsetType, baseIndex
      integer(c_int64_t), value :: rows, cols, nnz
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuMpiMatrixDestroy(A) bind(c, name="spgpuMpiMatrixDestroy")
      import
      type(c_ptr), value :: A
    end function

    integer(c_int) function spgpuMpiMatrixSetValues(handle, A, values) bind(c, &
        name="spgpuMpiMatrixSetValues")
      import
      type(c_ptr), value :: handle, A, values
    end function

    integer(c_int) function spgpuMpiMatrixSetCoordinates(handle, A, layout, nodes, dimensions, &
        coordinates, ld) bind(c, name="spgpuMpiMatrixSetCoordinates")
      import
      type(c_ptr), value :: handle, A, coordinates
      integer(c_int), value :: layout
      integer(c_int64_t), value :: nodes, dimensions, ld
    end function

    integer(c_int) function spgpuMpiMatrixSetNearNullSpace(handle, A, layout, count, vectors, ld) &
        bind(c, name="spgpuMpiMatrixSetNearNullSpace")
      import
      type(c_ptr), value :: handle, A, vectors
      integer(c_int), value :: layout
      integer(c_int64_t), value :: count, ld
    end function

    integer(c_int) function spgpuMpiMatrixSetNullSpace(handle, A, layout, count, vectors, ld) &
        bind(c, name="spgpuMpiMatrixSetNullSpace")
      import
      type(c_ptr), value :: handle, A, vectors
      integer(c_int), value :: layout
      integer(c_int64_t), value :: count, ld
    end function

    integer(c_int) function spgpuMpiMatrixSetConstraintRows(handle, A, count, rows, baseIndex) &
        bind(c, name="spgpuMpiMatrixSetConstraintRows")
      import
      type(c_ptr), value :: handle, A, rows
      integer(c_int64_t), value :: count
      integer(c_int), value :: baseIndex
    end function

    integer(c_int) function spgpuMpiMatrixGetSize(A, rows, cols, nnz) bind(c, &
        name="spgpuMpiMatrixGetSize")
      import
      type(c_ptr), value :: A
      integer(c_int64_t), intent(out), optional :: rows, cols, nnz
    end function

    integer(c_int) function spgpuMpiMatrixGetRange(A, firstRow, rows, firstCol, cols) bind(c, &
        name="spgpuMpiMatrixGetRange")
      import
      type(c_ptr), value :: A
      integer(c_int64_t), intent(out), optional :: firstRow, rows, firstCol, cols
    end function

    integer(c_int) function spgpuMpiMatrixGetFormat(A, name, reason) bind(c, &
        name="spgpuMpiMatrixGetFormat")
      import
      type(c_ptr), value :: A
      type(c_ptr), intent(out) :: name, reason
    end function

    integer(c_int) function spgpuMpiMatrixGetHalo(A, messages, values, isStaged) bind(c, &
        name="spgpuMpiMatrixGetHalo")
      import
      type(c_ptr), value :: A
      integer(c_int64_t), intent(out), optional :: messages, values
      integer(c_int), intent(out), optional :: isStaged
    end function

    integer(c_int) function spgpuMpiSspmv(handle, op, alpha, A, x, beta, y) bind(c, &
        name="spgpuMpiSspmv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      real(c_float), value :: alpha, beta
    end function

    integer(c_int) function spgpuMpiDspmv(handle, op, alpha, A, x, beta, y) bind(c, &
        name="spgpuMpiDspmv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      real(c_double), value :: alpha, beta
    end function

    integer(c_int) function spgpuMpiCspmv(handle, op, alpha, A, x, beta, y) bind(c, &
        name="spgpuMpiCspmv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      complex(c_float_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuMpiZspmv(handle, op, alpha, A, x, beta, y) bind(c, &
        name="spgpuMpiZspmv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      complex(c_double_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuMpiSspmm(handle, op, layout, count, alpha, A, X, ldx, beta, Y, &
        ldy) bind(c, name="spgpuMpiSspmm")
      import
      type(c_ptr), value :: handle, A, X, Y
      integer(c_int), value :: op, layout
      integer(c_int64_t), value :: count, ldx, ldy
      real(c_float), value :: alpha, beta
    end function

    integer(c_int) function spgpuMpiDspmm(handle, op, layout, count, alpha, A, X, ldx, beta, Y, &
        ldy) bind(c, name="spgpuMpiDspmm")
      import
      type(c_ptr), value :: handle, A, X, Y
      integer(c_int), value :: op, layout
      integer(c_int64_t), value :: count, ldx, ldy
      real(c_double), value :: alpha, beta
    end function

    integer(c_int) function spgpuMpiCspmm(handle, op, layout, count, alpha, A, X, ldx, beta, Y, &
        ldy) bind(c, name="spgpuMpiCspmm")
      import
      type(c_ptr), value :: handle, A, X, Y
      integer(c_int), value :: op, layout
      integer(c_int64_t), value :: count, ldx, ldy
      complex(c_float_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuMpiZspmm(handle, op, layout, count, alpha, A, X, ldx, beta, Y, &
        ldy) bind(c, name="spgpuMpiZspmm")
      import
      type(c_ptr), value :: handle, A, X, Y
      integer(c_int), value :: op, layout
      integer(c_int64_t), value :: count, ldx, ldy
      complex(c_double_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuMpiSolverCreate(handle, S, A, options) bind(c, &
        name="spgpuMpiSolverCreate")
      import
      type(c_ptr), value :: handle, A
      type(c_ptr), intent(out) :: S
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuMpiPreconditionerCreate(handle, M, A, options) bind(c, &
        name="spgpuMpiPreconditionerCreate")
      import
      type(c_ptr), value :: handle, A
      type(c_ptr), intent(out) :: M
      character(kind=c_char), intent(in) :: options(*)
    end function
  end interface
end module spgpu_c_mpi_calls
