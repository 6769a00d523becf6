// Writes Matrix Market files, with the digits that give every value back to the bit.
#pragma once

#include "io/array.hpp"
#include "io/output.hpp"

namespace spgpu {

/// Both finish the output.
void writeMatrixMarket(Output& output, const HostArray& array);
void writeMatrixMarket(Output& output, const PatternView& pattern, ValuesView values);

}  // namespace spgpu
