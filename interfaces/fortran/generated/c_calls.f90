! scripts/bind_fortran.py writes this file from the headers in spgpu/.
module spgpu_c_calls
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    integer(c_int) function spgpuMatrixMultiply(handle, C, opA, A, opB, B, options) bind(c, &
        name="spgpuMatrixMultiply")
      import
      type(c_ptr), value :: handle, A, B
      type(c_ptr), intent(out) :: C
      integer(c_int), value :: opA, opB
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuSmatrixAdd(handle, C, alpha, opA, A, beta, opB, B, options) &
        bind(c, name="spgpuSmatrixAdd")
      import
      type(c_ptr), value :: handle, A, B
      type(c_ptr), intent(out) :: C
      real(c_float), value :: alpha, beta
      integer(c_int), value :: opA, opB
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuDmatrixAdd(handle, C, alpha, opA, A, beta, opB, B, options) &
        bind(c, name="spgpuDmatrixAdd")
      import
      type(c_ptr), value :: handle, A, B
      type(c_ptr), intent(out) :: C
      real(c_double), value :: alpha, beta
      integer(c_int), value :: opA, opB
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuCmatrixAdd(handle, C, alpha, opA, A, beta, opB, B, options) &
        bind(c, name="spgpuCmatrixAdd")
      import
      type(c_ptr), value :: handle, A, B
      type(c_ptr), intent(out) :: C
      complex(c_float_complex), value :: alpha, beta
      integer(c_int), value :: opA, opB
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuZmatrixAdd(handle, C, alpha, opA, A, beta, opB, B, options) &
        bind(c, name="spgpuZmatrixAdd")
      import
      type(c_ptr), value :: handle, A, B
      type(c_ptr), intent(out) :: C
      complex(c_double_complex), value :: alpha, beta
      integer(c_int), value :: opA, opB
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuMatrixTranspose(handle, C, op, A, options) bind(c, &
        name="spgpuMatrixTranspose")
      import
      type(c_ptr), value :: handle, A
      type(c_ptr), intent(out) :: C
      integer(c_int), value :: op
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuMatrixRecompute(handle, C) bind(c, name="spgpuMatrixRecompute")
      import
      type(c_ptr), value :: handle, C
    end function

    integer(c_int) function spgpuScsrspmv(handle, z, y, alpha, values, colIndices, offsetType, &
        rowOffsets, rows, cols, nnz, x, beta, baseIndex) bind(c, name="spgpuScsrspmv")
      import
      type(c_ptr), value :: handle, z, y, values, colIndices, rowOffsets, x
      real(c_float), value :: alpha, beta
      integer(c_int), value :: offsetType, baseIndex
      integer(c_int64_t), value :: rows, cols, nnz
    end function

    integer(c_int) function spgpuDcsrspmv(handle, z, y, alpha, values, colIndices, offsetType, &
        rowOffsets, rows, cols, nnz, x, beta, baseIndex) bind(c, name="spgpuDcsrspmv")
      import
      type(c_ptr), value :: handle, z, y, values, colIndices, rowOffsets, x
      real(c_double), value :: alpha, beta
      integer(c_int), value :: offsetType, baseIndex
      integer(c_int64_t), value :: rows, cols, nnz
    end function

    integer(c_int) function spgpuCcsrspmv(handle, z, y, alpha, values, colIndices, offsetType, &
        rowOffsets, rows, cols, nnz, x, beta, baseIndex) bind(c, name="spgpuCcsrspmv")
      import
      type(c_ptr), value :: handle, z, y, values, colIndices, rowOffsets, x
      complex(c_float_complex), value :: alpha, beta
      integer(c_int), value :: offsetType, baseIndex
      integer(c_int64_t), value :: rows, cols, nnz
    end function

    integer(c_int) function spgpuZcsrspmv(handle, z, y, alpha, values, colIndices, offsetType, &
        rowOffsets, rows, cols, nnz, x, beta, baseIndex) bind(c, name="spgpuZcsrspmv")
      import
      type(c_ptr), value :: handle, z, y, values, colIndices, rowOffsets, x
      complex(c_double_complex), value :: alpha, beta
      integer(c_int), value :: offsetType, baseIndex
      integer(c_int64_t), value :: rows, cols, nnz
    end function

    integer(c_int) function spgpuScsrspmm(handle, count, z, zpitch, y, ypitch, alpha, values, &
        colIndices, offsetType, rowOffsets, rows, cols, nnz, x, xpitch, beta, baseIndex) bind(c, &
        name="spgpuScsrspmm")
      import
      type(c_ptr), value :: handle, z, y, values, colIndices, rowOffsets, x
      integer(c_int64_t), value :: count, zpitch, ypitch, rows, cols, nnz, xpitch
      real(c_float), value :: alpha, beta
      integer(c_int), value :: offsetType, baseIndex
    end function

    integer(c_int) function spgpuDcsrspmm(handle, count, z, zpitch, y, ypitch, alpha, values, &
        colIndices, offsetType, rowOffsets, rows, cols, nnz, x, xpitch, beta, baseIndex) bind(c, &
        name="spgpuDcsrspmm")
      import
      type(c_ptr), value :: handle, z, y, values, colIndices, rowOffsets, x
      integer(c_int64_t), value :: count, zpitch, ypitch, rows, cols, nnz, xpitch
      real(c_double), value :: alpha, beta
      integer(c_int), value :: offsetType, baseIndex
    end function

    integer(c_int) function spgpuCcsrspmm(handle, count, z, zpitch, y, ypitch, alpha, values, &
        colIndices, offsetType, rowOffsets, rows, cols, nnz, x, xpitch, beta, baseIndex) bind(c, &
        name="spgpuCcsrspmm")
      import
      type(c_ptr), value :: handle, z, y, values, colIndices, rowOffsets, x
      integer(c_int64_t), value :: count, zpitch, ypitch, rows, cols, nnz, xpitch
      complex(c_float_complex), value :: alpha, beta
      integer(c_int), value :: offsetType, baseIndex
    end function

    integer(c_int) function spgpuZcsrspmm(handle, count, z, zpitch, y, ypitch, alpha, values, &
        colIndices, offsetType, rowOffsets, rows, cols, nnz, x, xpitch, beta, baseIndex) bind(c, &
        name="spgpuZcsrspmm")
      import
      type(c_ptr), value :: handle, z, y, values, colIndices, rowOffsets, x
      integer(c_int64_t), value :: count, zpitch, ypitch, rows, cols, nnz, xpitch
      complex(c_double_complex), value :: alpha, beta
      integer(c_int), value :: offsetType, baseIndex
    end function

    integer(c_int) function spgpuSdiaspmm(handle, count, z, zpitch, y, ypitch, alpha, dM, offsets, &
        dMPitch, rows, cols, diags, x, xpitch, beta) bind(c, name="spgpuSdiaspmm")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, x
      integer(c_int64_t), value :: count, zpitch, ypitch, dMPitch, rows, cols, diags, xpitch
      real(c_float), value :: alpha, beta
    end function

    integer(c_int) function spgpuDdiaspmm(handle, count, z, zpitch, y, ypitch, alpha, dM, offsets, &
        dMPitch, rows, cols, diags, x, xpitch, beta) bind(c, name="spgpuDdiaspmm")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, x
      integer(c_int64_t), value :: count, zpitch, ypitch, dMPitch, rows, cols, diags, xpitch
      real(c_double), value :: alpha, beta
    end function

    integer(c_int) function spgpuCdiaspmm(handle, count, z, zpitch, y, ypitch, alpha, dM, offsets, &
        dMPitch, rows, cols, diags, x, xpitch, beta) bind(c, name="spgpuCdiaspmm")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, x
      integer(c_int64_t), value :: count, zpitch, ypitch, dMPitch, rows, cols, diags, xpitch
      complex(c_float_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuZdiaspmm(handle, count, z, zpitch, y, ypitch, alpha, dM, offsets, &
        dMPitch, rows, cols, diags, x, xpitch, beta) bind(c, name="spgpuZdiaspmm")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, x
      integer(c_int64_t), value :: count, zpitch, ypitch, dMPitch, rows, cols, diags, xpitch
      complex(c_double_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuSdotDevice(handle, result, n, a, b) bind(c, &
        name="spgpuSdotDevice")
      import
      type(c_ptr), value :: handle, result, a, b
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuDdotDevice(handle, result, n, a, b) bind(c, &
        name="spgpuDdotDevice")
      import
      type(c_ptr), value :: handle, result, a, b
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuCdotDevice(handle, result, n, a, b) bind(c, &
        name="spgpuCdotDevice")
      import
      type(c_ptr), value :: handle, result, a, b
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuZdotDevice(handle, result, n, a, b) bind(c, &
        name="spgpuZdotDevice")
      import
      type(c_ptr), value :: handle, result, a, b
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuSmdotDevice(handle, results, n, a, b, count, pitch) bind(c, &
        name="spgpuSmdotDevice")
      import
      type(c_ptr), value :: handle, results, a, b
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuDmdotDevice(handle, results, n, a, b, count, pitch) bind(c, &
        name="spgpuDmdotDevice")
      import
      type(c_ptr), value :: handle, results, a, b
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuCmdotDevice(handle, results, n, a, b, count, pitch) bind(c, &
        name="spgpuCmdotDevice")
      import
      type(c_ptr), value :: handle, results, a, b
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuZmdotDevice(handle, results, n, a, b, count, pitch) bind(c, &
        name="spgpuZmdotDevice")
      import
      type(c_ptr), value :: handle, results, a, b
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuSnrm2Device(handle, result, n, x) bind(c, &
        name="spgpuSnrm2Device")
      import
      type(c_ptr), value :: handle, result, x
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuDnrm2Device(handle, result, n, x) bind(c, &
        name="spgpuDnrm2Device")
      import
      type(c_ptr), value :: handle, result, x
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuCnrm2Device(handle, result, n, x) bind(c, &
        name="spgpuCnrm2Device")
      import
      type(c_ptr), value :: handle, result, x
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuZnrm2Device(handle, result, n, x) bind(c, &
        name="spgpuZnrm2Device")
      import
      type(c_ptr), value :: handle, result, x
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuSmnrm2Device(handle, results, n, x, count, pitch) bind(c, &
        name="spgpuSmnrm2Device")
      import
      type(c_ptr), value :: handle, results, x
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuDmnrm2Device(handle, results, n, x, count, pitch) bind(c, &
        name="spgpuDmnrm2Device")
      import
      type(c_ptr), value :: handle, results, x
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuCmnrm2Device(handle, results, n, x, count, pitch) bind(c, &
        name="spgpuCmnrm2Device")
      import
      type(c_ptr), value :: handle, results, x
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuZmnrm2Device(handle, results, n, x, count, pitch) bind(c, &
        name="spgpuZmnrm2Device")
      import
      type(c_ptr), value :: handle, results, x
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuSaxpbyDevice(handle, z, n, beta, betaTop, betaBottom, y, alpha, &
        alphaTop, alphaBottom, x) bind(c, name="spgpuSaxpbyDevice")
      import
      type(c_ptr), value :: handle, z, betaTop, betaBottom, y, alphaTop, alphaBottom, x
      integer(c_int64_t), value :: n
      real(c_float), value :: beta, alpha
    end function

    integer(c_int) function spgpuDaxpbyDevice(handle, z, n, beta, betaTop, betaBottom, y, alpha, &
        alphaTop, alphaBottom, x) bind(c, name="spgpuDaxpbyDevice")
      import
      type(c_ptr), value :: handle, z, betaTop, betaBottom, y, alphaTop, alphaBottom, x
      integer(c_int64_t), value :: n
      real(c_double), value :: beta, alpha
    end function

    integer(c_int) function spgpuCaxpbyDevice(handle, z, n, beta, betaTop, betaBottom, y, alpha, &
        alphaTop, alphaBottom, x) bind(c, name="spgpuCaxpbyDevice")
      import
      type(c_ptr), value :: handle, z, betaTop, betaBottom, y, alphaTop, alphaBottom, x
      integer(c_int64_t), value :: n
      complex(c_float_complex), value :: beta, alpha
    end function

    integer(c_int) function spgpuZaxpbyDevice(handle, z, n, beta, betaTop, betaBottom, y, alpha, &
        alphaTop, alphaBottom, x) bind(c, name="spgpuZaxpbyDevice")
      import
      type(c_ptr), value :: handle, z, betaTop, betaBottom, y, alphaTop, alphaBottom, x
      integer(c_int64_t), value :: n
      complex(c_double_complex), value :: beta, alpha
    end function

    integer(c_int) function spgpuSmaxpbyDevice(handle, z, n, beta, betaTop, betaBottom, y, alpha, &
        alphaTop, alphaBottom, x, count, pitch) bind(c, name="spgpuSmaxpbyDevice")
      import
      type(c_ptr), value :: handle, z, betaTop, betaBottom, y, alphaTop, alphaBottom, x
      integer(c_int64_t), value :: n, count, pitch
      real(c_float), value :: beta, alpha
    end function

    integer(c_int) function spgpuDmaxpbyDevice(handle, z, n, beta, betaTop, betaBottom, y, alpha, &
        alphaTop, alphaBottom, x, count, pitch) bind(c, name="spgpuDmaxpbyDevice")
      import
      type(c_ptr), value :: handle, z, betaTop, betaBottom, y, alphaTop, alphaBottom, x
      integer(c_int64_t), value :: n, count, pitch
      real(c_double), value :: beta, alpha
    end function

    integer(c_int) function spgpuCmaxpbyDevice(handle, z, n, beta, betaTop, betaBottom, y, alpha, &
        alphaTop, alphaBottom, x, count, pitch) bind(c, name="spgpuCmaxpbyDevice")
      import
      type(c_ptr), value :: handle, z, betaTop, betaBottom, y, alphaTop, alphaBottom, x
      integer(c_int64_t), value :: n, count, pitch
      complex(c_float_complex), value :: beta, alpha
    end function

    integer(c_int) function spgpuZmaxpbyDevice(handle, z, n, beta, betaTop, betaBottom, y, alpha, &
        alphaTop, alphaBottom, x, count, pitch) bind(c, name="spgpuZmaxpbyDevice")
      import
      type(c_ptr), value :: handle, z, betaTop, betaBottom, y, alphaTop, alphaBottom, x
      integer(c_int64_t), value :: n, count, pitch
      complex(c_double_complex), value :: beta, alpha
    end function

    integer(c_int) function spgpuSrscalDevice(handle, y, n, divisor, x) bind(c, &
        name="spgpuSrscalDevice")
      import
      type(c_ptr), value :: handle, y, divisor, x
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuDrscalDevice(handle, y, n, divisor, x) bind(c, &
        name="spgpuDrscalDevice")
      import
      type(c_ptr), value :: handle, y, divisor, x
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuCrscalDevice(handle, y, n, divisor, x) bind(c, &
        name="spgpuCrscalDevice")
      import
      type(c_ptr), value :: handle, y, divisor, x
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuZrscalDevice(handle, y, n, divisor, x) bind(c, &
        name="spgpuZrscalDevice")
      import
      type(c_ptr), value :: handle, y, divisor, x
      integer(c_int64_t), value :: n
    end function

    integer(c_int) function spgpuSmrscalDevice(handle, y, n, divisor, x, count, pitch) bind(c, &
        name="spgpuSmrscalDevice")
      import
      type(c_ptr), value :: handle, y, divisor, x
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuDmrscalDevice(handle, y, n, divisor, x, count, pitch) bind(c, &
        name="spgpuDmrscalDevice")
      import
      type(c_ptr), value :: handle, y, divisor, x
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuCmrscalDevice(handle, y, n, divisor, x, count, pitch) bind(c, &
        name="spgpuCmrscalDevice")
      import
      type(c_ptr), value :: handle, y, divisor, x
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuZmrscalDevice(handle, y, n, divisor, x, count, pitch) bind(c, &
        name="spgpuZmrscalDevice")
      import
      type(c_ptr), value :: handle, y, divisor, x
      integer(c_int64_t), value :: n, count, pitch
    end function

    integer(c_int) function spgpuSsolveBatch(handle, A, count, values, ldv, B, ldb, X, ldx, &
        options, results) bind(c, name="spgpuSsolveBatch")
      import
      type(c_ptr), value :: handle, A, values, B, X, results
      integer(c_int64_t), value :: count, ldv, ldb, ldx
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuDsolveBatch(handle, A, count, values, ldv, B, ldb, X, ldx, &
        options, results) bind(c, name="spgpuDsolveBatch")
      import
      type(c_ptr), value :: handle, A, values, B, X, results
      integer(c_int64_t), value :: count, ldv, ldb, ldx
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuCsolveBatch(handle, A, count, values, ldv, B, ldb, X, ldx, &
        options, results) bind(c, name="spgpuCsolveBatch")
      import
      type(c_ptr), value :: handle, A, values, B, X, results
      integer(c_int64_t), value :: count, ldv, ldb, ldx
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuZsolveBatch(handle, A, count, values, ldv, B, ldb, X, ldx, &
        options, results) bind(c, name="spgpuZsolveBatch")
      import
      type(c_ptr), value :: handle, A, values, B, X, results
      integer(c_int64_t), value :: count, ldv, ldb, ldx
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function computeBcooSize(blockRows, blockCols, rows, cols, nonZeros) bind(c, &
        name="computeBcooSize")
      import
      integer(c_int), value :: blockRows, blockCols, nonZeros
      integer(c_int), intent(in) :: rows(*), cols(*)
    end function

    subroutine cooToBcoo(bRows, bCols, blockValues, blockRows, blockCols, rows, cols, values, &
        nonZeros, valuesType) bind(c, name="cooToBcoo")
      import
      integer(c_int) :: bRows(*), bCols(*)
      type(*) :: blockValues(*)
      integer(c_int), value :: blockRows, blockCols, nonZeros, valuesType
      integer(c_int), intent(in) :: rows(*), cols(*)
      type(*), intent(in) :: values(*)
    end subroutine

    subroutine spgpuSdiaspmv(handle, z, y, alpha, dM, offsets, dMPitch, rows, cols, diags, x, &
        beta) bind(c, name="spgpuSdiaspmv")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, x
      real(c_float), value :: alpha, beta
      integer(c_int), value :: dMPitch, rows, cols, diags
    end subroutine

    subroutine spgpuDdiaspmv(handle, z, y, alpha, dM, offsets, dMPitch, rows, cols, diags, x, &
        beta) bind(c, name="spgpuDdiaspmv")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, x
      real(c_double), value :: alpha, beta
      integer(c_int), value :: dMPitch, rows, cols, diags
    end subroutine

    subroutine spgpuCdiaspmv(handle, z, y, alpha, dM, offsets, dMPitch, rows, cols, diags, x, &
        beta) bind(c, name="spgpuCdiaspmv")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, x
      complex(c_float_complex), value :: alpha, beta
      integer(c_int), value :: dMPitch, rows, cols, diags
    end subroutine

    subroutine spgpuZdiaspmv(handle, z, y, alpha, dM, offsets, dMPitch, rows, cols, diags, x, &
        beta) bind(c, name="spgpuZdiaspmv")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, x
      complex(c_double_complex), value :: alpha, beta
      integer(c_int), value :: dMPitch, rows, cols, diags
    end subroutine

    integer(c_int) function computeDiaAllocPitch(rowsCount) bind(c, name="computeDiaAllocPitch")
      import
      integer(c_int), value :: rowsCount
    end function

    integer(c_int) function computeDiaDiagonalsCount(rowsCount, columnsCount, nonZerosCount, &
        cooRowIndices, cooColsIndices) bind(c, name="computeDiaDiagonalsCount")
      import
      integer(c_int), value :: rowsCount, columnsCount, nonZerosCount
      integer(c_int), intent(in) :: cooRowIndices(*), cooColsIndices(*)
    end function

    subroutine coo2dia(values, offsets, valuesPitch, diagonals, rowsCount, columnsCount, &
        nonZerosCount, cooRowIndices, cooColsIndices, cooValues, cooBaseIndex, valuesType) bind(c, &
        name="coo2dia")
      import
      type(*) :: values(*)
      integer(c_int) :: offsets(*)
      integer(c_int), value :: valuesPitch, diagonals, rowsCount, columnsCount, nonZerosCount, &
          cooBaseIndex, valuesType
      integer(c_int), intent(in) :: cooRowIndices(*), cooColsIndices(*)
      type(*), intent(in) :: cooValues(*)
    end subroutine

    subroutine spgpuSellspmv(handle, z, y, alpha, cM, rP, cMPitch, rPPitch, rS, rIdx, &
        avgNnzPerRow, maxNnzPerRow, rows, x, beta, baseIndex) bind(c, name="spgpuSellspmv")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, rS, rIdx, x
      real(c_float), value :: alpha, beta
      integer(c_int), value :: cMPitch, rPPitch, avgNnzPerRow, maxNnzPerRow, rows, baseIndex
    end subroutine

    subroutine spgpuDellspmv(handle, z, y, alpha, cM, rP, cMPitch, rPPitch, rS, rIdx, &
        avgNnzPerRow, maxNnzPerRow, rows, x, beta, baseIndex) bind(c, name="spgpuDellspmv")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, rS, rIdx, x
      real(c_double), value :: alpha, beta
      integer(c_int), value :: cMPitch, rPPitch, avgNnzPerRow, maxNnzPerRow, rows, baseIndex
    end subroutine

    subroutine spgpuCellspmv(handle, z, y, alpha, cM, rP, cMPitch, rPPitch, rS, rIdx, &
        avgNnzPerRow, maxNnzPerRow, rows, x, beta, baseIndex) bind(c, name="spgpuCellspmv")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, rS, rIdx, x
      complex(c_float_complex), value :: alpha, beta
      integer(c_int), value :: cMPitch, rPPitch, avgNnzPerRow, maxNnzPerRow, rows, baseIndex
    end subroutine

    subroutine spgpuZellspmv(handle, z, y, alpha, cM, rP, cMPitch, rPPitch, rS, rIdx, &
        avgNnzPerRow, maxNnzPerRow, rows, x, beta, baseIndex) bind(c, name="spgpuZellspmv")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, rS, rIdx, x
      complex(c_double_complex), value :: alpha, beta
      integer(c_int), value :: cMPitch, rPPitch, avgNnzPerRow, maxNnzPerRow, rows, baseIndex
    end subroutine

    subroutine spgpuSellspmm(handle, count, z, zpitch, y, ypitch, alpha, cM, rP, cMPitch, rPPitch, &
        rS, rIdx, avgNnzPerRow, maxNnzPerRow, rows, x, xpitch, beta, baseIndex) bind(c, &
        name="spgpuSellspmm")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, rS, rIdx, x
      integer(c_int), value :: count, zpitch, ypitch, cMPitch, rPPitch, avgNnzPerRow, &
          maxNnzPerRow, rows, xpitch, baseIndex
      real(c_float), value :: alpha, beta
    end subroutine

    subroutine spgpuDellspmm(handle, count, z, zpitch, y, ypitch, alpha, cM, rP, cMPitch, rPPitch, &
        rS, rIdx, avgNnzPerRow, maxNnzPerRow, rows, x, xpitch, beta, baseIndex) bind(c, &
        name="spgpuDellspmm")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, rS, rIdx, x
      integer(c_int), value :: count, zpitch, ypitch, cMPitch, rPPitch, avgNnzPerRow, &
          maxNnzPerRow, rows, xpitch, baseIndex
      real(c_double), value :: alpha, beta
    end subroutine

    subroutine spgpuCellspmm(handle, count, z, zpitch, y, ypitch, alpha, cM, rP, cMPitch, rPPitch, &
        rS, rIdx, avgNnzPerRow, maxNnzPerRow, rows, x, xpitch, beta, baseIndex) bind(c, &
        name="spgpuCellspmm")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, rS, rIdx, x
      integer(c_int), value :: count, zpitch, ypitch, cMPitch, rPPitch, avgNnzPerRow, &
          maxNnzPerRow, rows, xpitch, baseIndex
      complex(c_float_complex), value :: alpha, beta
    end subroutine

    subroutine spgpuZellspmm(handle, count, z, zpitch, y, ypitch, alpha, cM, rP, cMPitch, rPPitch, &
        rS, rIdx, avgNnzPerRow, maxNnzPerRow, rows, x, xpitch, beta, baseIndex) bind(c, &
        name="spgpuZellspmm")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, rS, rIdx, x
      integer(c_int), value :: count, zpitch, ypitch, cMPitch, rPPitch, avgNnzPerRow, &
          maxNnzPerRow, rows, xpitch, baseIndex
      complex(c_double_complex), value :: alpha, beta
    end subroutine

    subroutine spgpuSellcsput(handle, alpha, cM, rP, cMPitch, rPPitch, rS, nnz, aI, aJ, aVal, &
        baseIndex) bind(c, name="spgpuSellcsput")
      import
      type(c_ptr), value :: handle, cM, rP, rS, aI, aJ, aVal
      real(c_float), value :: alpha
      integer(c_int), value :: cMPitch, rPPitch, nnz, baseIndex
    end subroutine

    subroutine spgpuDellcsput(handle, alpha, cM, rP, cMPitch, rPPitch, rS, nnz, aI, aJ, aVal, &
        baseIndex) bind(c, name="spgpuDellcsput")
      import
      type(c_ptr), value :: handle, cM, rP, rS, aI, aJ, aVal
      real(c_double), value :: alpha
      integer(c_int), value :: cMPitch, rPPitch, nnz, baseIndex
    end subroutine

    subroutine spgpuCellcsput(handle, alpha, cM, rP, cMPitch, rPPitch, rS, nnz, aI, aJ, aVal, &
        baseIndex) bind(c, name="spgpuCellcsput")
      import
      type(c_ptr), value :: handle, cM, rP, rS, aI, aJ, aVal
      complex(c_float_complex), value :: alpha
      integer(c_int), value :: cMPitch, rPPitch, nnz, baseIndex
    end subroutine

    subroutine spgpuZellcsput(handle, alpha, cM, rP, cMPitch, rPPitch, rS, nnz, aI, aJ, aVal, &
        baseIndex) bind(c, name="spgpuZellcsput")
      import
      type(c_ptr), value :: handle, cM, rP, rS, aI, aJ, aVal
      complex(c_double_complex), value :: alpha
      integer(c_int), value :: cMPitch, rPPitch, nnz, baseIndex
    end subroutine

    integer(c_int) function computeEllAllocPitch(rowsCount) bind(c, name="computeEllAllocPitch")
      import
      integer(c_int), value :: rowsCount
    end function

    subroutine computeEllRowLenghts(ellRowLengths, ellMaxRowSize, rowsCount, nonZerosCount, &
        cooRowIndices, cooBaseIndex) bind(c, name="computeEllRowLenghts")
      import
      integer(c_int) :: ellRowLengths(*)
      integer(c_int), intent(out), optional :: ellMaxRowSize
      integer(c_int), value :: rowsCount, nonZerosCount, cooBaseIndex
      integer(c_int), intent(in) :: cooRowIndices(*)
    end subroutine

    subroutine cooToEll(ellValues, ellIndices, ellValuesPitch, ellIndicesPitch, ellMaxRowSize, &
        ellBaseIndex, rowsCount, nonZerosCount, cooRowIndices, cooColsIndices, cooValues, &
        cooBaseIndex, valuesType) bind(c, name="cooToEll")
      import
      type(*) :: ellValues(*)
      integer(c_int) :: ellIndices(*)
      integer(c_int), value :: ellValuesPitch, ellIndicesPitch, ellMaxRowSize, ellBaseIndex, &
          rowsCount, nonZerosCount, cooBaseIndex, valuesType
      integer(c_int), intent(in) :: cooRowIndices(*), cooColsIndices(*)
      type(*), intent(in) :: cooValues(*)
    end subroutine

    subroutine ellToOell(rIdx, dstEllValues, dstEllIndices, dstRs, srcEllValues, srcEllIndices, &
        srcRs, ellValuesPitch, ellIndicesPitch, rowsCount, valuesType) bind(c, name="ellToOell")
      import
      integer(c_int) :: rIdx(*), dstEllIndices(*), dstRs(*)
      type(*) :: dstEllValues(*)
      type(*), intent(in) :: srcEllValues(*)
      integer(c_int), intent(in) :: srcEllIndices(*), srcRs(*)
      integer(c_int), value :: ellValuesPitch, ellIndicesPitch, rowsCount, valuesType
    end subroutine

    subroutine spgpuShdiaspmv(handle, z, y, alpha, dM, offsets, hackSize, hackOffsets, rows, cols, &
        x, beta) bind(c, name="spgpuShdiaspmv")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, hackOffsets, x
      real(c_float), value :: alpha, beta
      integer(c_int), value :: hackSize, rows, cols
    end subroutine

    subroutine spgpuDhdiaspmv(handle, z, y, alpha, dM, offsets, hackSize, hackOffsets, rows, cols, &
        x, beta) bind(c, name="spgpuDhdiaspmv")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, hackOffsets, x
      real(c_double), value :: alpha, beta
      integer(c_int), value :: hackSize, rows, cols
    end subroutine

    subroutine spgpuChdiaspmv(handle, z, y, alpha, dM, offsets, hackSize, hackOffsets, rows, cols, &
        x, beta) bind(c, name="spgpuChdiaspmv")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, hackOffsets, x
      complex(c_float_complex), value :: alpha, beta
      integer(c_int), value :: hackSize, rows, cols
    end subroutine

    subroutine spgpuZhdiaspmv(handle, z, y, alpha, dM, offsets, hackSize, hackOffsets, rows, cols, &
        x, beta) bind(c, name="spgpuZhdiaspmv")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, hackOffsets, x
      complex(c_double_complex), value :: alpha, beta
      integer(c_int), value :: hackSize, rows, cols
    end subroutine

    subroutine spgpuShdiaspmm(handle, count, z, zpitch, y, ypitch, alpha, dM, offsets, hackSize, &
        hackOffsets, rows, cols, x, xpitch, beta) bind(c, name="spgpuShdiaspmm")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, hackOffsets, x
      integer(c_int), value :: count, zpitch, ypitch, hackSize, rows, cols, xpitch
      real(c_float), value :: alpha, beta
    end subroutine

    subroutine spgpuDhdiaspmm(handle, count, z, zpitch, y, ypitch, alpha, dM, offsets, hackSize, &
        hackOffsets, rows, cols, x, xpitch, beta) bind(c, name="spgpuDhdiaspmm")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, hackOffsets, x
      integer(c_int), value :: count, zpitch, ypitch, hackSize, rows, cols, xpitch
      real(c_double), value :: alpha, beta
    end subroutine

    subroutine spgpuChdiaspmm(handle, count, z, zpitch, y, ypitch, alpha, dM, offsets, hackSize, &
        hackOffsets, rows, cols, x, xpitch, beta) bind(c, name="spgpuChdiaspmm")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, hackOffsets, x
      integer(c_int), value :: count, zpitch, ypitch, hackSize, rows, cols, xpitch
      complex(c_float_complex), value :: alpha, beta
    end subroutine

    subroutine spgpuZhdiaspmm(handle, count, z, zpitch, y, ypitch, alpha, dM, offsets, hackSize, &
        hackOffsets, rows, cols, x, xpitch, beta) bind(c, name="spgpuZhdiaspmm")
      import
      type(c_ptr), value :: handle, z, y, dM, offsets, hackOffsets, x
      integer(c_int), value :: count, zpitch, ypitch, hackSize, rows, cols, xpitch
      complex(c_double_complex), value :: alpha, beta
    end subroutine

    integer(c_int) function getHdiaHacksCount(hackSize, rowsCount) bind(c, &
        name="getHdiaHacksCount")
      import
      integer(c_int), value :: hackSize, rowsCount
    end function

    subroutine computeHdiaHackOffsets(allocationHeight, hackOffsets, hackSize, diaValues, &
        diaValuesPitch, diagonals, rowsCount, valuesType) bind(c, name="computeHdiaHackOffsets")
      import
      integer(c_int), intent(out), optional :: allocationHeight
      integer(c_int) :: hackOffsets(*)
      integer(c_int), value :: hackSize, diaValuesPitch, diagonals, rowsCount, valuesType
      type(*), intent(in) :: diaValues(*)
    end subroutine

    subroutine diaToHdia(hdiaValues, hdiaOffsets, hackOffsets, hackSize, diaValues, diaOffsets, &
        diaValuesPitch, diagonals, rowsCount, valuesType) bind(c, name="diaToHdia")
      import
      type(*) :: hdiaValues(*)
      integer(c_int) :: hdiaOffsets(*)
      integer(c_int), intent(in) :: hackOffsets(*), diaOffsets(*)
      integer(c_int), value :: hackSize, diaValuesPitch, diagonals, rowsCount, valuesType
      type(*), intent(in) :: diaValues(*)
    end subroutine

    subroutine computeHdiaHackOffsetsFromCoo(allocationHeight, hackOffsets, hackSize, rowsCount, &
        columnsCount, nonZerosCount, cooRowIndices, cooColsIndices, cooBaseIndex) bind(c, &
        name="computeHdiaHackOffsetsFromCoo")
      import
      integer(c_int), intent(out), optional :: allocationHeight
      integer(c_int) :: hackOffsets(*)
      integer(c_int), value :: hackSize, rowsCount, columnsCount, nonZerosCount, cooBaseIndex
      integer(c_int), intent(in) :: cooRowIndices(*), cooColsIndices(*)
    end subroutine

    subroutine cooToHdia(hdiaValues, hdiaOffsets, hackOffsets, hackSize, rowsCount, columnsCount, &
        nonZerosCount, cooRowIndices, cooColsIndices, cooValues, cooBaseIndex, valuesType) bind(c, &
        name="cooToHdia")
      import
      type(*) :: hdiaValues(*)
      integer(c_int) :: hdiaOffsets(*)
      integer(c_int), intent(in) :: hackOffsets(*), cooRowIndices(*), cooColsIndices(*)
      integer(c_int), value :: hackSize, rowsCount, columnsCount, nonZerosCount, cooBaseIndex, &
          valuesType
      type(*), intent(in) :: cooValues(*)
    end subroutine

    subroutine bcooToBhdia(hdiaValues, hdiaOffsets, hackOffsets, hackSize, rowsCount, &
        columnsCount, nonZerosCount, cooRowIndices, cooColsIndices, cooValues, cooBaseIndex, &
        valuesType, blockSize) bind(c, name="bcooToBhdia")
      import
      type(*) :: hdiaValues(*)
      integer(c_int) :: hdiaOffsets(*)
      integer(c_int), intent(in) :: hackOffsets(*), cooRowIndices(*), cooColsIndices(*)
      integer(c_int), value :: hackSize, rowsCount, columnsCount, nonZerosCount, cooBaseIndex, &
          valuesType, blockSize
      type(*), intent(in) :: cooValues(*)
    end subroutine

    subroutine spgpuShellspmv(handle, z, y, alpha, cM, rP, hackSize, hackOffsets, rS, rIdx, &
        avgNnzPerRow, rows, x, beta, baseIndex) bind(c, name="spgpuShellspmv")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, hackOffsets, rS, rIdx, x
      real(c_float), value :: alpha, beta
      integer(c_int), value :: hackSize, avgNnzPerRow, rows, baseIndex
    end subroutine

    subroutine spgpuDhellspmv(handle, z, y, alpha, cM, rP, hackSize, hackOffsets, rS, rIdx, &
        avgNnzPerRow, rows, x, beta, baseIndex) bind(c, name="spgpuDhellspmv")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, hackOffsets, rS, rIdx, x
      real(c_double), value :: alpha, beta
      integer(c_int), value :: hackSize, avgNnzPerRow, rows, baseIndex
    end subroutine

    subroutine spgpuChellspmv(handle, z, y, alpha, cM, rP, hackSize, hackOffsets, rS, rIdx, &
        avgNnzPerRow, rows, x, beta, baseIndex) bind(c, name="spgpuChellspmv")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, hackOffsets, rS, rIdx, x
      complex(c_float_complex), value :: alpha, beta
      integer(c_int), value :: hackSize, avgNnzPerRow, rows, baseIndex
    end subroutine

    subroutine spgpuZhellspmv(handle, z, y, alpha, cM, rP, hackSize, hackOffsets, rS, rIdx, &
        avgNnzPerRow, rows, x, beta, baseIndex) bind(c, name="spgpuZhellspmv")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, hackOffsets, rS, rIdx, x
      complex(c_double_complex), value :: alpha, beta
      integer(c_int), value :: hackSize, avgNnzPerRow, rows, baseIndex
    end subroutine

    subroutine spgpuShellspmm(handle, count, z, zpitch, y, ypitch, alpha, cM, rP, hackSize, &
        hackOffsets, rS, rIdx, rows, x, xpitch, beta, baseIndex) bind(c, name="spgpuShellspmm")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, hackOffsets, rS, rIdx, x
      integer(c_int), value :: count, zpitch, ypitch, hackSize, rows, xpitch, baseIndex
      real(c_float), value :: alpha, beta
    end subroutine

    subroutine spgpuDhellspmm(handle, count, z, zpitch, y, ypitch, alpha, cM, rP, hackSize, &
        hackOffsets, rS, rIdx, rows, x, xpitch, beta, baseIndex) bind(c, name="spgpuDhellspmm")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, hackOffsets, rS, rIdx, x
      integer(c_int), value :: count, zpitch, ypitch, hackSize, rows, xpitch, baseIndex
      real(c_double), value :: alpha, beta
    end subroutine

    subroutine spgpuChellspmm(handle, count, z, zpitch, y, ypitch, alpha, cM, rP, hackSize, &
        hackOffsets, rS, rIdx, rows, x, xpitch, beta, baseIndex) bind(c, name="spgpuChellspmm")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, hackOffsets, rS, rIdx, x
      integer(c_int), value :: count, zpitch, ypitch, hackSize, rows, xpitch, baseIndex
      complex(c_float_complex), value :: alpha, beta
    end subroutine

    subroutine spgpuZhellspmm(handle, count, z, zpitch, y, ypitch, alpha, cM, rP, hackSize, &
        hackOffsets, rS, rIdx, rows, x, xpitch, beta, baseIndex) bind(c, name="spgpuZhellspmm")
      import
      type(c_ptr), value :: handle, z, y, cM, rP, hackOffsets, rS, rIdx, x
      integer(c_int), value :: count, zpitch, ypitch, hackSize, rows, xpitch, baseIndex
      complex(c_double_complex), value :: alpha, beta
    end subroutine

    subroutine computeHellAllocSize(allocationHeight, hackSize, rowsCount, ellRowLengths) bind(c, &
        name="computeHellAllocSize")
      import
      integer(c_int), intent(out), optional :: allocationHeight
      integer(c_int), value :: hackSize, rowsCount
      integer(c_int), intent(in) :: ellRowLengths(*)
    end subroutine

    subroutine ellToHell(hellValues, hellIndices, hackOffsets, hackSize, ellValues, ellIndices, &
        ellValuesPitch, ellIndicesPitch, ellRowLengths, rowsCount, valuesType) bind(c, &
        name="ellToHell")
      import
      type(*) :: hellValues(*)
      integer(c_int) :: hellIndices(*), hackOffsets(*), ellRowLengths(*)
      integer(c_int), value :: hackSize, ellValuesPitch, ellIndicesPitch, rowsCount, valuesType
      type(*), intent(in) :: ellValues(*)
      integer(c_int), intent(in) :: ellIndices(*)
    end subroutine

    subroutine spgpuSscal(handle, y, n, alpha, x) bind(c, name="spgpuSscal")
      import
      type(c_ptr), value :: handle, y, x
      integer(c_int), value :: n
      real(c_float), value :: alpha
    end subroutine

    subroutine spgpuDscal(handle, y, n, alpha, x) bind(c, name="spgpuDscal")
      import
      type(c_ptr), value :: handle, y, x
      integer(c_int), value :: n
      real(c_double), value :: alpha
    end subroutine

    subroutine spgpuCscal(handle, y, n, alpha, x) bind(c, name="spgpuCscal")
      import
      type(c_ptr), value :: handle, y, x
      integer(c_int), value :: n
      complex(c_float_complex), value :: alpha
    end subroutine

    subroutine spgpuZscal(handle, y, n, alpha, x) bind(c, name="spgpuZscal")
      import
      type(c_ptr), value :: handle, y, x
      integer(c_int), value :: n
      complex(c_double_complex), value :: alpha
    end subroutine

    subroutine spgpuSabs(handle, y, n, alpha, x) bind(c, name="spgpuSabs")
      import
      type(c_ptr), value :: handle, y, x
      integer(c_int), value :: n
      real(c_float), value :: alpha
    end subroutine

    subroutine spgpuDabs(handle, y, n, alpha, x) bind(c, name="spgpuDabs")
      import
      type(c_ptr), value :: handle, y, x
      integer(c_int), value :: n
      real(c_double), value :: alpha
    end subroutine

    subroutine spgpuCabs(handle, y, n, alpha, x) bind(c, name="spgpuCabs")
      import
      type(c_ptr), value :: handle, y, x
      integer(c_int), value :: n
      complex(c_float_complex), value :: alpha
    end subroutine

    subroutine spgpuZabs(handle, y, n, alpha, x) bind(c, name="spgpuZabs")
      import
      type(c_ptr), value :: handle, y, x
      integer(c_int), value :: n
      complex(c_double_complex), value :: alpha
    end subroutine

    subroutine spgpuSaxpby(handle, z, n, beta, y, alpha, x) bind(c, name="spgpuSaxpby")
      import
      type(c_ptr), value :: handle, z, y, x
      integer(c_int), value :: n
      real(c_float), value :: beta, alpha
    end subroutine

    subroutine spgpuDaxpby(handle, z, n, beta, y, alpha, x) bind(c, name="spgpuDaxpby")
      import
      type(c_ptr), value :: handle, z, y, x
      integer(c_int), value :: n
      real(c_double), value :: beta, alpha
    end subroutine

    subroutine spgpuCaxpby(handle, z, n, beta, y, alpha, x) bind(c, name="spgpuCaxpby")
      import
      type(c_ptr), value :: handle, z, y, x
      integer(c_int), value :: n
      complex(c_float_complex), value :: beta, alpha
    end subroutine

    subroutine spgpuZaxpby(handle, z, n, beta, y, alpha, x) bind(c, name="spgpuZaxpby")
      import
      type(c_ptr), value :: handle, z, y, x
      integer(c_int), value :: n
      complex(c_double_complex), value :: beta, alpha
    end subroutine

    subroutine spgpuSmaxpby(handle, z, n, beta, y, alpha, x, count, pitch) bind(c, &
        name="spgpuSmaxpby")
      import
      type(c_ptr), value :: handle, z, y, x
      integer(c_int), value :: n, count, pitch
      real(c_float), value :: beta, alpha
    end subroutine

    subroutine spgpuDmaxpby(handle, z, n, beta, y, alpha, x, count, pitch) bind(c, &
        name="spgpuDmaxpby")
      import
      type(c_ptr), value :: handle, z, y, x
      integer(c_int), value :: n, count, pitch
      real(c_double), value :: beta, alpha
    end subroutine

    subroutine spgpuCmaxpby(handle, z, n, beta, y, alpha, x, count, pitch) bind(c, &
        name="spgpuCmaxpby")
      import
      type(c_ptr), value :: handle, z, y, x
      integer(c_int), value :: n, count, pitch
      complex(c_float_complex), value :: beta, alpha
    end subroutine

    subroutine spgpuZmaxpby(handle, z, n, beta, y, alpha, x, count, pitch) bind(c, &
        name="spgpuZmaxpby")
      import
      type(c_ptr), value :: handle, z, y, x
      integer(c_int), value :: n, count, pitch
      complex(c_double_complex), value :: beta, alpha
    end subroutine

    subroutine spgpuSaxy(handle, z, n, alpha, x, y) bind(c, name="spgpuSaxy")
      import
      type(c_ptr), value :: handle, z, x, y
      integer(c_int), value :: n
      real(c_float), value :: alpha
    end subroutine

    subroutine spgpuDaxy(handle, z, n, alpha, x, y) bind(c, name="spgpuDaxy")
      import
      type(c_ptr), value :: handle, z, x, y
      integer(c_int), value :: n
      real(c_double), value :: alpha
    end subroutine

    subroutine spgpuCaxy(handle, z, n, alpha, x, y) bind(c, name="spgpuCaxy")
      import
      type(c_ptr), value :: handle, z, x, y
      integer(c_int), value :: n
      complex(c_float_complex), value :: alpha
    end subroutine

    subroutine spgpuZaxy(handle, z, n, alpha, x, y) bind(c, name="spgpuZaxy")
      import
      type(c_ptr), value :: handle, z, x, y
      integer(c_int), value :: n
      complex(c_double_complex), value :: alpha
    end subroutine

    subroutine spgpuSmaxy(handle, z, n, alpha, x, y, count, pitch) bind(c, name="spgpuSmaxy")
      import
      type(c_ptr), value :: handle, z, x, y
      integer(c_int), value :: n, count, pitch
      real(c_float), value :: alpha
    end subroutine

    subroutine spgpuDmaxy(handle, z, n, alpha, x, y, count, pitch) bind(c, name="spgpuDmaxy")
      import
      type(c_ptr), value :: handle, z, x, y
      integer(c_int), value :: n, count, pitch
      real(c_double), value :: alpha
    end subroutine

    subroutine spgpuCmaxy(handle, z, n, alpha, x, y, count, pitch) bind(c, name="spgpuCmaxy")
      import
      type(c_ptr), value :: handle, z, x, y
      integer(c_int), value :: n, count, pitch
      complex(c_float_complex), value :: alpha
    end subroutine

    subroutine spgpuZmaxy(handle, z, n, alpha, x, y, count, pitch) bind(c, name="spgpuZmaxy")
      import
      type(c_ptr), value :: handle, z, x, y
      integer(c_int), value :: n, count, pitch
      complex(c_double_complex), value :: alpha
    end subroutine

    subroutine spgpuSaxypbz(handle, w, n, beta, z, alpha, x, y) bind(c, name="spgpuSaxypbz")
      import
      type(c_ptr), value :: handle, w, z, x, y
      integer(c_int), value :: n
      real(c_float), value :: beta, alpha
    end subroutine

    subroutine spgpuDaxypbz(handle, w, n, beta, z, alpha, x, y) bind(c, name="spgpuDaxypbz")
      import
      type(c_ptr), value :: handle, w, z, x, y
      integer(c_int), value :: n
      real(c_double), value :: beta, alpha
    end subroutine

    subroutine spgpuCaxypbz(handle, w, n, beta, z, alpha, x, y) bind(c, name="spgpuCaxypbz")
      import
      type(c_ptr), value :: handle, w, z, x, y
      integer(c_int), value :: n
      complex(c_float_complex), value :: beta, alpha
    end subroutine

    subroutine spgpuZaxypbz(handle, w, n, beta, z, alpha, x, y) bind(c, name="spgpuZaxypbz")
      import
      type(c_ptr), value :: handle, w, z, x, y
      integer(c_int), value :: n
      complex(c_double_complex), value :: beta, alpha
    end subroutine

    subroutine spgpuSmaxypbz(handle, w, n, beta, z, alpha, x, y, count, pitch) bind(c, &
        name="spgpuSmaxypbz")
      import
      type(c_ptr), value :: handle, w, z, x, y
      integer(c_int), value :: n, count, pitch
      real(c_float), value :: beta, alpha
    end subroutine

    subroutine spgpuDmaxypbz(handle, w, n, beta, z, alpha, x, y, count, pitch) bind(c, &
        name="spgpuDmaxypbz")
      import
      type(c_ptr), value :: handle, w, z, x, y
      integer(c_int), value :: n, count, pitch
      real(c_double), value :: beta, alpha
    end subroutine

    subroutine spgpuCmaxypbz(handle, w, n, beta, z, alpha, x, y, count, pitch) bind(c, &
        name="spgpuCmaxypbz")
      import
      type(c_ptr), value :: handle, w, z, x, y
      integer(c_int), value :: n, count, pitch
      complex(c_float_complex), value :: beta, alpha
    end subroutine

    subroutine spgpuZmaxypbz(handle, w, n, beta, z, alpha, x, y, count, pitch) bind(c, &
        name="spgpuZmaxypbz")
      import
      type(c_ptr), value :: handle, w, z, x, y
      integer(c_int), value :: n, count, pitch
      complex(c_double_complex), value :: beta, alpha
    end subroutine

    subroutine spgpuSupd_xyz(handle, n, alpha, beta, gamma, delta, x, y, z) bind(c, &
        name="spgpuSupd_xyz")
      import
      type(c_ptr), value :: handle, x, y, z
      integer(c_int), value :: n
      real(c_float), value :: alpha, beta, gamma, delta
    end subroutine

    subroutine spgpuDupd_xyz(handle, n, alpha, beta, gamma, delta, x, y, z) bind(c, &
        name="spgpuDupd_xyz")
      import
      type(c_ptr), value :: handle, x, y, z
      integer(c_int), value :: n
      real(c_double), value :: alpha, beta, gamma, delta
    end subroutine

    subroutine spgpuCupd_xyz(handle, n, alpha, beta, gamma, delta, x, y, z) bind(c, &
        name="spgpuCupd_xyz")
      import
      type(c_ptr), value :: handle, x, y, z
      integer(c_int), value :: n
      complex(c_float_complex), value :: alpha, beta, gamma, delta
    end subroutine

    subroutine spgpuZupd_xyz(handle, n, alpha, beta, gamma, delta, x, y, z) bind(c, &
        name="spgpuZupd_xyz")
      import
      type(c_ptr), value :: handle, x, y, z
      integer(c_int), value :: n
      complex(c_double_complex), value :: alpha, beta, gamma, delta
    end subroutine

    subroutine spgpuSabgdxyz(handle, n, alpha, beta, gamma, delta, x, y, z) bind(c, &
        name="spgpuSabgdxyz")
      import
      type(c_ptr), value :: handle, x, y, z
      integer(c_int), value :: n
      real(c_float), value :: alpha, beta, gamma, delta
    end subroutine

    subroutine spgpuDabgdxyz(handle, n, alpha, beta, gamma, delta, x, y, z) bind(c, &
        name="spgpuDabgdxyz")
      import
      type(c_ptr), value :: handle, x, y, z
      integer(c_int), value :: n
      real(c_double), value :: alpha, beta, gamma, delta
    end subroutine

    subroutine spgpuCabgdxyz(handle, n, alpha, beta, gamma, delta, x, y, z) bind(c, &
        name="spgpuCabgdxyz")
      import
      type(c_ptr), value :: handle, x, y, z
      integer(c_int), value :: n
      complex(c_float_complex), value :: alpha, beta, gamma, delta
    end subroutine

    subroutine spgpuZabgdxyz(handle, n, alpha, beta, gamma, delta, x, y, z) bind(c, &
        name="spgpuZabgdxyz")
      import
      type(c_ptr), value :: handle, x, y, z
      integer(c_int), value :: n
      complex(c_double_complex), value :: alpha, beta, gamma, delta
    end subroutine

    subroutine spgpuSxyzw(handle, n, a, b, c, d, e, f, x, y, z, w) bind(c, name="spgpuSxyzw")
      import
      type(c_ptr), value :: handle, x, y, z, w
      integer(c_int), value :: n
      real(c_float), value :: a, b, c, d, e, f
    end subroutine

    subroutine spgpuDxyzw(handle, n, a, b, c, d, e, f, x, y, z, w) bind(c, name="spgpuDxyzw")
      import
      type(c_ptr), value :: handle, x, y, z, w
      integer(c_int), value :: n
      real(c_double), value :: a, b, c, d, e, f
    end subroutine

    subroutine spgpuCxyzw(handle, n, a, b, c, d, e, f, x, y, z, w) bind(c, name="spgpuCxyzw")
      import
      type(c_ptr), value :: handle, x, y, z, w
      integer(c_int), value :: n
      complex(c_float_complex), value :: a, b, c, d, e, f
    end subroutine

    subroutine spgpuZxyzw(handle, n, a, b, c, d, e, f, x, y, z, w) bind(c, name="spgpuZxyzw")
      import
      type(c_ptr), value :: handle, x, y, z, w
      integer(c_int), value :: n
      complex(c_double_complex), value :: a, b, c, d, e, f
    end subroutine

    subroutine spgpuIsetscal(handle, first, last, baseIndex, val, y) bind(c, name="spgpuIsetscal")
      import
      type(c_ptr), value :: handle, y
      integer(c_int), value :: first, last, baseIndex, val
    end subroutine

    subroutine spgpuSsetscal(handle, first, last, baseIndex, val, y) bind(c, name="spgpuSsetscal")
      import
      type(c_ptr), value :: handle, y
      integer(c_int), value :: first, last, baseIndex
      real(c_float), value :: val
    end subroutine

    subroutine spgpuDsetscal(handle, first, last, baseIndex, val, y) bind(c, name="spgpuDsetscal")
      import
      type(c_ptr), value :: handle, y
      integer(c_int), value :: first, last, baseIndex
      real(c_double), value :: val
    end subroutine

    subroutine spgpuCsetscal(handle, first, last, baseIndex, val, y) bind(c, name="spgpuCsetscal")
      import
      type(c_ptr), value :: handle, y
      integer(c_int), value :: first, last, baseIndex
      complex(c_float_complex), value :: val
    end subroutine

    subroutine spgpuZsetscal(handle, first, last, baseIndex, val, y) bind(c, name="spgpuZsetscal")
      import
      type(c_ptr), value :: handle, y
      integer(c_int), value :: first, last, baseIndex
      complex(c_double_complex), value :: val
    end subroutine

    subroutine spgpuIgath(handle, xValues, xNnz, xIndices, xBaseIndex, y) bind(c, &
        name="spgpuIgath")
      import
      type(c_ptr), value :: handle, xValues, xIndices, y
      integer(c_int), value :: xNnz, xBaseIndex
    end subroutine

    subroutine spgpuSgath(handle, xValues, xNnz, xIndices, xBaseIndex, y) bind(c, &
        name="spgpuSgath")
      import
      type(c_ptr), value :: handle, xValues, xIndices, y
      integer(c_int), value :: xNnz, xBaseIndex
    end subroutine

    subroutine spgpuDgath(handle, xValues, xNnz, xIndices, xBaseIndex, y) bind(c, &
        name="spgpuDgath")
      import
      type(c_ptr), value :: handle, xValues, xIndices, y
      integer(c_int), value :: xNnz, xBaseIndex
    end subroutine

    subroutine spgpuCgath(handle, xValues, xNnz, xIndices, xBaseIndex, y) bind(c, &
        name="spgpuCgath")
      import
      type(c_ptr), value :: handle, xValues, xIndices, y
      integer(c_int), value :: xNnz, xBaseIndex
    end subroutine

    subroutine spgpuZgath(handle, xValues, xNnz, xIndices, xBaseIndex, y) bind(c, &
        name="spgpuZgath")
      import
      type(c_ptr), value :: handle, xValues, xIndices, y
      integer(c_int), value :: xNnz, xBaseIndex
    end subroutine

    subroutine spgpuIscat(handle, y, xNnz, xValues, xIndices, xBaseIndex, beta) bind(c, &
        name="spgpuIscat")
      import
      type(c_ptr), value :: handle, y, xValues, xIndices
      integer(c_int), value :: xNnz, xBaseIndex, beta
    end subroutine

    subroutine spgpuSscat(handle, y, xNnz, xValues, xIndices, xBaseIndex, beta) bind(c, &
        name="spgpuSscat")
      import
      type(c_ptr), value :: handle, y, xValues, xIndices
      integer(c_int), value :: xNnz, xBaseIndex
      real(c_float), value :: beta
    end subroutine

    subroutine spgpuDscat(handle, y, xNnz, xValues, xIndices, xBaseIndex, beta) bind(c, &
        name="spgpuDscat")
      import
      type(c_ptr), value :: handle, y, xValues, xIndices
      integer(c_int), value :: xNnz, xBaseIndex
      real(c_double), value :: beta
    end subroutine

    subroutine spgpuCscat(handle, y, xNnz, xValues, xIndices, xBaseIndex, beta) bind(c, &
        name="spgpuCscat")
      import
      type(c_ptr), value :: handle, y, xValues, xIndices
      integer(c_int), value :: xNnz, xBaseIndex
      complex(c_float_complex), value :: beta
    end subroutine

    subroutine spgpuZscat(handle, y, xNnz, xValues, xIndices, xBaseIndex, beta) bind(c, &
        name="spgpuZscat")
      import
      type(c_ptr), value :: handle, y, xValues, xIndices
      integer(c_int), value :: xNnz, xBaseIndex
      complex(c_double_complex), value :: beta
    end subroutine

    real(c_float) function spgpuSdot(handle, n, a, b) bind(c, name="spgpuSdot")
      import
      type(c_ptr), value :: handle, a, b
      integer(c_int), value :: n
    end function

    real(c_double) function spgpuDdot(handle, n, a, b) bind(c, name="spgpuDdot")
      import
      type(c_ptr), value :: handle, a, b
      integer(c_int), value :: n
    end function

    complex(c_float_complex) function spgpuCdot(handle, n, a, b) bind(c, name="spgpuCdot")
      import
      type(c_ptr), value :: handle, a, b
      integer(c_int), value :: n
    end function

    complex(c_double_complex) function spgpuZdot(handle, n, a, b) bind(c, name="spgpuZdot")
      import
      type(c_ptr), value :: handle, a, b
      integer(c_int), value :: n
    end function

    subroutine spgpuSmdot(handle, y, n, a, b, count, pitch) bind(c, name="spgpuSmdot")
      import
      type(c_ptr), value :: handle, a, b
      real(c_float) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuDmdot(handle, y, n, a, b, count, pitch) bind(c, name="spgpuDmdot")
      import
      type(c_ptr), value :: handle, a, b
      real(c_double) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuCmdot(handle, y, n, a, b, count, pitch) bind(c, name="spgpuCmdot")
      import
      type(c_ptr), value :: handle, a, b
      complex(c_float_complex) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuZmdot(handle, y, n, a, b, count, pitch) bind(c, name="spgpuZmdot")
      import
      type(c_ptr), value :: handle, a, b
      complex(c_double_complex) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    complex(c_float_complex) function spgpuCdotu(handle, n, a, b) bind(c, name="spgpuCdotu")
      import
      type(c_ptr), value :: handle, a, b
      integer(c_int), value :: n
    end function

    complex(c_double_complex) function spgpuZdotu(handle, n, a, b) bind(c, name="spgpuZdotu")
      import
      type(c_ptr), value :: handle, a, b
      integer(c_int), value :: n
    end function

    subroutine spgpuDmdotGram(handle, y, n, a, b, count, pitch) bind(c, name="spgpuDmdotGram")
      import
      type(c_ptr), value :: handle, a, b
      real(c_double) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    real(c_float) function spgpuSnrm2(handle, n, x) bind(c, name="spgpuSnrm2")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    real(c_double) function spgpuDnrm2(handle, n, x) bind(c, name="spgpuDnrm2")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    real(c_float) function spgpuCnrm2(handle, n, x) bind(c, name="spgpuCnrm2")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    real(c_double) function spgpuZnrm2(handle, n, x) bind(c, name="spgpuZnrm2")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    subroutine spgpuSmnrm2(handle, y, n, x, count, pitch) bind(c, name="spgpuSmnrm2")
      import
      type(c_ptr), value :: handle, x
      real(c_float) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuDmnrm2(handle, y, n, x, count, pitch) bind(c, name="spgpuDmnrm2")
      import
      type(c_ptr), value :: handle, x
      real(c_double) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuCmnrm2(handle, y, n, x, count, pitch) bind(c, name="spgpuCmnrm2")
      import
      type(c_ptr), value :: handle, x
      real(c_float) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuZmnrm2(handle, y, n, x, count, pitch) bind(c, name="spgpuZmnrm2")
      import
      type(c_ptr), value :: handle, x
      real(c_double) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    real(c_float) function spgpuSasum(handle, n, x) bind(c, name="spgpuSasum")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    real(c_double) function spgpuDasum(handle, n, x) bind(c, name="spgpuDasum")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    real(c_float) function spgpuCasum(handle, n, x) bind(c, name="spgpuCasum")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    real(c_double) function spgpuZasum(handle, n, x) bind(c, name="spgpuZasum")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    subroutine spgpuSmasum(handle, y, n, x, count, pitch) bind(c, name="spgpuSmasum")
      import
      type(c_ptr), value :: handle, x
      real(c_float) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuDmasum(handle, y, n, x, count, pitch) bind(c, name="spgpuDmasum")
      import
      type(c_ptr), value :: handle, x
      real(c_double) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuCmasum(handle, y, n, x, count, pitch) bind(c, name="spgpuCmasum")
      import
      type(c_ptr), value :: handle, x
      real(c_float) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuZmasum(handle, y, n, x, count, pitch) bind(c, name="spgpuZmasum")
      import
      type(c_ptr), value :: handle, x
      real(c_double) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    real(c_float) function spgpuSamax(handle, n, x) bind(c, name="spgpuSamax")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    real(c_double) function spgpuDamax(handle, n, x) bind(c, name="spgpuDamax")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    real(c_float) function spgpuCamax(handle, n, x) bind(c, name="spgpuCamax")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    real(c_double) function spgpuZamax(handle, n, x) bind(c, name="spgpuZamax")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n
    end function

    subroutine spgpuSmamax(handle, y, n, x, count, pitch) bind(c, name="spgpuSmamax")
      import
      type(c_ptr), value :: handle, x
      real(c_float) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuDmamax(handle, y, n, x, count, pitch) bind(c, name="spgpuDmamax")
      import
      type(c_ptr), value :: handle, x
      real(c_double) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuCmamax(handle, y, n, x, count, pitch) bind(c, name="spgpuCmamax")
      import
      type(c_ptr), value :: handle, x
      real(c_float) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    subroutine spgpuZmamax(handle, y, n, x, count, pitch) bind(c, name="spgpuZmamax")
      import
      type(c_ptr), value :: handle, x
      real(c_double) :: y(*)
      integer(c_int), value :: n, count, pitch
    end subroutine

    integer(c_int) function spgpuSger(handle, m, n, alpha, x, incx, y, incy, A, lda) bind(c, &
        name="spgpuSger")
      import
      type(c_ptr), value :: handle, x, y, A
      integer(c_int64_t), value :: m, n, incx, incy, lda
      real(c_float), value :: alpha
    end function

    integer(c_int) function spgpuDger(handle, m, n, alpha, x, incx, y, incy, A, lda) bind(c, &
        name="spgpuDger")
      import
      type(c_ptr), value :: handle, x, y, A
      integer(c_int64_t), value :: m, n, incx, incy, lda
      real(c_double), value :: alpha
    end function

    integer(c_int) function spgpuCgeru(handle, m, n, alpha, x, incx, y, incy, A, lda) bind(c, &
        name="spgpuCgeru")
      import
      type(c_ptr), value :: handle, x, y, A
      integer(c_int64_t), value :: m, n, incx, incy, lda
      complex(c_float_complex), value :: alpha
    end function

    integer(c_int) function spgpuZgeru(handle, m, n, alpha, x, incx, y, incy, A, lda) bind(c, &
        name="spgpuZgeru")
      import
      type(c_ptr), value :: handle, x, y, A
      integer(c_int64_t), value :: m, n, incx, incy, lda
      complex(c_double_complex), value :: alpha
    end function

    integer(c_int) function spgpuCgerc(handle, m, n, alpha, x, incx, y, incy, A, lda) bind(c, &
        name="spgpuCgerc")
      import
      type(c_ptr), value :: handle, x, y, A
      integer(c_int64_t), value :: m, n, incx, incy, lda
      complex(c_float_complex), value :: alpha
    end function

    integer(c_int) function spgpuZgerc(handle, m, n, alpha, x, incx, y, incy, A, lda) bind(c, &
        name="spgpuZgerc")
      import
      type(c_ptr), value :: handle, x, y, A
      integer(c_int64_t), value :: m, n, incx, incy, lda
      complex(c_double_complex), value :: alpha
    end function

    integer(c_int) function spgpuSgemv(handle, op, m, n, alpha, A, lda, x, incx, beta, y, incy) &
        bind(c, name="spgpuSgemv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      integer(c_int64_t), value :: m, n, lda, incx, incy
      real(c_float), value :: alpha, beta
    end function

    integer(c_int) function spgpuDgemv(handle, op, m, n, alpha, A, lda, x, incx, beta, y, incy) &
        bind(c, name="spgpuDgemv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      integer(c_int64_t), value :: m, n, lda, incx, incy
      real(c_double), value :: alpha, beta
    end function

    integer(c_int) function spgpuCgemv(handle, op, m, n, alpha, A, lda, x, incx, beta, y, incy) &
        bind(c, name="spgpuCgemv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      integer(c_int64_t), value :: m, n, lda, incx, incy
      complex(c_float_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuZgemv(handle, op, m, n, alpha, A, lda, x, incx, beta, y, incy) &
        bind(c, name="spgpuZgemv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      integer(c_int64_t), value :: m, n, lda, incx, incy
      complex(c_double_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuSgemm(handle, opA, opB, m, n, k, alpha, A, lda, B, ldb, beta, C, &
        ldc) bind(c, name="spgpuSgemm")
      import
      type(c_ptr), value :: handle, A, B, C
      integer(c_int), value :: opA, opB
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
      real(c_float), value :: alpha, beta
    end function

    integer(c_int) function spgpuDgemm(handle, opA, opB, m, n, k, alpha, A, lda, B, ldb, beta, C, &
        ldc) bind(c, name="spgpuDgemm")
      import
      type(c_ptr), value :: handle, A, B, C
      integer(c_int), value :: opA, opB
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
      real(c_double), value :: alpha, beta
    end function

    integer(c_int) function spgpuCgemm(handle, opA, opB, m, n, k, alpha, A, lda, B, ldb, beta, C, &
        ldc) bind(c, name="spgpuCgemm")
      import
      type(c_ptr), value :: handle, A, B, C
      integer(c_int), value :: opA, opB
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
      complex(c_float_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuZgemm(handle, opA, opB, m, n, k, alpha, A, lda, B, ldb, beta, C, &
        ldc) bind(c, name="spgpuZgemm")
      import
      type(c_ptr), value :: handle, A, B, C
      integer(c_int), value :: opA, opB
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
      complex(c_double_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuGemmInt8(handle, opA, opB, m, n, k, alpha, A, lda, B, ldb, beta, &
        C, ldc) bind(c, name="spgpuGemmInt8")
      import
      type(c_ptr), value :: handle, A, B, C
      integer(c_int), value :: opA, opB, alpha, beta
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
    end function

    integer(c_int) function spgpuGemmFp16(handle, opA, opB, m, n, k, alpha, A, lda, B, ldb, beta, &
        C, ldc) bind(c, name="spgpuGemmFp16")
      import
      type(c_ptr), value :: handle, A, B, C
      integer(c_int), value :: opA, opB
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
      real(c_float), value :: alpha, beta
    end function

    integer(c_int) function spgpuGemmBf16(handle, opA, opB, m, n, k, alpha, A, lda, B, ldb, beta, &
        C, ldc) bind(c, name="spgpuGemmBf16")
      import
      type(c_ptr), value :: handle, A, B, C
      integer(c_int), value :: opA, opB
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
      real(c_float), value :: alpha, beta
    end function

    integer(c_int) function spgpuEigensolverCreate(handle, E, A, B, options) bind(c, &
        name="spgpuEigensolverCreate")
      import
      type(c_ptr), value :: handle, A, B
      type(c_ptr), intent(out) :: E
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuEigensolverCreateMatrixFree(handle, E, type, rows, applyA, dataA, &
        applyB, dataB, options) bind(c, name="spgpuEigensolverCreateMatrixFree")
      import
      type(c_ptr), value :: handle, dataA, dataB
      type(c_ptr), intent(out) :: E
      integer(c_int), value :: type
      integer(c_int64_t), value :: rows
      type(c_funptr), value :: applyA, applyB
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuEigensolverDestroy(E) bind(c, name="spgpuEigensolverDestroy")
      import
      type(c_ptr), value :: E
    end function

    integer(c_int) function spgpuEigensolverSetPreconditioner(E, apply, data) bind(c, &
        name="spgpuEigensolverSetPreconditioner")
      import
      type(c_ptr), value :: E, data
      type(c_funptr), value :: apply
    end function

    integer(c_int) function spgpuEigensolverUsePreconditioner(E, M) bind(c, &
        name="spgpuEigensolverUsePreconditioner")
      import
      type(c_ptr), value :: E, M
    end function

    integer(c_int) function spgpuEigensolverSetMonitor(E, monitor, data) bind(c, &
        name="spgpuEigensolverSetMonitor")
      import
      type(c_ptr), value :: E, data
      type(c_funptr), value :: monitor
    end function

    integer(c_int) function spgpuEigensolverDescribe(E, facts) bind(c, &
        name="spgpuEigensolverDescribe")
      import
      type(c_ptr), value :: E
      type(c_ptr), intent(out) :: facts
    end function

    integer(c_int) function spgpuSeigen(handle, E, count, values, X, ldx, starts) bind(c, &
        name="spgpuSeigen")
      import
      type(c_ptr), value :: handle, E, X
      integer(c_int64_t), value :: count, ldx, starts
      real(c_float) :: values(*)
    end function

    integer(c_int) function spgpuDeigen(handle, E, count, values, X, ldx, starts) bind(c, &
        name="spgpuDeigen")
      import
      type(c_ptr), value :: handle, E, X
      integer(c_int64_t), value :: count, ldx, starts
      real(c_double) :: values(*)
    end function

    integer(c_int) function spgpuCeigen(handle, E, count, values, X, ldx, starts) bind(c, &
        name="spgpuCeigen")
      import
      type(c_ptr), value :: handle, E, X
      integer(c_int64_t), value :: count, ldx, starts
      real(c_float) :: values(*)
    end function

    integer(c_int) function spgpuZeigen(handle, E, count, values, X, ldx, starts) bind(c, &
        name="spgpuZeigen")
      import
      type(c_ptr), value :: handle, E, X
      integer(c_int64_t), value :: count, ldx, starts
      real(c_double) :: values(*)
    end function

    integer(c_int) function spgpuEigensolverGetResult(E, pair, stop, iterations, residual, &
        relativeResidual) bind(c, name="spgpuEigensolverGetResult")
      import
      type(c_ptr), value :: E
      integer(c_int64_t), value :: pair
      integer(c_int), intent(out), optional :: stop
      integer(c_int64_t), intent(out), optional :: iterations
      real(c_double), intent(out), optional :: residual, relativeResidual
    end function

    integer(c_int) function spgpuCreate(pHandle, device) bind(c, name="spgpuCreate")
      import
      type(c_ptr), intent(out) :: pHandle
      integer(c_int), value :: device
    end function

    subroutine spgpuDestroy(pHandle) bind(c, name="spgpuDestroy")
      import
      type(c_ptr), value :: pHandle
    end subroutine

    subroutine spgpuStreamCreate(pHandle, stream) bind(c, name="spgpuStreamCreate")
      import
      type(c_ptr), value :: pHandle
      type(c_ptr), intent(out) :: stream
    end subroutine

    subroutine spgpuStreamDestroy(stream) bind(c, name="spgpuStreamDestroy")
      import
      type(c_ptr), value :: stream
    end subroutine

    subroutine spgpuSetStream(pHandle, stream) bind(c, name="spgpuSetStream")
      import
      type(c_ptr), value :: pHandle, stream
    end subroutine

    type(c_ptr) function spgpuGetStream(pHandle) bind(c, name="spgpuGetStream")
      import
      type(c_ptr), value :: pHandle
    end function

    integer(c_size_t) function spgpuSizeOf(typeCode) bind(c, name="spgpuSizeOf")
      import
      integer(c_int), value :: typeCode
    end function

    integer(c_int) function spgpuGetLastStatus(handle) bind(c, name="spgpuGetLastStatus")
      import
      type(c_ptr), value :: handle
    end function

    type(c_ptr) function spgpuErrorMessage() bind(c, name="spgpuErrorMessage")
      import
    end function

    type(c_ptr) function spgpuVersionString() bind(c, name="spgpuVersionString")
      import
    end function

    type(c_ptr) function spgpuStatusString(status) bind(c, name="spgpuStatusString")
      import
      integer(c_int), value :: status
    end function

    integer(c_int) function spgpuReportFailure(status, call, cause) bind(c, &
        name="spgpuReportFailure")
      import
      integer(c_int), value :: status
      character(kind=c_char), intent(in) :: call(*), cause(*)
    end function

    integer(c_int) function spgpuGetDeviceName(handle, name, reason) bind(c, &
        name="spgpuGetDeviceName")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: name, reason
    end function

    integer(c_int) function spgpuMalloc(handle, pointer, bytes) bind(c, name="spgpuMalloc")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: pointer
      integer(c_int64_t), value :: bytes
    end function

    integer(c_int) function spgpuFree(handle, pointer) bind(c, name="spgpuFree")
      import
      type(c_ptr), value :: handle, pointer
    end function

    integer(c_int) function spgpuMemcpy(handle, destination, source, bytes) bind(c, &
        name="spgpuMemcpy")
      import
      type(c_ptr), value :: handle, destination, source
      integer(c_int64_t), value :: bytes
    end function

    integer(c_int) function spgpuSynchronize(handle) bind(c, name="spgpuSynchronize")
      import
      type(c_ptr), value :: handle
    end function

    integer(c_int) function spgpuMatrixCreateCsr(handle, A, type, rows, cols, nnz, offsetType, &
        rowOffsets, indexType, colIndices, values, baseIndex, options) bind(c, &
        name="spgpuMatrixCreateCsr")
      import
      type(c_ptr), value :: handle, rowOffsets, colIndices, values
      type(c_ptr), intent(out) :: A
      integer(c_int), value :: type, offsetType, indexType, baseIndex
      integer(c_int64_t), value :: rows, cols, nnz
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuMatrixCreateCoo(handle, A, type, rows, cols, nnz, indexType, &
        rowIndices, colIndices, values, baseIndex, options) bind(c, name="spgpuMatrixCreateCoo")
      import
      type(c_ptr), value :: handle, rowIndices, colIndices, values
      type(c_ptr), intent(out) :: A
      integer(c_int), value :: type, indexType, baseIndex
      integer(c_int64_t), value :: rows, cols, nnz
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuMatrixRead(handle, A, type, path, options) bind(c, &
        name="spgpuMatrixRead")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: A
      integer(c_int), value :: type
      character(kind=c_char), intent(in) :: path(*), options(*)
    end function

    integer(c_int) function spgpuMatrixDestroy(A) bind(c, name="spgpuMatrixDestroy")
      import
      type(c_ptr), value :: A
    end function

    integer(c_int) function spgpuMatrixSetValues(handle, A, values) bind(c, &
        name="spgpuMatrixSetValues")
      import
      type(c_ptr), value :: handle, A, values
    end function

    integer(c_int) function spgpuMatrixSetCoordinates(handle, A, layout, nodes, dimensions, &
        coordinates, ld) bind(c, name="spgpuMatrixSetCoordinates")
      import
      type(c_ptr), value :: handle, A, coordinates
      integer(c_int), value :: layout
      integer(c_int64_t), value :: nodes, dimensions, ld
    end function

    integer(c_int) function spgpuMatrixSetNearNullSpace(handle, A, layout, count, vectors, ld) &
        bind(c, name="spgpuMatrixSetNearNullSpace")
      import
      type(c_ptr), value :: handle, A, vectors
      integer(c_int), value :: layout
      integer(c_int64_t), value :: count, ld
    end function

    integer(c_int) function spgpuMatrixSetNullSpace(handle, A, layout, count, vectors, ld) bind(c, &
        name="spgpuMatrixSetNullSpace")
      import
      type(c_ptr), value :: handle, A, vectors
      integer(c_int), value :: layout
      integer(c_int64_t), value :: count, ld
    end function

    integer(c_int) function spgpuMatrixSetConstraintRows(handle, A, count, rows, baseIndex) &
        bind(c, name="spgpuMatrixSetConstraintRows")
      import
      type(c_ptr), value :: handle, A, rows
      integer(c_int64_t), value :: count
      integer(c_int), value :: baseIndex
    end function

    integer(c_int) function spgpuMatrixPrepare(handle, A, op, layout, count) bind(c, &
        name="spgpuMatrixPrepare")
      import
      type(c_ptr), value :: handle, A
      integer(c_int), value :: op, layout
      integer(c_int64_t), value :: count
    end function

    integer(c_int) function spgpuMatrixGetSize(A, rows, cols, nnz) bind(c, &
        name="spgpuMatrixGetSize")
      import
      type(c_ptr), value :: A
      integer(c_int64_t), intent(out), optional :: rows, cols, nnz
    end function

    integer(c_int) function spgpuMatrixGetType(A, type) bind(c, name="spgpuMatrixGetType")
      import
      type(c_ptr), value :: A
      integer(c_int), intent(out), optional :: type
    end function

    integer(c_int) function spgpuMatrixGetFormat(A, name, reason) bind(c, &
        name="spgpuMatrixGetFormat")
      import
      type(c_ptr), value :: A
      type(c_ptr), intent(out) :: name, reason
    end function

    integer(c_int) function spgpuMatrixGetBytes(A, matrixBytes, transposeBytes, updateBytes) &
        bind(c, name="spgpuMatrixGetBytes")
      import
      type(c_ptr), value :: A
      integer(c_int64_t), intent(out), optional :: matrixBytes, transposeBytes, updateBytes
    end function

    integer(c_int) function spgpuMatrixExportCsr(handle, A, offsetType, rowOffsets, indexType, &
        colIndices, values, baseIndex) bind(c, name="spgpuMatrixExportCsr")
      import
      type(c_ptr), value :: handle, A, rowOffsets, colIndices, values
      integer(c_int), value :: offsetType, indexType, baseIndex
    end function

    integer(c_int) function spgpuMatrixExportDiagonal(handle, A, diagonal) bind(c, &
        name="spgpuMatrixExportDiagonal")
      import
      type(c_ptr), value :: handle, A, diagonal
    end function

    integer(c_int) function spgpuMatrixWrite(handle, A, path) bind(c, name="spgpuMatrixWrite")
      import
      type(c_ptr), value :: handle, A
      character(kind=c_char), intent(in) :: path(*)
    end function

    integer(c_int) function spgpuArrayRead(handle, values, type, rows, cols, path) bind(c, &
        name="spgpuArrayRead")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: values
      integer(c_int), value :: type
      integer(c_int64_t), intent(out), optional :: rows, cols
      character(kind=c_char), intent(in) :: path(*)
    end function

    integer(c_int) function spgpuArrayReadAs(handle, values, type, rows, cols, path, options) &
        bind(c, name="spgpuArrayReadAs")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: values
      integer(c_int), value :: type
      integer(c_int64_t), intent(out), optional :: rows, cols
      character(kind=c_char), intent(in) :: path(*), options(*)
    end function

    integer(c_int) function spgpuArrayWrite(handle, values, type, rows, cols, ld, path) bind(c, &
        name="spgpuArrayWrite")
      import
      type(c_ptr), value :: handle, values
      integer(c_int), value :: type
      integer(c_int64_t), value :: rows, cols, ld
      character(kind=c_char), intent(in) :: path(*)
    end function

    integer(c_int) function spgpuSspmv(handle, op, alpha, A, x, beta, y) bind(c, &
        name="spgpuSspmv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      real(c_float), value :: alpha, beta
    end function

    integer(c_int) function spgpuDspmv(handle, op, alpha, A, x, beta, y) bind(c, &
        name="spgpuDspmv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      real(c_double), value :: alpha, beta
    end function

    integer(c_int) function spgpuCspmv(handle, op, alpha, A, x, beta, y) bind(c, &
        name="spgpuCspmv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      complex(c_float_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuZspmv(handle, op, alpha, A, x, beta, y) bind(c, &
        name="spgpuZspmv")
      import
      type(c_ptr), value :: handle, A, x, y
      integer(c_int), value :: op
      complex(c_double_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuSspmm(handle, op, layout, count, alpha, A, X, ldx, beta, Y, ldy) &
        bind(c, name="spgpuSspmm")
      import
      type(c_ptr), value :: handle, A, X, Y
      integer(c_int), value :: op, layout
      integer(c_int64_t), value :: count, ldx, ldy
      real(c_float), value :: alpha, beta
    end function

    integer(c_int) function spgpuDspmm(handle, op, layout, count, alpha, A, X, ldx, beta, Y, ldy) &
        bind(c, name="spgpuDspmm")
      import
      type(c_ptr), value :: handle, A, X, Y
      integer(c_int), value :: op, layout
      integer(c_int64_t), value :: count, ldx, ldy
      real(c_double), value :: alpha, beta
    end function

    integer(c_int) function spgpuCspmm(handle, op, layout, count, alpha, A, X, ldx, beta, Y, ldy) &
        bind(c, name="spgpuCspmm")
      import
      type(c_ptr), value :: handle, A, X, Y
      integer(c_int), value :: op, layout
      integer(c_int64_t), value :: count, ldx, ldy
      complex(c_float_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuZspmm(handle, op, layout, count, alpha, A, X, ldx, beta, Y, ldy) &
        bind(c, name="spgpuZspmm")
      import
      type(c_ptr), value :: handle, A, X, Y
      integer(c_int), value :: op, layout
      integer(c_int64_t), value :: count, ldx, ldy
      complex(c_double_complex), value :: alpha, beta
    end function

    integer(c_int) function spgpuPreconditionerCreate(handle, M, A, options) bind(c, &
        name="spgpuPreconditionerCreate")
      import
      type(c_ptr), value :: handle, A
      type(c_ptr), intent(out) :: M
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuPreconditionerDestroy(M) bind(c, &
        name="spgpuPreconditionerDestroy")
      import
      type(c_ptr), value :: M
    end function

    integer(c_int) function spgpuPreconditionerRefresh(handle, M) bind(c, &
        name="spgpuPreconditionerRefresh")
      import
      type(c_ptr), value :: handle, M
    end function

    integer(c_int) function spgpuPreconditionerDescribe(M, facts) bind(c, &
        name="spgpuPreconditionerDescribe")
      import
      type(c_ptr), value :: M
      type(c_ptr), intent(out) :: facts
    end function

    integer(c_int) function spgpuSprecondition(handle, M, op, count, R, ldr, Z, ldz) bind(c, &
        name="spgpuSprecondition")
      import
      type(c_ptr), value :: handle, M, R, Z
      integer(c_int), value :: op
      integer(c_int64_t), value :: count, ldr, ldz
    end function

    integer(c_int) function spgpuDprecondition(handle, M, op, count, R, ldr, Z, ldz) bind(c, &
        name="spgpuDprecondition")
      import
      type(c_ptr), value :: handle, M, R, Z
      integer(c_int), value :: op
      integer(c_int64_t), value :: count, ldr, ldz
    end function

    integer(c_int) function spgpuCprecondition(handle, M, op, count, R, ldr, Z, ldz) bind(c, &
        name="spgpuCprecondition")
      import
      type(c_ptr), value :: handle, M, R, Z
      integer(c_int), value :: op
      integer(c_int64_t), value :: count, ldr, ldz
    end function

    integer(c_int) function spgpuZprecondition(handle, M, op, count, R, ldr, Z, ldz) bind(c, &
        name="spgpuZprecondition")
      import
      type(c_ptr), value :: handle, M, R, Z
      integer(c_int), value :: op
      integer(c_int64_t), value :: count, ldr, ldz
    end function

    integer(c_int) function spgpuSolverCreate(handle, S, A, options) bind(c, &
        name="spgpuSolverCreate")
      import
      type(c_ptr), value :: handle, A
      type(c_ptr), intent(out) :: S
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuSolverCreateMatrixFree(handle, S, type, rows, apply, data, &
        options) bind(c, name="spgpuSolverCreateMatrixFree")
      import
      type(c_ptr), value :: handle, data
      type(c_ptr), intent(out) :: S
      integer(c_int), value :: type
      integer(c_int64_t), value :: rows
      type(c_funptr), value :: apply
      character(kind=c_char), intent(in) :: options(*)
    end function

    integer(c_int) function spgpuSolverDestroy(S) bind(c, name="spgpuSolverDestroy")
      import
      type(c_ptr), value :: S
    end function

    integer(c_int) function spgpuSolverSetTolerances(S, rtol, atol, maxIterations) bind(c, &
        name="spgpuSolverSetTolerances")
      import
      type(c_ptr), value :: S
      real(c_double), value :: rtol, atol
      integer(c_int64_t), value :: maxIterations
    end function

    integer(c_int) function spgpuSolverSetPreconditioner(S, apply, data) bind(c, &
        name="spgpuSolverSetPreconditioner")
      import
      type(c_ptr), value :: S, data
      type(c_funptr), value :: apply
    end function

    integer(c_int) function spgpuSolverUsePreconditioner(S, M) bind(c, &
        name="spgpuSolverUsePreconditioner")
      import
      type(c_ptr), value :: S, M
    end function

    integer(c_int) function spgpuSolverRefresh(handle, S) bind(c, name="spgpuSolverRefresh")
      import
      type(c_ptr), value :: handle, S
    end function

    integer(c_int) function spgpuSolverDescribe(S, facts) bind(c, name="spgpuSolverDescribe")
      import
      type(c_ptr), value :: S
      type(c_ptr), intent(out) :: facts
    end function

    integer(c_int) function spgpuSolverSetMonitor(S, monitor, data) bind(c, &
        name="spgpuSolverSetMonitor")
      import
      type(c_ptr), value :: S, data
      type(c_funptr), value :: monitor
    end function

    integer(c_int) function spgpuSolverCopyIterate(S, x) bind(c, name="spgpuSolverCopyIterate")
      import
      type(c_ptr), value :: S, x
    end function

    integer(c_int) function spgpuSsolve(handle, S, count, B, ldb, X, ldx) bind(c, &
        name="spgpuSsolve")
      import
      type(c_ptr), value :: handle, S, B, X
      integer(c_int64_t), value :: count, ldb, ldx
    end function

    integer(c_int) function spgpuDsolve(handle, S, count, B, ldb, X, ldx) bind(c, &
        name="spgpuDsolve")
      import
      type(c_ptr), value :: handle, S, B, X
      integer(c_int64_t), value :: count, ldb, ldx
    end function

    integer(c_int) function spgpuCsolve(handle, S, count, B, ldb, X, ldx) bind(c, &
        name="spgpuCsolve")
      import
      type(c_ptr), value :: handle, S, B, X
      integer(c_int64_t), value :: count, ldb, ldx
    end function

    integer(c_int) function spgpuZsolve(handle, S, count, B, ldb, X, ldx) bind(c, &
        name="spgpuZsolve")
      import
      type(c_ptr), value :: handle, S, B, X
      integer(c_int64_t), value :: count, ldb, ldx
    end function

    integer(c_int) function spgpuSsolveOp(handle, S, op, count, B, ldb, X, ldx) bind(c, &
        name="spgpuSsolveOp")
      import
      type(c_ptr), value :: handle, S, B, X
      integer(c_int), value :: op
      integer(c_int64_t), value :: count, ldb, ldx
    end function

    integer(c_int) function spgpuDsolveOp(handle, S, op, count, B, ldb, X, ldx) bind(c, &
        name="spgpuDsolveOp")
      import
      type(c_ptr), value :: handle, S, B, X
      integer(c_int), value :: op
      integer(c_int64_t), value :: count, ldb, ldx
    end function

    integer(c_int) function spgpuCsolveOp(handle, S, op, count, B, ldb, X, ldx) bind(c, &
        name="spgpuCsolveOp")
      import
      type(c_ptr), value :: handle, S, B, X
      integer(c_int), value :: op
      integer(c_int64_t), value :: count, ldb, ldx
    end function

    integer(c_int) function spgpuZsolveOp(handle, S, op, count, B, ldb, X, ldx) bind(c, &
        name="spgpuZsolveOp")
      import
      type(c_ptr), value :: handle, S, B, X
      integer(c_int), value :: op
      integer(c_int64_t), value :: count, ldb, ldx
    end function

    integer(c_int) function spgpuSolverGetResult(S, column, stop, iterations, residual, &
        relativeResidual) bind(c, name="spgpuSolverGetResult")
      import
      type(c_ptr), value :: S
      integer(c_int64_t), value :: column
      integer(c_int), intent(out), optional :: stop
      integer(c_int64_t), intent(out), optional :: iterations
      real(c_double), intent(out), optional :: residual, relativeResidual
    end function

    type(c_ptr) function spgpuSolverStopString(stop) bind(c, name="spgpuSolverStopString")
      import
      integer(c_int), value :: stop
    end function

    integer(c_int) function spgpuSspsv(handle, op, triangle, diagonal, alpha, A, b, x) bind(c, &
        name="spgpuSspsv")
      import
      type(c_ptr), value :: handle, A, b, x
      integer(c_int), value :: op, triangle, diagonal
      real(c_float), value :: alpha
    end function

    integer(c_int) function spgpuDspsv(handle, op, triangle, diagonal, alpha, A, b, x) bind(c, &
        name="spgpuDspsv")
      import
      type(c_ptr), value :: handle, A, b, x
      integer(c_int), value :: op, triangle, diagonal
      real(c_double), value :: alpha
    end function

    integer(c_int) function spgpuCspsv(handle, op, triangle, diagonal, alpha, A, b, x) bind(c, &
        name="spgpuCspsv")
      import
      type(c_ptr), value :: handle, A, b, x
      integer(c_int), value :: op, triangle, diagonal
      complex(c_float_complex), value :: alpha
    end function

    integer(c_int) function spgpuZspsv(handle, op, triangle, diagonal, alpha, A, b, x) bind(c, &
        name="spgpuZspsv")
      import
      type(c_ptr), value :: handle, A, b, x
      integer(c_int), value :: op, triangle, diagonal
      complex(c_double_complex), value :: alpha
    end function

    integer(c_int) function spgpuSspsm(handle, op, triangle, diagonal, count, alpha, A, B, ldb, X, &
        ldx) bind(c, name="spgpuSspsm")
      import
      type(c_ptr), value :: handle, A, B, X
      integer(c_int), value :: op, triangle, diagonal
      integer(c_int64_t), value :: count, ldb, ldx
      real(c_float), value :: alpha
    end function

    integer(c_int) function spgpuDspsm(handle, op, triangle, diagonal, count, alpha, A, B, ldb, X, &
        ldx) bind(c, name="spgpuDspsm")
      import
      type(c_ptr), value :: handle, A, B, X
      integer(c_int), value :: op, triangle, diagonal
      integer(c_int64_t), value :: count, ldb, ldx
      real(c_double), value :: alpha
    end function

    integer(c_int) function spgpuCspsm(handle, op, triangle, diagonal, count, alpha, A, B, ldb, X, &
        ldx) bind(c, name="spgpuCspsm")
      import
      type(c_ptr), value :: handle, A, B, X
      integer(c_int), value :: op, triangle, diagonal
      integer(c_int64_t), value :: count, ldb, ldx
      complex(c_float_complex), value :: alpha
    end function

    integer(c_int) function spgpuZspsm(handle, op, triangle, diagonal, count, alpha, A, B, ldb, X, &
        ldx) bind(c, name="spgpuZspsm")
      import
      type(c_ptr), value :: handle, A, B, X
      integer(c_int), value :: op, triangle, diagonal
      integer(c_int64_t), value :: count, ldb, ldx
      complex(c_double_complex), value :: alpha
    end function
  end interface
end module spgpu_c_calls
