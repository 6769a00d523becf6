// Entry points that compute a matrix from others.
#include "engine/formula.hpp"
#include "spgpu/boundary/objects.hpp"
#include "spgpu/boundary/operands.hpp"

using namespace spgpu;

namespace {

MatrixOperand operandOf(const Context& context, const char* opName, spgpuOperation_t op,
                        const char* name, spgpuMatrix_t matrix) {
  matrixOf(context, matrix, name);
  return {matrix->matrix, operationOf(op, opName)};
}

struct OperandPair {
  OperandPair(const Context& context, spgpuOperation_t opA, spgpuMatrix_t A, spgpuOperation_t opB,
              spgpuMatrix_t B)
      : a(operandOf(context, "opA", opA, "A", A)), b(operandOf(context, "opB", opB, "B", B)) {
    require(a.matrix->type() == b.matrix->type(), "A holds ", nameOf(a.matrix->type()),
            " values, but B holds ", nameOf(b.matrix->type()));
  }

  void requireShapes(bool suit, const char* rule) const {
    require(suit, "opA(A) is ", a.shape().rows, " by ", a.shape().cols, " and opB(B) is ",
            b.shape().rows, " by ", b.shape().cols, ", but ", rule);
  }

  MatrixOperand a;
  MatrixOperand b;
};

/// What the calls share. make(context) returns the formula.
template <class Make>
spgpuStatus_t compute(const char* call, spgpuHandle_t handle, spgpuMatrix_t* C, const char* options,
                      const Make& make) {
  deliver<spgpuMatrix_t>(C, nullptr);
  return guard(call, handle, [&](Context& context) {
    require(C != nullptr, "C is NULL");
    requireNoCapture(context.queue());
    const MatrixOptions parsed = parseMatrixOptions(options != nullptr ? options : "");
    const Pool::Scope scope(context.pool(), context.queue());
    std::shared_ptr<Formula> formula = make(context);
    std::shared_ptr<Matrix> result = formula->evaluate(context.queue(), parsed);
    *C = new spgpuMatrixStruct{std::move(result), parsed.updatable ? std::move(formula) : nullptr};
  });
}

template <class T>
spgpuStatus_t addMatrices(const char* call, spgpuHandle_t handle, spgpuMatrix_t* C, T alpha,
                          spgpuOperation_t opA, spgpuMatrix_t A, T beta, spgpuOperation_t opB,
                          spgpuMatrix_t B, const char* options) {
  return compute(call, handle, C, options, [&](const Context& context) {
    const OperandPair operands(context, opA, A, opB, B);
    const auto& [a, b] = operands;
    requireType<T>("A holds", a.matrix->type());
    operands.requireShapes(a.shape().rows == b.shape().rows && a.shape().cols == b.shape().cols,
                           "a sum needs equal shapes");
    return Formula::sum(context.queue(), convert<ComplexDouble>(alpha), a,
                        convert<ComplexDouble>(beta), b);
  });
}

}  // namespace

spgpuStatus_t spgpuMatrixMultiply(spgpuHandle_t handle, spgpuMatrix_t* C, spgpuOperation_t opA,
                                  spgpuMatrix_t A, spgpuOperation_t opB, spgpuMatrix_t B,
                                  const char* options) {
  return compute(__func__, handle, C, options, [&](const Context& context) {
    const OperandPair operands(context, opA, A, opB, B);
    operands.requireShapes(operands.a.shape().cols == operands.b.shape().rows,
                           "the first must have as many columns as the second has rows");
    return Formula::product(context.queue(), operands.a, operands.b);
  });
}

spgpuStatus_t spgpuMatrixTranspose(spgpuHandle_t handle, spgpuMatrix_t* C, spgpuOperation_t op,
                                   spgpuMatrix_t A, const char* options) {
  return compute(__func__, handle, C, options, [&](const Context& context) {
    return Formula::copy(context.queue(), operandOf(context, "op", op, "A", A));
  });
}

spgpuStatus_t spgpuMatrixRecompute(spgpuHandle_t handle, spgpuMatrix_t C) {
  return guard(__func__, handle, [&](const Context& context) {
    Matrix& result = matrixOf(context, C, "C");
    require(C->formula != nullptr,
            "C is not a product, sum or transpose that was made with the option updatable=yes");
    requireNoCapture(context.queue());
    C->formula->recompute(context.queue(), result);
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP(Letter, T, Real)                                                          \
  spgpuStatus_t spgpu##Letter##matrixAdd(                                                     \
      spgpuHandle_t handle, spgpuMatrix_t* C, T alpha, spgpuOperation_t opA, spgpuMatrix_t A, \
      T beta, spgpuOperation_t opB, spgpuMatrix_t B, const char* options) {                   \
    return addMatrices(__func__, handle, C, own(alpha), opA, A, own(beta), opB, B, options);  \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
