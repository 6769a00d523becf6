#pragma once

#include <string>

#include "formats/pattern.hpp"

namespace spgpu::cli {

/// Where a host pattern's entries lie, in a frame of text: the darker a cell, the more it holds.
std::string drawPattern(const PatternView& pattern);

}  // namespace spgpu::cli
