// The typed calls of the interface by their names without the letter, for code written once.
#pragma once

#include "runtime/scalar.hpp"
#include "spgpu/spgpu.h"

namespace spgpu::client {

template <class Public>
struct Calls;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names.
#define SPGPU_CALL(X, name) static constexpr auto name = spgpu##X##name;
// clang-format off
#define SPGPU_CALLS(X, Public, RealType, plainGer, conjugatingGer)                        \
  template <>                                                                             \
  struct Calls<Public> {                                                                  \
    using Value = Public;                                                                 \
    using Real = RealType;                                                                \
    static constexpr auto geru = spgpu##X##plainGer;                                      \
    static constexpr auto gerc = spgpu##X##conjugatingGer;                                \
    SPGPU_CALL(X, gemv) SPGPU_CALL(X, gemm) SPGPU_CALL(X, spmv) SPGPU_CALL(X, solve)      \
    SPGPU_CALL(X, spmm) SPGPU_CALL(X, ellspmv) SPGPU_CALL(X, ellspmm)                     \
    SPGPU_CALL(X, hellspmv) SPGPU_CALL(X, hellspmm) SPGPU_CALL(X, diaspmv)                \
    SPGPU_CALL(X, diaspmm) SPGPU_CALL(X, hdiaspmv) SPGPU_CALL(X, hdiaspmm)                \
    SPGPU_CALL(X, csrspmv) SPGPU_CALL(X, csrspmm) SPGPU_CALL(X, ellcsput)                 \
    SPGPU_CALL(X, scal) SPGPU_CALL(X, abs) SPGPU_CALL(X, axpby)                           \
    SPGPU_CALL(X, maxpby) SPGPU_CALL(X, axy) SPGPU_CALL(X, maxy)                          \
    SPGPU_CALL(X, axypbz) SPGPU_CALL(X, maxypbz) SPGPU_CALL(X, upd_xyz)                   \
    SPGPU_CALL(X, abgdxyz) SPGPU_CALL(X, xyzw) SPGPU_CALL(X, setscal)                     \
    SPGPU_CALL(X, gath) SPGPU_CALL(X, scat) SPGPU_CALL(X, dot)                            \
    SPGPU_CALL(X, mdot) SPGPU_CALL(X, nrm2) SPGPU_CALL(X, mnrm2)                          \
    SPGPU_CALL(X, asum) SPGPU_CALL(X, masum) SPGPU_CALL(X, amax)                          \
    SPGPU_CALL(X, mamax) SPGPU_CALL(X, dotDevice) SPGPU_CALL(X, mdotDevice)               \
    SPGPU_CALL(X, nrm2Device) SPGPU_CALL(X, mnrm2Device) SPGPU_CALL(X, axpbyDevice)       \
    SPGPU_CALL(X, maxpbyDevice) SPGPU_CALL(X, rscalDevice) SPGPU_CALL(X, mrscalDevice)    \
    SPGPU_CALL(X, precondition) SPGPU_CALL(X, matrixAdd) SPGPU_CALL(X, spsv)              \
    SPGPU_CALL(X, spsm) SPGPU_CALL(X, eigen) SPGPU_CALL(X, solveOp)                       \
    SPGPU_CALL(X, solveBatch)                                                             \
  };
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

SPGPU_CALLS(S, float, float, ger, ger)
SPGPU_CALLS(D, double, double, ger, ger)
SPGPU_CALLS(C, cuFloatComplex, float, geru, gerc)
SPGPU_CALLS(Z, cuDoubleComplex, double, geru, gerc)
#undef SPGPU_CALLS
#undef SPGPU_CALL

/// Calls `body` with the Calls of the type.
template <class Body>
decltype(auto) withCalls(Type type, const Body& body) {
  if (type == Type::realFloat) return body(Calls<float>{});
  if (type == Type::realDouble) return body(Calls<double>{});
  if (type == Type::complexFloat) return body(Calls<cuFloatComplex>{});
  return body(Calls<cuDoubleComplex>{});
}

/// An address that becomes whichever pointer a typed call wants.
struct Untyped {
  const void* address;

  template <class T>
  operator T*() const {  // NOLINT(google-explicit-constructor): that is its purpose.
    return static_cast<T*>(const_cast<void*>(address));
  }
};

/// The same for a number. A real type drops the imaginary part.
struct Scalar {
  double real;
  double imaginary = 0;

  // NOLINTBEGIN(google-explicit-constructor)
  operator float() const { return static_cast<float>(real); }
  operator double() const { return real; }
  operator cuFloatComplex() const {
    return {static_cast<float>(real), static_cast<float>(imaginary)};
  }
  operator cuDoubleComplex() const { return {real, imaginary}; }
  // NOLINTEND(google-explicit-constructor)
};

}  // namespace spgpu::client
