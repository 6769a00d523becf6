#include "solvers/preconditioners/multigrid/coarsening/sample.hpp"

#include "runtime/hash.hpp"
#include "runtime/parallel.hpp"
#include "solvers/preconditioners/multigrid/coarsening/splitting.hpp"

namespace spgpu::solvers {
namespace {

constexpr int longestRow = 2000;  // A longer one would hold up the sample, and is left out.

struct NodePolicy {
  static constexpr int mostUnknowns = 8;
  static constexpr int samples = 256;
  static constexpr double majority = 0.7;
  static constexpr double mostCancellation = 0.1;  ///< Of the diagonal.
};

template <class T>
struct CountRow {
  static constexpr double largeSum = 0.25;  ///< Of the diagonal.

  TypedCsr<T> a;
  const T* diagonal;
  const double* offDiagonal;
  const double* scales;

  SPGPU_HOST_DEVICE void operator()(int64_t index, RowSample& sample) const {
    const auto row = static_cast<int>(scramble(index) % a.rows);
    if (scales[row] == 0 || a.length(row) > longestRow) return;
    T sum{};
    bool isReal = true;
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      sum = sum + a.values[entry];
      isReal = isReal && imaginaryPart(a.values[entry]) == 0;
    }
    if (!isReal) atomicIncrease(&sample.complex, 1);
    const double own = modulus(diagonal[row]);
    atomicIncrease(&sample.coupled, 1);
    if (modulus(sum) <= Splitting::mostRowSum * own) atomicIncrease(&sample.balanced, 1);
    if (offDiagonal[row] > own && modulus(sum) > largeSum * own) atomicIncrease(&sample.odd, 1);
  }
};

/// By the number of unknowns.
struct Votes {
  int64_t cast[NodePolicy::mostUnknowns + 1];
  int64_t inFavour[NodePolicy::mostUnknowns + 1];

  Votes operator+(Votes other) const {
    for (int size = 0; size <= NodePolicy::mostUnknowns; ++size) {
      other.cast[size] += cast[size];
      other.inFavour[size] += inFavour[size];
    }
    return other;
  }
};

/// In a system, the rows of a node reach the same nodes, its unknowns are coupled to each other,
/// and a constant in one of them is no further from the null space than a constant in all.
template <class T>
struct VoteOnNode {
  TypedCsr<T> a;
  const T* diagonal;
  const double* scales;
  int64_t firstRow;
  int64_t allRows;
  const int64_t* ghosts;

  [[nodiscard]] SPGPU_INLINE int64_t globalColumn(int64_t entry) const {
    const int column = a.columns[entry];
    return column < a.rows ? firstRow + column : ghosts[column - a.rows];
  }

  SPGPU_HOST_DEVICE void operator()(int64_t index, Votes& votes) const {
    const int size = 2 + static_cast<int>(index / NodePolicy::samples);
    const auto skipped = static_cast<int>(roundUp(firstRow, size) - firstRow);
    const int nodes = (a.rows - skipped) / size;
    if (allRows % size != 0 || nodes <= 0) return;
    const int top = skipped + static_cast<int>(scramble(index) % nodes) * size;
    for (int row = top; row < top + size; ++row) {
      if (scales[row] == 0 || a.length(row) > longestRow) return;
    }
    atomicIncrease(&votes.cast[size], 1);
    for (int row = top + 1; row < top + size; ++row) {
      if (!reachSameNodes(top, row, size)) return;
    }
    if (hasOwnConstant(top, size)) atomicIncrease(&votes.inFavour[size], 1);
  }

  [[nodiscard]] SPGPU_HOST_DEVICE bool reachSameNodes(int first, int second, int size) const {
    int64_t left = a.offsets[first];
    int64_t right = a.offsets[second];
    while (left < a.offsets[first + 1] && right < a.offsets[second + 1]) {
      const int64_t node = globalColumn(left) / size;
      if (globalColumn(right) / size != node) return false;
      while (left < a.offsets[first + 1] && globalColumn(left) / size == node) ++left;
      while (right < a.offsets[second + 1] && globalColumn(right) / size == node) ++right;
    }
    return left == a.offsets[first + 1] && right == a.offsets[second + 1];
  }

  /// For the first row of a node.
  [[nodiscard]] SPGPU_HOST_DEVICE bool hasOwnConstant(int row, int size) const {
    T own{};
    T others{};
    bool isCoupled = false;
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const bool isOwn = globalColumn(entry) % size == 0;
      (isOwn ? own : others) = (isOwn ? own : others) + a.values[entry];
      isCoupled = isCoupled || (!isOwn && !isZero(a.values[entry]));
    }
    const double cancelled = modulus(own) + modulus(others) - modulus(own + others);
    return isCoupled && cancelled <= NodePolicy::mostCancellation * modulus(diagonal[row]);
  }
};

}  // namespace

RowSample sampleRows(const Queue& queue, const LevelMatrix& level) {
  return withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    return tally<RowSample>(queue, RowSample::size,
                            CountRow<T>{level.as<T>(), elementsOf<T>(level.diagonal),
                                        level.offDiagonal.data(), level.scales.data()},
                            64);
  });
}

int detectUnknownsPerNode(const Queue& queue, const LevelMatrix& level) {
  const auto ghosts =
      level.division ? toDevice(queue, level.division->ghosts()) : Buffer<int64_t>();
  const Votes own = withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    return tally<Votes>(
        queue, (NodePolicy::mostUnknowns - 1) * NodePolicy::samples,
        VoteOnNode<T>{level.as<T>(), elementsOf<T>(level.diagonal), level.scales.data(),
                      level.firstRow(), level.allRows(), ghosts.data()},
        64);
  });
  const Votes votes = joinOver(level.ranks(), own);
  int size = NodePolicy::mostUnknowns;
  while (size > 1 && votes.inFavour[size] <= NodePolicy::majority * votes.cast[size]) --size;
  return size;
}

}  // namespace spgpu::solvers
