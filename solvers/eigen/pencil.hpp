// The two matrices of A·x = λ·B·x, and what a few products show of them.
#pragma once

#include "solvers/core/traits.hpp"

namespace spgpu::solvers {

/// The largest values of A are the smallest of -A, so all that follows looks for the smallest of
/// sign·A.
struct Pencil {
  std::shared_ptr<Operator> a;
  std::shared_ptr<Operator> b;  ///< Null for the identity.
  double sign = 1;
};

struct Outline {
  /// Two Ritz values, so the spectrum reaches at least that far.
  double lowest = 1;
  double highest = 1;
  Traits traits{};
  bool hasHugeRows = false;
  OwnColumns weights{};

  /// Whether the spectrum reaches far less below 0 than above.
  [[nodiscard]] bool startsNearZero() const { return -lowest < 0.05 * highest; }

  /// The size of each row's entries, by which the errors of a product are judged.
  [[nodiscard]] Columns rowSizes() const { return {weights.all().data, weights.all().pitch}; }
  /// Far below 1 in the huge rows that some programs fix unknowns with, and else 1. Start vectors
  /// must be tiny there, or those rows would drown all else in Rayleigh-Ritz.
  [[nodiscard]] Columns damping(const Space& space) const {
    return space.columnOf(weights.all(), 1);
  }
  /// The inverse of the diagonal in those rows, if it is their largest entry, and else 0.
  [[nodiscard]] Columns hugeInverses(const Space& space) const {
    return space.columnOf(weights.all(), 2);
  }
};

struct PencilOutline {
  Outline a;  ///< Of sign·A.
  Outline b{};
};

/// Refuses a pencil that is seen not to be Hermitian and definite. It has finished on return.
PencilOutline outlinePencil(const Space& space, const Pencil& pencil);

[[noreturn]] void refuseIndefiniteMass();

}  // namespace spgpu::solvers
