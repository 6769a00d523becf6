// One level's matrix during a set-up, with what all parts of it need to know of its rows.
#pragma once

#include <optional>

#include "formats/csr.hpp"

namespace spgpu::solvers {

struct LevelMatrix : CsrRef {
  Bytes ownValues{};  ///< Empty, here and for the pattern, if another keeps them.
  Pattern ownPattern{};
  /// How much of the finest diagonal each row stands for. Rounding errors are relative to that.
  Buffer<double> masses{};

  // Those of a row that is all rounding error are zero.
  Bytes diagonal{};
  Buffer<double> offDiagonal{};  ///< The sum of the others' moduli.
  /// |diagonal|^-½, or zero for a row that is not coupled: one that smoothing alone can solve.
  Buffer<double> scales{};

  /// The smoother's W, which is a damped inverse of the diagonal.
  Bytes weights{};
  double largestEigenvalue = 0;  ///< Of W·A, or a bound.
  bool isKnownHermitian = false;

  [[nodiscard]] int rows() const { return pattern.rows; }
  [[nodiscard]] Type type() const { return values.type; }
};

struct Survey {
  std::optional<int> notFinite;     ///< The first such row,
  std::optional<int> zeroDiagonal;  ///< and the first of those that are not all zero.
  int64_t longestRow;
  int spread;  ///< The binary orders of magnitude that the diagonals of coupled rows span.
};

/// Fills in all but the weights, and the masses if there are none. `noise` is the relative error.
Survey surveyRows(const Queue& queue, LevelMatrix& level, double noise);

/// Queues the negating of the columns of a real restriction whose rows in the level have a negative
/// diagonal. Equations of opposite signs would otherwise cancel on the coarse level.
void alignSigns(const Queue& queue, const LevelMatrix& level, const PatternView& restriction,
                double* values);

/// For the level below, whose restriction this is.
Buffer<double> restrictMasses(const Queue& queue, const CsrRef& restriction,
                              const Buffer<double>& masses);

/// How the eigenvalues of W·A are kept below `largest`. Gershgorin's bound costs nothing and is
/// tight for a scalar problem. For a system it would damp twice as much as is needed.
enum class Damping { bounded, estimated };

void findWeights(const Queue& queue, LevelMatrix& level, Damping damping, double largest);

}  // namespace spgpu::solvers
