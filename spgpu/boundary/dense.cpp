// Entry points for the dense products.
#include "engine/dense.hpp"

#include "spgpu/boundary/arguments.hpp"
#include "spgpu/boundary/objects.hpp"

using namespace spgpu;

namespace {

/// A column-major matrix as the caller described it.
template <class Public>
struct MatrixArgument {
  const char* name;
  const Public* data;
  const char* leadingName;
  int64_t leading;

  const Own<Public>* checked(const Checker& check, int64_t rows, int64_t columns,
                             bool touched) const {
    require(leading >= greater<int64_t>(rows, 1), leadingName, " is ", leading,
            ", but must be at least ", greater<int64_t>(rows, 1), " for the ", rows, " rows of ",
            name);
    require(leading <= mostElements / greater<int64_t>(columns, 1), leadingName, " is ", leading,
            ", which no memory can hold");
    return check.input(name, data, touched);
  }

  /// `alongInner` if its columns run along the sum.
  Factor<Own<Public>> factor(const Checker& check, int64_t outers, int64_t inners, bool alongInner,
                             bool conjugate, bool read) const {
    if (alongInner) return {checked(check, inners, outers, read), leading, 1, true, conjugate};
    return {checked(check, outers, inners, read), 1, leading, false, conjugate};
  }

  Block<Own<Public>> result(const Checker& check, int64_t rows, int64_t columns,
                            bool written) const {
    return {const_cast<Own<Public>*>(checked(check, rows, columns, written)), 1, leading};
  }
};

template <class Public>
struct VectorArgument {
  const char* name;
  const Public* data;
  const char* incrementName;
  int64_t increment;

  /// With a negative increment, the first element is the last in memory.
  const Own<Public>* first(const Checker& check, int64_t length, bool touched) const {
    require(increment != 0, incrementName, " is 0");
    const int64_t most = mostElements / greater<int64_t>(length, 1);
    require(increment >= -most && increment <= most, incrementName, " is ", increment,
            ", which no memory can hold");
    const Own<Public>* lowest = check.input(name, data, touched);
    return touched && increment < 0 ? lowest - (length - 1) * increment : lowest;
  }
};

void checkSizes(int64_t m, int64_t n, int64_t k = 0) {
  checkedSize("m", m, mostElements);
  checkedSize("n", n, mostElements);
  checkedSize("k", k, mostElements);
}

void requireDistinct(bool read, const char* inputName, const void* input, const char* outputName,
                     const void* output) {
  require(!read || input != output, inputName, " and ", outputName, " are the same array");
}

template <class P>
spgpuStatus_t ger(const char* call, spgpuHandle_t handle, int64_t m, int64_t n, P alpha,
                  VectorArgument<P> x, VectorArgument<P> y, bool conjugate, MatrixArgument<P> a) {
  return guard(call, handle, [&](Context& context) {
    checkSizes(m, n);
    const Checker check(context, Checks::full);
    const bool works = m > 0 && n > 0 && !isZero(own(alpha));
    const Gemm<Own<P>> job{m,
                           n,
                           1,
                           {x.first(check, m, works), x.increment, 0, false},
                           {y.first(check, n, works), y.increment, 0, false, conjugate},
                           own(alpha),
                           fromParts<Own<P>>(1, 0),
                           a.result(check, m, n, works)};
    requireDistinct(works, "x", x.data, "A", a.data);
    requireDistinct(works, "y", y.data, "A", a.data);
    gemm(context, job);
  });
}

template <class P>
spgpuStatus_t gemv(const char* call, spgpuHandle_t handle, spgpuOperation_t op, int64_t m,
                   int64_t n, P alpha, MatrixArgument<P> a, VectorArgument<P> x, P beta,
                   VectorArgument<P> y) {
  return guard(call, handle, [&](Context& context) {
    const bool transposed = checkedOperation("op", op) != SPGPU_OP_N;
    checkSizes(m, n);
    const Checker check(context, Checks::full);
    const int64_t outputs = transposed ? n : m;
    const int64_t inputs = transposed ? m : n;
    const bool works = m > 0 && n > 0;  // BLAS leaves y alone otherwise, whatever beta is.
    const bool reads = works && !isZero(own(alpha));
    const Gemm<Own<P>> job{outputs,
                           1,
                           inputs,
                           a.factor(check, outputs, inputs, transposed, op == SPGPU_OP_C, reads),
                           {x.first(check, inputs, reads), 0, x.increment, true},
                           own(alpha),
                           own(beta),
                           {const_cast<Own<P>*>(y.first(check, outputs, works)), y.increment, 0}};
    requireDistinct(reads, "x", x.data, "y", y.data);
    requireDistinct(reads, "A", a.data, "y", y.data);
    if (works) gemm(context, job);
  });
}

template <class P, class Input>
spgpuStatus_t gemm(const char* call, spgpuHandle_t handle, spgpuOperation_t opA,
                   spgpuOperation_t opB, int64_t m, int64_t n, int64_t k, P alpha, const Input* a,
                   int64_t lda, const Input* b, int64_t ldb, P beta, P* c, int64_t ldc) {
  return guard(call, handle, [&](Context& context) {
    const bool transposesA = checkedOperation("opA", opA) != SPGPU_OP_N;
    const bool transposesB = checkedOperation("opB", opB) != SPGPU_OP_N;
    checkSizes(m, n, k);
    const Checker check(context, Checks::full);
    const bool works = m > 0 && n > 0;
    const bool reads = works && k > 0 && !isZero(own(alpha));
    const Gemm<Own<P>, Own<Input>> job{
        m,
        n,
        k,
        MatrixArgument<Input>{"A", a, "lda", lda}.factor(check, m, k, transposesA,
                                                         opA == SPGPU_OP_C, reads),
        MatrixArgument<Input>{"B", b, "ldb", ldb}.factor(check, n, k, !transposesB,
                                                         opB == SPGPU_OP_C, reads),
        own(alpha),
        own(beta),
        MatrixArgument<P>{"C", c, "ldc", ldc}.result(check, m, n, works)};
    requireDistinct(reads, "A", a, "C", c);
    requireDistinct(reads, "B", b, "C", c);
    gemm(context, job);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SPGPU_STAMP_GER(name, T, conjugate)                                                      \
  spgpuStatus_t name(spgpuHandle_t handle, int64_t m, int64_t n, T alpha, const T* x,            \
                     int64_t incx, const T* y, int64_t incy, T* A, int64_t lda) {                \
    return ger<T>(__func__, handle, m, n, alpha, {"x", x, "incx", incx}, {"y", y, "incy", incy}, \
                  conjugate, {"A", A, "lda", lda});                                              \
  }

#define SPGPU_STAMP_GEMM(name, T, Given, Input)                                                   \
  spgpuStatus_t name(spgpuHandle_t handle, spgpuOperation_t opA, spgpuOperation_t opB, int64_t m, \
                     int64_t n, int64_t k, T alpha, const Given* A, int64_t lda, const Given* B,  \
                     int64_t ldb, T beta, T* C, int64_t ldc) {                                    \
    return gemm(__func__, handle, opA, opB, m, n, k, alpha, static_cast<const Input*>(A), lda,    \
                static_cast<const Input*>(B), ldb, beta, C, ldc);                                 \
  }

#define SPGPU_STAMP(X, T, R)                                                                       \
  SPGPU_STAMP_GEMM(spgpu##X##gemm, T, T, T)                                                        \
  spgpuStatus_t spgpu##X##gemv(spgpuHandle_t handle, spgpuOperation_t op, int64_t m, int64_t n,    \
                               T alpha, const T* A, int64_t lda, const T* x, int64_t incx, T beta, \
                               T* y, int64_t incy) {                                               \
    return gemv<T>(__func__, handle, op, m, n, alpha, {"A", A, "lda", lda},                        \
                   {"x", x, "incx", incx}, beta, {"y", y, "incy", incy});                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_FOR_EACH_LETTER(SPGPU_STAMP)
SPGPU_STAMP_GER(spgpuSger, float, false)
SPGPU_STAMP_GER(spgpuDger, double, false)
SPGPU_STAMP_GER(spgpuCgeru, cuFloatComplex, false)
SPGPU_STAMP_GER(spgpuCgerc, cuFloatComplex, true)
SPGPU_STAMP_GER(spgpuZgeru, cuDoubleComplex, false)
SPGPU_STAMP_GER(spgpuZgerc, cuDoubleComplex, true)
SPGPU_STAMP_GEMM(spgpuGemmInt8, int32_t, int8_t, int8_t)
SPGPU_STAMP_GEMM(spgpuGemmFp16, float, void, Half)
SPGPU_STAMP_GEMM(spgpuGemmBf16, float, void, BrainFloat)
