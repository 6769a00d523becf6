// A layout with its values. Only code that works on layouts includes this.
#pragma once

#include <atomic>
#include <memory>

#include "engine/choice.hpp"
#include "formats/clustered.hpp"

namespace spgpu {

struct ClusteredCopy {
  ClusteredLayout layout;
  Bytes values;
  Feed feed;  ///< From the stored matrix's slots. Kept only if the values may change.
};

struct StoredMatrix {
  Shape shape;
  Choice choice;
  Bytes values;
  Feed feed;                     ///< Kept only if the values may change.
  ComplexDouble uniformValue{};  ///< A copy of the one value, if that is all there is.
  /// Both are written at most once, under the matrix's lock and in this order.
  mutable std::unique_ptr<ClusteredCopy> clustered;
  mutable std::atomic<bool> hasTriedClustering{false};

  [[nodiscard]] int64_t bytes() const { return bytesOf(choice.layout) + values.bytes(); }
};

}  // namespace spgpu
