// The elements of a vector that a rank needs from others for a product.
#pragma once

#include <functional>

#include "runtime/queue.hpp"
#include "runtime/scalar.hpp"

namespace spgpu::solvers {

/// A block of any type, on the queue's device.
struct Strided {
  void* data;
  int64_t rowStride;
  int64_t columnStride;
  int64_t count;
};

class Halo {
 public:
  virtual ~Halo() = default;

  /// Whether this rank neither lends nor borrows.
  [[nodiscard]] virtual bool isEmpty() const = 0;
  /// Makes room for so many columns.
  virtual void reserve(const Queue& queue, int64_t count) = 0;
  /// Their rows, each with its columns side by side.
  [[nodiscard]] virtual void* ghosts() const = 0;

  // These two are collective, and call `meanwhile` while the messages travel.

  /// Fills the ghosts from x.
  virtual void receive(const Queue& queue, const Strided& x,
                       const std::function<void()>& meanwhile) = 0;
  /// Adds the ghosts to their owners' y.
  virtual void giveBack(const Queue& queue, const Strided& y,
                        const std::function<void()>& meanwhile) = 0;

  /// It serves one product at a time, whichever streams those are on.
  virtual void awaitLastProduct(const Queue& queue) const = 0;
  virtual void markEndOfProduct(const Queue& queue) const = 0;
};

}  // namespace spgpu::solvers
