// In a graph a few columns hold most entries. Side by side, their part of x stays in cache.
#pragma once

#include "formats/mixed.hpp"

namespace spgpu {

/// Orders the columns by how many entries they hold; or returns no renumbering if the most used
/// sixteenth of them holds less than half of the entries.
Renumbering renumberByPopularity(const Queue& queue, const PatternView& pattern);

}  // namespace spgpu
