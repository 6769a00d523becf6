// What one pass over a system's entries and three products say about the solvers that suit it.
#pragma once

#include "solvers/core/row_scales.hpp"

namespace spgpu::solvers {

/// The same on all ranks.
struct Traits {
  int64_t rows = 0;
  bool isSquare = true;
  bool isHermitian = false;  ///< Up to rounding.
  int64_t entries = 0;       ///< These two are 0 for a callback.
  int64_t bytes = 0;

  /// The rest is known only of a square matrix with entries.
  bool hasEntries = false;
  int64_t negative = 0;  ///< The rows with such a diagonal,
  int64_t zero = 0;      ///< those with none but other entries,
  int64_t empty = 0;     ///< and those that are all zeros.
  int spread = 0;        ///< The binary orders of magnitude that the rows' largest entries span.
  /// A row's excess is its sum over its largest entry, up to 1. These are means over the rows.
  double excess = 0;
  double squaredExcess = 0;
  int64_t opposed = 0;  ///< The rows whose sum has clearly the other sign than their diagonal.
  bool hasConstantNullVector = false;
  bool hasNamedConstraints = false;
  bool hasModes = false;  ///< Coordinates or near-null vectors.

  [[nodiscard]] int64_t positive() const { return rows - negative - zero - empty; }
  [[nodiscard]] bool mayBeDefinite() const {
    return isHermitian && zero == 0 && (negative == 0 || positive() == 0);
  }
  [[nodiscard]] bool isSaddlePoint() const;

  /// As in "A is Hermitian, with a positive diagonal".
  [[nodiscard]] std::string words() const;
  [[nodiscard]] std::string facts() const;
};

/// Only the rows, entries and bytes. Collective.
Traits findSizes(const Space& space, const Operator& system);

/// Collective, and finished on return.
Traits findTraits(const Space& space, Operator& system, const RowScales& scales);

}  // namespace spgpu::solvers
