// CSR from the values that a reader has listed.
#pragma once

#include "io/entries.hpp"

namespace spgpu {

/// In the next two, `parts` has the header's `partsPerValue()` doubles for each value.

Csr sparseOf(const Header& header, const std::vector<Position>& positions,
             const std::vector<double>& parts, const Place& file);

enum class ValueOrder { byRows, byColumns };

/// Every value is an entry, zero or not.
Csr denseOf(const Header& header, ValueOrder order, const std::vector<double>& parts);

/// Of a general array, whose size is within the readers' limits.
Header denseHeader(int64_t rows, int64_t cols, bool isComplex, const Place& place);

}  // namespace spgpu
