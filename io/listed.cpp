#include "io/listed.hpp"

#include <algorithm>
#include <climits>

namespace spgpu {

Csr sparseOf(const Header& header, const std::vector<Position>& positions,
             const std::vector<double>& parts, const Place& file) {
  const auto count = static_cast<int64_t>(positions.size());
  std::vector<Slab> slabs;
  slabs.push_back({Buffer<Position>::copyOf({}, positions.data(), count),
                   Buffer<double>::copyOf({}, parts.data(), count * header.partsPerValue()),
                   count});
  return assemble(std::move(slabs), header, file);
}

Csr denseOf(const Header& header, ValueOrder order, const std::vector<double>& parts) {
  const int width = header.partsPerValue();
  Csr matrix = Csr::allocate({}, {header.rows, header.cols, header.entries},
                             width == 2 ? Type::complexDouble : Type::realDouble);
  auto* values = reinterpret_cast<double*>(matrix.values.data());
  int64_t entry = 0;
  for (int row = 0; row < header.rows; ++row) {
    matrix.pattern.offsets[row] = entry;
    for (int column = 0; column < header.cols; ++column, ++entry) {
      const int64_t source =
          order == ValueOrder::byRows ? entry : row + int64_t{column} * header.rows;
      matrix.pattern.columns[entry] = column;
      std::copy_n(&parts[source * width], width, values + entry * width);
    }
  }
  matrix.pattern.offsets[header.rows] = entry;
  return matrix;
}

Header denseHeader(int64_t rows, int64_t cols, bool isComplex, const Place& place) {
  Header header;
  header.array = true;
  header.field = isComplex ? Field::complex : Field::real;
  header.rows = static_cast<int>(checkedCount(place, "rows", rows, INT_MAX));
  header.cols = static_cast<int>(checkedCount(place, "columns", cols, INT_MAX));
  header.entries = rows * cols;
  requireFewEmptyRows(place, header);
  return header;
}

}  // namespace spgpu
