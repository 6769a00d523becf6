#include "solvers/preconditioners/multigrid/nodes.hpp"

#include "algebra/rows.cuh"
#include "runtime/hash.hpp"

namespace spgpu::solvers {
namespace {

struct NodePolicy {
  static constexpr int mostUnknowns = 8;
  static constexpr int samples = 256;
  static constexpr int longestRow = 2000;  ///< A longer one has no vote.
  static constexpr double majority = 0.7;
  static constexpr double mostCancellation = 0.1;  ///< Of the diagonal.
  static constexpr double largeRowSum = 0.25;      ///< Likewise.
  static constexpr double mostOddRows = 0.2;  ///< Meshes have under 1%, and structures over 25%.
};

struct RowCounts {
  int64_t coupled;
  int64_t odd;
};

/// By the number of unknowns.
struct Votes {
  int64_t cast[NodePolicy::mostUnknowns + 1];
  int64_t inFavour[NodePolicy::mostUnknowns + 1];
};

/// In a system, the rows of a node reach the same nodes, its unknowns are coupled to each other,
/// and a constant in one of them is no further from the null space than a constant in all.
template <class T>
struct VoteOnNode {
  TypedCsr<T> a;
  const T* diagonal;
  const double* scales;

  SPGPU_HOST_DEVICE void operator()(int64_t index, Votes& votes) const {
    const int size = 2 + static_cast<int>(index / NodePolicy::samples);
    if (a.rows % size != 0) return;
    const auto top = static_cast<int>(scramble(index) % (a.rows / size)) * size;
    for (int row = top; row < top + size; ++row) {
      if (scales[row] == 0 || a.length(row) > NodePolicy::longestRow) return;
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
      const int node = a.columns[left] / size;
      if (a.columns[right] / size != node) return false;
      while (left < a.offsets[first + 1] && a.columns[left] / size == node) ++left;
      while (right < a.offsets[second + 1] && a.columns[right] / size == node) ++right;
    }
    return left == a.offsets[first + 1] && right == a.offsets[second + 1];
  }

  /// For the first row of a node.
  [[nodiscard]] SPGPU_HOST_DEVICE bool hasOwnConstant(int row, int size) const {
    T own{};
    T others{};
    bool isCoupled = false;
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const bool isOwn = a.columns[entry] % size == 0;
      (isOwn ? own : others) = (isOwn ? own : others) + a.values[entry];
      isCoupled = isCoupled || (!isOwn && !isZero(a.values[entry]));
    }
    const double cancelled = modulus(own) + modulus(others) - modulus(own + others);
    return isCoupled && cancelled <= NodePolicy::mostCancellation * modulus(diagonal[row]);
  }
};

template <class T>
struct FillModes {
  int size;
  int axes;  ///< Those that rotations turn into each other.
  int count;
  const double* coordinates;
  int dimensions;
  T* vectors;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const int unknown = static_cast<int>(row % size);
    T* mode = vectors + row * count;
    for (int other = 0; other < size; ++other) *mode++ = fromParts<T>(other == unknown ? 1 : 0, 0);
    for (int to = 1; to < axes; ++to) {
      const double* point = coordinates + row / size * dimensions;
      for (int from = 0; from < to; ++from)
        *mode++ = fromParts<T>(unknown == to ? point[from] : unknown == from ? -point[to] : 0, 0.0);
    }
  }
};

}  // namespace

int detectUnknownsPerNode(const Queue& queue, const LevelMatrix& level) {
  const Votes votes = withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    return tally<Votes>(
        queue, (NodePolicy::mostUnknowns - 1) * NodePolicy::samples,
        VoteOnNode<T>{level.as<T>(), elementsOf<T>(level.diagonal), level.scales.data()}, 64);
  });
  int size = NodePolicy::mostUnknowns;
  while (size > 1 && votes.inFavour[size] <= NodePolicy::majority * votes.cast[size]) --size;
  return size;
}

bool looksLikeDiffusion(const Queue& queue, const LevelMatrix& level) {
  const TypedCsr<double> a = level.as<double>();
  const double* diagonal = elementsOf<double>(level.diagonal);
  const double* offDiagonal = level.offDiagonal.data();
  const double* scales = level.scales.data();
  const auto judge = [=] SPGPU_HOST_DEVICE(int64_t sample, RowCounts & counts) {
    const auto row = static_cast<int>(scramble(sample) % a.rows);
    if (scales[row] == 0 || a.length(row) > NodePolicy::longestRow) return;
    double sum = 0;
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry)
      sum += a.values[entry];
    const double own = std::fabs(diagonal[row]);
    atomicIncrease(&counts.coupled, 1);
    if (offDiagonal[row] > own && std::fabs(sum) > NodePolicy::largeRowSum * own)
      atomicIncrease(&counts.odd, 1);
  };
  const auto counts = tally<RowCounts>(queue, 4 * NodePolicy::samples, judge, 64);
  return counts.odd <= NodePolicy::mostOddRows * counts.coupled;
}

NearNullSpace nearNullSpaceOf(const Queue& queue, const LevelMatrix& level, const Hints& hints,
                              int unknownsPerNode) {
  if (const Hint& given = hints.nearNullSpace) {
    return {unknownsPerNode, given->cols,
            Bytes::copyOf(queue, given->values.data(), given->values.size())};
  }
  const DenseRows* points = hints.coordinates.get();
  const int axes = points != nullptr ? lesser(points->cols, unknownsPerNode) : 0;
  const int count = unknownsPerNode + axes * (axes - 1) / 2;
  Bytes vectors(queue, int64_t{level.rows()} * count * sizeOf(level.type()));
  withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    forEach(queue, level.rows(),
            FillModes<T>{unknownsPerNode, axes, count,
                         axes > 0 ? elementsOf<double>(points->values) : nullptr,
                         axes > 0 ? points->cols : 0, elementsOf<T>(vectors)});
  });
  return {unknownsPerNode, count, std::move(vectors)};
}

}  // namespace spgpu::solvers
