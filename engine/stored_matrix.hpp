// A layout with its values. Only code that works on layouts includes this.
#pragma once

#include "engine/choice.hpp"

namespace spgpu {

struct StoredMatrix {
  Shape shape;
  Choice choice;
  Bytes values;
  Feed feed;                     ///< Kept only if the values may change.
  ComplexDouble uniformValue{};  ///< A copy of the one value, if that is all there is.

  [[nodiscard]] int64_t bytes() const { return bytesOf(choice.layout) + values.bytes(); }
};

}  // namespace spgpu
