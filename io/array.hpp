// Dense blocks on the host, column by column, and their Matrix Market files.
#pragma once

#include "io/host_matrix.hpp"
#include "io/output.hpp"

namespace spgpu {

struct HostArray {
  int rows;
  int cols;
  Type type;
  Bytes values;

  /// Refuses what would not fit. `what` reads as in "<what> needs 3 GB".
  static HostArray zeros(int rows, int cols, Type type, const char* what);
  /// An absent entry becomes 0.
  static HostArray of(const HostMatrix& matrix, Type type);

  [[nodiscard]] ComplexDouble operator[](int64_t index) const {
    return withType(type, [&](auto zero) {
      return convert<ComplexDouble>(reinterpret_cast<const decltype(zero)*>(values.data())[index]);
    });
  }
};

/// With the digits that give every finite value back exactly. `path` is as for Output.
void writeMatrixMarket(const std::string& path, const HostArray& array);
void writeMatrixMarket(Output& output, const HostArray& array);

}  // namespace spgpu
