// Builds the layout that was asked for, or the one that the structure calls for.
#pragma once

#include <string>

#include "engine/rules.hpp"
#include "formats/layout.hpp"

namespace spgpu {

struct Choice {
  Format format;
  std::string reason;
  Locality locality;
  Layout layout;
  Symmetry symmetry = Symmetry::unknown;  ///< If choosing has found one.
  bool isUniform = false;                 ///< One slot holds the value of all entries.
};

/// Refuses a layout that would not fit before it allocates it. `type` is that of the products.
Choice chooseLayout(const Queue& queue, const Hardware& hardware, Pattern pattern,
                    const EntryValues& values, Type type, const MatrixOptions& options,
                    SlotMap& map);

/// What one of the five named formats would take, values included, without building it.
double bytesInFormat(const Queue& queue, const PatternView& pattern, int valueBytes,
                     const MatrixOptions& options);

}  // namespace spgpu
