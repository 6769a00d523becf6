// A matrix as files and generators yield it: canonical CSR on the host, in double precision.
#pragma once

#include "formats/canonical.hpp"

namespace spgpu {

struct HostMatrix {
  Pattern pattern;
  Type type = Type::realDouble;  ///< Or complexDouble.
  Bytes values;

  /// Sorts the entries and sums duplicates.
  static HostMatrix fromEntries(const InputPattern& entries, ValuesView values);

  [[nodiscard]] InputPattern inputPattern() const {
    return {pattern.shape(), true, {pattern.offsets.data(), true}, {pattern.columns.data(), false}};
  }

  [[nodiscard]] ComplexDouble value(int64_t entry) const {
    const auto* parts = reinterpret_cast<const double*>(values.data());
    if (type == Type::realDouble) return {parts[entry], 0};
    return {parts[2 * entry], parts[2 * entry + 1]};
  }

  /// Refuses to drop imaginary parts, or to turn a finite value into an infinite one.
  [[nodiscard]] Bytes valuesAs(Type wanted) const;
};

}  // namespace spgpu
