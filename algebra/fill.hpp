// The symbolic half of an incomplete factorisation.
#pragma once

#include <optional>

#include "formats/csr.hpp"

namespace spgpu {

/// That of L + U in ILU(fill), with the whole diagonal. Nothing if it is A's own. Fill that would
/// not fit with values of that type is refused with its size, and so is more than `mostEntries`.
std::optional<Pattern> patternWithFill(const Queue& queue, const PatternView& a, int fill,
                                       Type type, std::optional<int64_t> mostEntries = {});

}  // namespace spgpu
