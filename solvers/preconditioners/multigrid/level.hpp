// One level's matrix during a set-up, with what all parts of it need to know of its rows.
#pragma once

#include <optional>

#include "formats/csr.hpp"
#include "runtime/context.hpp"
#include "solvers/divided/division.hpp"

namespace spgpu::solvers {

/// If it is divided among ranks, this is one rank's rows, and all functions of it are collective.
struct LevelMatrix : CsrRef {
  Bytes ownValues{};  ///< Empty, here and for the pattern, if another keeps them.
  Pattern ownPattern{};
  std::shared_ptr<Division> division{};  ///< Of its columns. Null if it is whole.
  /// How much of the finest diagonal each row stands for. Rounding errors are relative to that.
  Buffer<double> fineDiagonals{};
  /// What the finest level's rows have been multiplied by. Empty for ones.
  Buffer<double> rowScales{};

  // Those of a row that is all rounding error are zero.
  Bytes diagonal{};
  Buffer<double> offDiagonal{};  ///< The sum of the others' moduli.
  /// |diagonal|^-½, or zero for a row that is not coupled: one that smoothing alone can solve.
  /// The ghosts have theirs too.
  Buffer<double> scales{};

  /// The smoother's W, which is a damped inverse of the diagonal.
  Bytes weights{};
  double largestEigenvalue = 0;  ///< Of W·A, or a bound.
  bool isKnownHermitian = false;

  [[nodiscard]] int rows() const { return pattern.rows; }
  [[nodiscard]] Type type() const { return values.type; }
  [[nodiscard]] Ranks* ranks() const { return division ? &division->ranks() : nullptr; }
  [[nodiscard]] int64_t firstRow() const { return division ? division->first() : 0; }
  [[nodiscard]] int64_t allRows() const { return division ? division->all() : rows(); }

  /// It keeps its shape, and what a restriction from it needs.
  void dropAllButWeights() {
    ownValues = {};
    ownPattern = {};
    rowScales = {};
    diagonal = {};
    offDiagonal = {};
    scales = {};
  }

  static LevelMatrix of(Csr matrix, std::shared_ptr<Division> division);
};

/// A level's rows in groups of `size`. The first and the last may lie partly on other ranks.
struct Nodes {
  Nodes(const LevelMatrix& level, int size)
      : size(size), lead(static_cast<int>(level.firstRow() % size)), rows(level.rows()) {}

  [[nodiscard]] SPGPU_INLINE int count() const { return rows > 0 ? of(rows - 1) + 1 : 0; }
  [[nodiscard]] SPGPU_INLINE int of(int64_t row) const {
    return static_cast<int>((row + lead) / size);
  }
  [[nodiscard]] SPGPU_INLINE int unknownOf(int64_t row) const {
    return static_cast<int>((row + lead) % size);
  }
  /// Its first row on this rank.
  [[nodiscard]] SPGPU_INLINE int top(int64_t node) const {
    return static_cast<int>(lesser<int64_t>(greater<int64_t>(node * size - lead, 0), rows));
  }

  int size;
  int lead;  ///< The first node's unknowns on the ranks before.
  int rows;
};

struct Survey {
  std::optional<int> notFinite;     ///< The first such row,
  std::optional<int> zeroDiagonal;  ///< and the first of those that are not all zero.
  int64_t longestRow;
  int spread;  ///< The binary orders of magnitude that the diagonals of coupled rows span.
};

/// Fills in all but the weights, and the fine diagonals if there are none. `noise` is the relative
/// error.
Survey surveyRows(const Queue& queue, LevelMatrix& level, double noise);

/// Queues the negating of the columns of a restriction whose rows in the level have a negative
/// diagonal. Equations of opposite signs would otherwise cancel on the coarse level.
void alignSigns(const Queue& queue, const LevelMatrix& level, const PatternView& restriction,
                void* values);

/// For the level below, whose restriction this is.
Buffer<double> restrictFineDiagonals(const Queue& queue, const CsrRef& restriction,
                                     const Buffer<double>& fineDiagonals);

/// How the eigenvalues of W·A are kept below `largest`. Gershgorin's bound costs nothing and is
/// tight for a scalar problem. For a system it would damp twice as much as is needed.
enum class Damping { bounded, estimated };

void findWeights(Context& context, LevelMatrix& level, Damping damping, double largest);

}  // namespace spgpu::solvers
