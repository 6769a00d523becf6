// Entry points for triangular solves.
#include "engine/raw_product.hpp"
#include "engine/triangle.hpp"
#include "spgpu/boundary/operands.hpp"
#include "spgpu/boundary/solver_arguments.hpp"

using namespace spgpu;

namespace {

struct Form {
  spgpuOperation_t op;
  spgpuTriangle_t triangle;
  spgpuDiagonal_t diagonal;
  int64_t count;
};

template <class Public>
spgpuStatus_t solveTriangle(const char* call, spgpuHandle_t handle, Form form, Public alpha,
                            spgpuMatrix_t A, Operand<Public> givenB, Operand<Public> givenX) {
  return guard(call, handle, [&](Context& context) {
    using T = Own<Public>;
    const ProductShape shape = checkedProduct(form.op, SPGPU_COL_MAJOR, form.count);
    require(form.triangle == SPGPU_LOWER || form.triangle == SPGPU_UPPER, "triangle is ",
            form.triangle, "; use SPGPU_LOWER or SPGPU_UPPER");
    require(form.diagonal == SPGPU_DIAGONAL_STORED || form.diagonal == SPGPU_DIAGONAL_UNIT,
            "diagonal is ", form.diagonal, "; use SPGPU_DIAGONAL_STORED or SPGPU_DIAGONAL_UNIT");
    const int rows = squareMatrixOf(context, A).shape().rows;
    Matrix& matrix = *A->matrix;
    requireType<T>("A holds", matrix.type());
    const Checker check(context, Checks::full);
    const Block<const T> b = givenB.checked(check, shape, rows, !isZero(own(alpha)));
    const Block<const T> old = givenX.checked(check, shape, rows, true);
    const Block<T> x{const_cast<T*>(old.data), 1, old.columnStride};
    if (rows == 0 || form.count == 0) return;
    if (isZero(own(alpha))) return scaleOnly<T>(context, rows, form.count, {{}, {}, old, x});

    const auto count = static_cast<int>(form.count);
    const bool isInPlace = b.data == x.data && (count == 1 || b.columnStride == x.columnStride);
    require(isInPlace || !overlap({const_cast<T*>(b.data), b.columnStride, count}, rows,
                                  {x.data, x.columnStride, count}, rows, sizeof(T)),
            givenB.name, " and ", givenX.name, " overlap, but are not the same");
    const TriangularSolve how{shape.operation, form.diagonal == SPGPU_DIAGONAL_UNIT, false,
                              convert<ComplexDouble>(own(alpha))};
    const Side side = form.triangle == SPGPU_LOWER ? Side::lower : Side::upper;
    if (!how.hasUnitDiagonal) matrix.requireDiagonal(context.queue(), side);
    matrix.triangle(context.queue(), side, how.operation)
        .solve(context, how, count, b.data, b.columnStride, x.data, x.columnStride);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP(Letter, T, Real)                                                             \
  spgpuStatus_t spgpu##Letter##spsv(spgpuHandle_t handle, spgpuOperation_t op,                   \
                                    spgpuTriangle_t triangle, spgpuDiagonal_t diagonal, T alpha, \
                                    spgpuMatrix_t A, const T* b, T* x) {                         \
    return solveTriangle<T>(__func__, handle, {op, triangle, diagonal, 1}, alpha, A, {"b", b},   \
                            {"x", x});                                                           \
  }                                                                                              \
  spgpuStatus_t spgpu##Letter##spsm(spgpuHandle_t handle, spgpuOperation_t op,                   \
                                    spgpuTriangle_t triangle, spgpuDiagonal_t diagonal,          \
                                    int64_t count, T alpha, spgpuMatrix_t A, const T* B,         \
                                    int64_t ldb, T* X, int64_t ldx) {                            \
    return solveTriangle<T>(__func__, handle, {op, triangle, diagonal, count}, alpha, A,         \
                            {"B", B, "ldb", ldb}, {"X", X, "ldx", ldx});                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
