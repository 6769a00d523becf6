#include "solvers/core/lanczos.hpp"

#include "kernels/small/hermitian.hpp"
#include "solvers/core/blocks.hpp"
#include "solvers/core/collectives.hpp"
#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

using Pair = std::array<double, 2>;

// The ranks' parts are joined on the host, where one that has failed can tell the others.

double wholeNorm(const Space& space, const Columns& column) {
  const Scratch::Lease result(space.context.scratch(), space.queue(), sizeof(double));
  findNorm(space.local(), column, static_cast<double*>(result.data()));
  return joinOver(space.ranks, fetch(space.queue(), static_cast<const double*>(result.data())),
                  [](double left, double right) { return std::hypot(left, right); });
}

/// The real parts of XᴴY, for two columns of X.
Pair wholeDots(const Space& space, const Columns& x, const Columns& y) {
  const Pair own = withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    const Scratch::Lease result(space.context.scratch(), space.queue(), 2 * sizeof(T));
    innerProducts(space.local(), x, y, static_cast<T*>(result.data()));
    const auto dots = fetch(space.queue(), static_cast<const std::array<T, 2>*>(result.data()));
    return Pair{realPart(dots[0]), realPart(dots[1])};
  });
  return joinOver(space.ranks, own, [](Pair left, Pair right) {
    return Pair{left[0] + right[0], left[1] + right[1]};
  });
}

}  // namespace

RitzValues runLanczos(const Space& space, Operator& matrix, double sign, const Columns& start,
                      int mostSteps) {
  const OwnColumns vectors(space, 3);
  const Columns lastTwo = space.columnOf(vectors.all(), 0, 2);
  const Columns next = space.columnOf(vectors.all(), 2);
  combine(space, 1, start, 0, next);
  double beta = wholeNorm(space, next);
  if (!(beta > 0)) return {};
  RitzValues found;
  std::vector<Pair> entries;  // On the diagonal, and to the left of it.
  for (int step = 0; step < mostSteps; ++step) {
    const Columns current = space.columnOf(lastTwo, step % 2);
    const Columns previous = space.columnOf(lastTwo, 1 - step % 2);
    // v = w / β, and w = A·v - β·(the v before) - α·v
    combine(space, 1 / beta, next, 0, current);
    matrix.apply(space, current, next, {Operation::plain, sign, -beta, previous});
    const Pair dots = wholeDots(space, lastTwo, next);
    const double alpha = dots[step % 2];
    combine(space, -alpha, current, 1, next);
    entries.push_back({alpha, beta});
    found.asymmetry = greater(found.asymmetry, std::fabs(dots[1 - step % 2]));

    const double scale = greater(std::fabs(alpha), step > 0 ? beta : 0);
    beta = wholeNorm(space, next);
    if (!std::isfinite(alpha + beta)) return {};
    if (beta <= std::sqrt(epsilonOfType(space.type)) * scale) break;  // An invariant subspace.
  }
  const auto order = static_cast<int>(entries.size());
  DenseMatrix<double> tridiagonal(order, order);
  for (int step = 0; step < order; ++step) {
    tridiagonal(step, step) = entries[step][0];
    if (step > 0) tridiagonal(step, step - 1) = entries[step][1];
  }
  found.values = decomposeHermitian(std::move(tridiagonal)).values;
  return found;
}

}  // namespace spgpu::solvers
