// Vectors that a singular system maps to zero, and the projection that removes them.
#pragma once

#include "solvers/core/operator.hpp"

namespace spgpu::solvers {

class NullSpace {
 public:
  /// From the caller's vectors, or without those from the constants. It refuses a vector that the
  /// system does not map to zero. Collective, and finished on return.
  NullSpace(const Space& space, Operator& system, const Hint& given);

  /// Vectors that depend on earlier ones do not count.
  [[nodiscard]] int dimension() const { return dimension_; }
  /// Whether Aᴴ maps them to zero too, so that A·x never has a part along them.
  [[nodiscard]] bool isAlsoLeft() const { return isAlsoLeft_; }
  /// Whether they are null vectors up to rounding, rather than to some digits.
  [[nodiscard]] bool isExact() const { return isExact_; }

  /// Queues the removing of their part from the solver's own columns.
  void project(const Space& space, const Columns& columns) const;

 private:
  /// Returns which of the vectors it keeps.
  std::vector<int> orthonormalise(const Space& space);
  void examine(const Space& space, Operator& system, const std::vector<int>& origins);

  OwnColumns basis_;
  int dimension_ = 0;
  bool isAlsoLeft_ = true;
  bool isExact_ = true;
};

}  // namespace spgpu::solvers
