// Linear maps: the system's own, and its preconditioner.
#pragma once

#include <functional>
#include <memory>

#include "engine/matrix.hpp"
#include "solvers/core/space.hpp"

namespace spgpu::solvers {

/// Numbers in double precision, whose sums are wᴴy and yᴴy.
struct PartialDots {
  const void* dots;
  const void* squares;
  int64_t count;
};

class Operator {
 public:
  virtual ~Operator() = default;

  /// Queues y = A·x.
  virtual void apply(const Space& space, const Columns& x, const Columns& y) = 0;

  /// The same for one column, with this rank's dots if they come for free, and else none.
  virtual PartialDots applyWithDots(const Space& space, const Columns& x, const Columns& y,
                                    const void* /*w*/) {
    apply(space, x, y);
    return {};
  }

  /// The entries that join this rank's rows to each other, if they are stored.
  [[nodiscard]] virtual const Matrix* localMatrix() const { return nullptr; }

  /// Non-null if that is all there is to it, so that a sweep can apply it in passing.
  [[nodiscard]] virtual const void* diagonal() const { return nullptr; }

  /// Whether a graph of its work is known to do the same again.
  [[nodiscard]] virtual bool isCapturable() const { return true; }
};

using ApplyFunction = std::function<void(const Columns& x, const Columns& y)>;

std::unique_ptr<Operator> makeOperator(std::shared_ptr<Matrix> matrix);
std::unique_ptr<Operator> makeOperator(ApplyFunction function, std::shared_ptr<Matrix> local = {});

}  // namespace spgpu::solvers
