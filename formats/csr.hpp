// The one form in which matrices are read, generated and computed with. Products use the layouts.
#pragma once

#include "formats/canonical.hpp"

namespace spgpu {

/// A set-up works in double precision, whatever the type of the system.
inline Type workTypeOf(Type type) {
  return isComplexType(type) ? Type::complexDouble : Type::realDouble;
}

template <class Body>
decltype(auto) withWorkType(Type type, const Body& body) {
  return isComplexType(type) ? ifBuilt<ComplexDouble>(body) : body(double{});
}

/// Of one row's values.
struct RowSummary {
  double largest;   ///< Modulus.
  double diagonal;  ///< Its modulus, with the sign of its real part.
};

template <class T>
struct TypedCsr : PatternView {
  const T* values;
};

/// A pattern and its values that belong to others.
struct CsrRef {
  PatternView pattern;
  ValuesView values;

  template <class T>
  [[nodiscard]] TypedCsr<T> as() const {
    return {pattern, static_cast<const T*>(values.data)};
  }
};

/// A canonical pattern and its values, all on the host or all on one GPU. Methods that take a queue
/// need one of that device.
struct Csr {
  Pattern pattern;
  Type type = Type::realDouble;
  Bytes values;

  /// With uninitialised arrays.
  static Csr allocate(const Queue& queue, const Shape& shape, Type type);

  [[nodiscard]] Shape shape() const { return pattern.shape(); }
  [[nodiscard]] ValuesView valuesView() const { return {type, values.data()}; }
  [[nodiscard]] CsrRef ref() const { return {pattern.view(), valuesView()}; }

  /// Only on the host.
  [[nodiscard]] ComplexDouble value(int64_t entry) const {
    return withType(type, [&](auto zero) {
      return convert<ComplexDouble>(reinterpret_cast<const decltype(zero)*>(values.data())[entry]);
    });
  }

  /// Refuses to drop imaginary parts, or to turn a finite value into an infinite one.
  [[nodiscard]] Bytes valuesAs(const Queue& queue, Type wanted) const;

  /// Fills a caller's arrays, which may lie anywhere.
  void exportTo(const Queue& queue, Indices offsets, Indices columns, int base, void* result) const;
};

Pattern diagonalPattern(const Queue& queue, int rows);
Pattern densePattern(const Queue& queue, int rows);

/// To the queue's device, from wherever it is. It copies only if that is another.
Csr moveTo(const Queue& queue, Csr matrix);

}  // namespace spgpu
