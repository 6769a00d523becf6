// The elements of a vector that a rank needs from others for a product.
#pragma once

#include <functional>

#include "solvers/core/space.hpp"

namespace spgpu::solvers {

class Halo {
 public:
  virtual ~Halo() = default;

  /// Collective. Sends the rows of x that others need, and calls `meanwhile`. What is queued next
  /// finds the ghosts' rows at the returned address, each with its columns side by side.
  virtual const void* fetch(const Queue& queue, const Columns& x,
                            const std::function<void()>& meanwhile) = 0;
};

}  // namespace spgpu::solvers
