// Dense blocks on the host, column by column.
#pragma once

#include "formats/csr.hpp"

namespace spgpu {

struct HostArray {
  int rows;
  int cols;
  Type type;
  Bytes values;

  /// Refuses what would not fit. `what` reads as in "<what> needs 3 GB".
  static HostArray zeros(int rows, int cols, Type type, const char* what);
  /// An absent entry becomes 0.
  static HostArray of(const Csr& matrix, Type type);

  [[nodiscard]] ComplexDouble operator[](int64_t index) const {
    return withType(type, [&](auto zero) {
      return convert<ComplexDouble>(reinterpret_cast<const decltype(zero)*>(values.data())[index]);
    });
  }
};

}  // namespace spgpu
