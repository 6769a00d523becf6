// W·A is self-adjoint in the inner product that is weighted with |W|⁻¹.
#include "solvers/preconditioners/multigrid/spectrum.hpp"

#include <numeric>

#include "algebra/rows.cuh"
#include "runtime/hash.hpp"

namespace spgpu::solvers {
namespace {

struct LanczosPolicy {
  /// Enough to find, among a million, one eigenvalue that is 15% above the others.
  static constexpr int steps = 10;
  static constexpr double safety = 1.03;  ///< The estimate approaches from below.
  static constexpr double mostAsymmetry = 1e-3;
  static constexpr double leastNorm = 1e-4;  ///< Below it, the vectors span an invariant subspace.
  static constexpr int rowsPerSum = 512;
};

/// Of q with itself, with the latest vector and with the one before.
struct Products {
  double own;
  double latest;
  double previous;

  SPGPU_INLINE Products operator+(const Products& other) const {
    return {own + other.own, latest + other.latest, previous + other.previous};
  }
};

template <class T>
struct Lanczos {
  TypedCsr<T> a;
  const T* weights;
  T* previous;
  T* latest;
  T* q;

  void start(const Queue& queue, const double* scales, int64_t first) const {
    forEach(queue, a.rows, [*this, scales, first] SPGPU_HOST_DEVICE(int64_t row) {
      const double uniform = static_cast<double>(scramble(first + row)) * 0x1p-63 - 1;
      q[row] = fromParts<T>(uniform * scales[row], 0.0);
    });
  }

  /// q = W·A·latest
  void multiply(const Queue& queue) const {
    forEachRow(queue, a, [*this] SPGPU_HOST_DEVICE(const Row& row) {
      T sum{};
      row.each([&](int64_t entry) {
        sum = multiplyAdd(a.values[entry], latest[a.columns[entry]], sum);
      });
      sum = row.sum(sum);
      if (row.leads()) q[row.index] = times(weights[row.index], sum);
    });
  }

  Products measure(const Queue& queue) const {
    const Buffer<Products> parts(queue, divideUp(a.rows, LanczosPolicy::rowsPerSum));
    Products* part = parts.data();
    const auto sumRows = [*this, part] SPGPU_HOST_DEVICE(const Team& team, int64_t index) {
      const int64_t first = index * LanczosPolicy::rowsPerSum;
      Products sum{};
      team.each(first, lesser<int64_t>(first + LanczosPolicy::rowsPerSum, a.rows),
                [&](int64_t row) {
                  if (isZero(weights[row])) return;
                  const T weighted = scaled(q[row], 1 / modulus(weights[row]));
                  const auto dot = [&](const T* vector) {
                    return realPart(addDot(vector[row], weighted, T{}));
                  };
                  sum = sum + Products{dot(q), dot(latest), dot(previous)};
                });
      sum = team.sum(sum);
      if (team.leads()) part[index] = sum;
    };
    forEachTeam(queue, parts.size(), {warpLanes}, sumRows);
    const std::vector<Products> sums = toHost(queue, part, parts.size());
    return std::accumulate(sums.begin(), sums.end(), Products{});
  }

  /// Makes q, orthogonalised and divided by that norm, the latest vector.
  void advance(const Queue& queue, Products products, double norm) {
    forEach(queue, a.rows, [*this, products, norm] SPGPU_HOST_DEVICE(int64_t row) {
      previous[row] = scaled(q[row] + scaled(latest[row], -products.latest) +
                                 scaled(previous[row], -products.previous),
                             1 / norm);
    });
    std::swap(previous, latest);
  }
};

/// The largest eigenvalue of the tridiagonal matrix, by bisection. A shift is above it if all
/// pivots of the shifted matrix are negative.
double largestRitzValue(const std::vector<Products>& steps) {
  double below = 0;
  double above = 2;
  for (int halving = 0; halving < 20; ++halving) {
    const double shift = (below + above) / 2;
    double pivot = -1;
    for (const Products& step : steps) {
      if (pivot < 0) pivot = step.latest - shift - step.previous * step.previous / pivot;
    }
    (pivot < 0 ? above : below) = shift;
  }
  return above;
}

template <class T>
std::optional<double> estimate(const Queue& queue, const LevelMatrix& level) {
  const int64_t rows = level.division ? level.division->size() : level.rows();
  const auto vectors = Buffer<T>::filled(queue, 3 * rows, 0);
  Lanczos<T> lanczos{level.as<T>(), elementsOf<T>(level.weights), vectors.data(),
                     vectors.data() + rows, vectors.data() + 2 * rows};
  lanczos.start(queue, level.scales.data(), level.firstRow());
  Products products = joinOver(level.ranks(), lanczos.measure(queue));
  std::vector<Products> steps;
  while (steps.size() < LanczosPolicy::steps) {
    const double norm = std::sqrt(products.own - products.latest * products.latest -
                                  products.previous * products.previous);
    if (!(norm > LanczosPolicy::leastNorm)) break;
    lanczos.advance(queue, products, norm);
    if (level.division) level.division->fill(queue, lanczos.latest);
    lanczos.multiply(queue);
    products = joinOver(level.ranks(), lanczos.measure(queue));
    if (!steps.empty() && std::fabs(products.previous - norm) > LanczosPolicy::mostAsymmetry)
      return {};
    steps.push_back(products);
  }
  if (steps.empty()) return {};
  return LanczosPolicy::safety * largestRitzValue(steps);
}

}  // namespace

std::optional<double> estimateLargestEigenvalue(const Queue& queue, const LevelMatrix& level) {
  return withWorkType(level.type(),
                      [&](auto zero) { return estimate<decltype(zero)>(queue, level); });
}

}  // namespace spgpu::solvers
