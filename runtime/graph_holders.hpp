// Whether a caller's CUDA graphs may still point into some arrays.
#pragma once

#include <memory>

#include "runtime/queue.hpp"

namespace spgpu {

class GraphHolders {
 public:
  /// Adds the graph that the queue's stream is being captured into. It counts until it has been
  /// destroyed, with all its copies and instances.
  void addCapture(const Queue& queue);
  [[nodiscard]] bool any() const { return token_.use_count() > 1; }

 private:
  std::shared_ptr<char> token_;
};

}  // namespace spgpu
