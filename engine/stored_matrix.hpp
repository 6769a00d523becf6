// A layout with its values. Only code that works on layouts includes this.
#pragma once

#include "engine/choice.hpp"

namespace spgpu {

struct StoredMatrix {
  Shape shape;
  Choice choice;
  Bytes values;
  Feed feed;  ///< Kept only if the values may change.

  [[nodiscard]] int64_t bytes() const { return bytesOf(choice.layout) + values.bytes(); }
};

}  // namespace spgpu
