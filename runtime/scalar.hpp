// The four value types and their arithmetic, the same on both back ends.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "runtime/portable.hpp"

namespace spgpu {

/// Aligned like its parts, as C and Fortran arrays are. Device code gets its wide accesses from
/// kernels/common/access.cuh instead.
template <class Real>
struct Complex {
  Real real;
  Real imaginary;
};

using ComplexFloat = Complex<float>;
using ComplexDouble = Complex<double>;

enum class Type : int { realFloat = 1, realDouble = 2, complexFloat = 3, complexDouble = 4 };

template <class T>
struct ScalarTraits {
  using Real = T;
  using Single = float;
  using Double = double;
  static constexpr Type type = sizeof(T) == sizeof(float) ? Type::realFloat : Type::realDouble;
};

template <class Part>
struct ScalarTraits<Complex<Part>> {
  using Real = Part;
  using Single = ComplexFloat;
  using Double = ComplexDouble;
  static constexpr Type type =
      sizeof(Part) == sizeof(float) ? Type::complexFloat : Type::complexDouble;
};

template <class T>
using RealOf = typename ScalarTraits<T>::Real;
template <class T>
using SingleOf = typename ScalarTraits<T>::Single;
template <class T>
using DoubleOf = typename ScalarTraits<T>::Double;
template <class T>
constexpr Type typeOf = ScalarTraits<T>::type;
template <class T>
constexpr bool isComplex = !std::is_same_v<T, RealOf<T>>;
template <class T>
constexpr double epsilonOf = std::numeric_limits<RealOf<T>>::epsilon();

#define SPGPU_FOR_EACH_TYPE(STAMP) \
  STAMP(float) STAMP(double) STAMP(ComplexFloat) STAMP(ComplexDouble)

/// Calls `body` with a zero of the C++ type that `type` stands for.
template <class Body>
decltype(auto) withType(Type type, const Body& body) {
  if (type == Type::realFloat) return body(float{});
  if (type == Type::realDouble) return body(double{});
  if (type == Type::complexFloat) return body(ComplexFloat{});
  return body(ComplexDouble{});
}

// A developer's build may have the slow-to-compile kernels for double alone.
#ifdef SPGPU_DOUBLE_ONLY
template <class T>
constexpr bool isBuilt = std::is_same_v<T, double>;
#else
template <class T>
constexpr bool isBuilt = true;
#endif

[[noreturn]] void refuseTypeThatIsNotBuilt();

/// body(T{}), which is not even compiled unless the type is built.
template <class T, class Body>
auto ifBuilt([[maybe_unused]] const Body& body)
    -> decltype(body(std::conditional_t<isBuilt<T>, T, double>{})) {
  if constexpr (isBuilt<T>) {
    return body(T{});
  } else {
    refuseTypeThatIsNotBuilt();
  }
}

template <class Body>
decltype(auto) withBuiltType(Type type, const Body& body) {
  return withType(type, [&](auto zero) -> decltype(auto) { return ifBuilt<decltype(zero)>(body); });
}

inline int sizeOf(Type type) {
  return withType(type, [](auto zero) { return static_cast<int>(sizeof zero); });
}

inline Type singleOf(Type type) {
  return withType(type, [](auto zero) { return typeOf<SingleOf<decltype(zero)>>; });
}

inline double epsilonOfType(Type type) {
  return withType(type, [](auto zero) { return epsilonOf<decltype(zero)>; });
}

inline bool isComplexType(Type type) {
  return singleOf(type) == Type::complexFloat;
}

inline const char* nameOf(Type type) {
  if (type == Type::realFloat) return "float";
  if (type == Type::realDouble) return "double";
  return type == Type::complexFloat ? "complex-float" : "complex-double";
}

template <class T>
SPGPU_INLINE RealOf<T> realPart(T value) {
  if constexpr (isComplex<T>) {
    return value.real;
  } else {
    return value;
  }
}

template <class T>
SPGPU_INLINE RealOf<T> imaginaryPart([[maybe_unused]] T value) {
  if constexpr (isComplex<T>) {
    return value.imaginary;
  } else {
    return 0;
  }
}

/// A real type drops the imaginary part.
template <class T, class Real>
SPGPU_INLINE T fromParts(Real real, [[maybe_unused]] Real imaginary) {
  if constexpr (isComplex<T>) {
    return {static_cast<RealOf<T>>(real), static_cast<RealOf<T>>(imaginary)};
  } else {
    return static_cast<T>(real);
  }
}

template <class To, class From>
SPGPU_INLINE To convert(From value) {
  return fromParts<To>(realPart(value), imaginaryPart(value));
}

template <class T>
SPGPU_INLINE bool isZero(T value) {
  return realPart(value) == 0 && imaginaryPart(value) == 0;
}

template <class T>
SPGPU_INLINE bool isOne(T value) {
  return realPart(value) == 1 && imaginaryPart(value) == 0;
}

template <class T>
SPGPU_INLINE T conjugateIf(bool wanted, T value) {
  return fromParts<T>(realPart(value), wanted ? -imaginaryPart(value) : imaginaryPart(value));
}

template <class Real>
SPGPU_INLINE Complex<Real> operator+(Complex<Real> left, Complex<Real> right) {
  return {left.real + right.real, left.imaginary + right.imaginary};
}

template <class Real>
SPGPU_INLINE Complex<Real> operator-(Complex<Real> value) {
  return {-value.real, -value.imaginary};
}

/// left * right + addend. The device fuses explicitly: left to the compiler, two kernels that
/// differ only in the alignment they serve could round differently.
template <class Real>
SPGPU_INLINE Real multiplyAdd(Real left, Real right, Real addend) {
#ifdef __CUDA_ARCH__
  return fma(left, right, addend);
#else
  return left * right + addend;
#endif
}

/// Integers wrap around.
SPGPU_INLINE int multiplyAdd(int left, int right, int addend) {
  return static_cast<int>(static_cast<unsigned>(left) * right + addend);
}

template <class T>
SPGPU_INLINE T add(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    return multiplyAdd(left, 1, right);
  } else {
    return left + right;
  }
}

template <class Real>
SPGPU_INLINE Complex<Real> multiplyAdd(Complex<Real> left, Complex<Real> right,
                                       Complex<Real> addend) {
  const Real real = multiplyAdd(left.real, right.real, addend.real);
  const Real imaginary = multiplyAdd(left.real, right.imaginary, addend.imaginary);
  return {multiplyAdd(-left.imaginary, right.imaginary, real),
          multiplyAdd(left.imaginary, right.real, imaginary)};
}

template <class T>
SPGPU_INLINE T times(T left, T right) {
  return multiplyAdd(left, right, fromParts<T>(-0.0, -0.0));  // The zero that keeps every sign.
}

/// conj(left) * right + addend, in double precision.
template <class T>
SPGPU_INLINE DoubleOf<T> addDot(T left, T right, DoubleOf<T> addend) {
  return multiplyAdd(conjugateIf(true, convert<DoubleOf<T>>(left)), convert<DoubleOf<T>>(right),
                     addend);
}

/// |value|² + addend, in double precision.
template <class T>
SPGPU_INLINE double addSquare(T value, double addend = 0) {
  return realPart(addDot(value, value, fromParts<DoubleOf<T>>(addend, 0.0)));
}

template <class T>
SPGPU_INLINE T scaled(T value, RealOf<T> factor) {
  return fromParts<T>(realPart(value) * factor, imaginaryPart(value) * factor);
}

template <class T>
SPGPU_INLINE bool isFinite(T value) {
  return std::isfinite(realPart(value)) && std::isfinite(imaginaryPart(value));
}

/// Smith's method, which does not square the divisor's parts and so keeps their range.
template <class T>
SPGPU_INLINE T divide(T top, T bottom) {
  if constexpr (isComplex<T>) {
    const bool turned = std::fabs(bottom.imaginary) > std::fabs(bottom.real);
    const T upper = turned ? T{top.imaginary, -top.real} : top;
    const T lower = turned ? T{bottom.imaginary, -bottom.real} : bottom;
    const auto slope = lower.imaginary / lower.real;
    const auto scale = multiplyAdd(lower.imaginary, slope, lower.real);
    return {multiplyAdd(upper.imaginary, slope, upper.real) / scale,
            multiplyAdd(-upper.real, slope, upper.imaginary) / scale};
  } else {
    return top / bottom;
  }
}

/// NaN if either part is, even beside an infinite one.
template <class T>
SPGPU_INLINE RealOf<T> modulus(T value) {
  if constexpr (isComplex<T>) {
    if (std::isnan(value.real) || std::isnan(value.imaginary)) return value.real + value.imaginary;
    return std::hypot(value.real, value.imaginary);
  } else {
    return std::fabs(value);
  }
}

/// Whether rounding to `To` turns a finite part into an infinite one.
template <class To, class From>
SPGPU_INLINE bool overflows(From value) {
  const To rounded = convert<To>(value);
  return (std::isinf(realPart(rounded)) && !std::isinf(realPart(value))) ||
         (std::isinf(imaginaryPart(rounded)) && !std::isinf(imaginaryPart(value)));
}

/// Whether rounding to `To` keeps a finite value finite and a non-zero one non-zero.
template <class To, class From>
SPGPU_INLINE bool fitsIn(From value) {
  return !overflows<To>(value) && isZero(convert<To>(value)) == isZero(value);
}

}  // namespace spgpu
