#include "solvers/eigen/pencil.hpp"

#include <algorithm>

#include "kernels/small/hermitian.hpp"
#include "runtime/parallel.hpp"
#include "solvers/core/blocks.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/core/traits.hpp"

namespace spgpu::solvers {
namespace {

/// Enough to show a value that lies apart from the others, or far on the wrong side of 0.
constexpr int lanczosSteps = 48;

template <class T>
struct WriteRowSize {
  const RowSummary* rows;  ///< Null without entries.
  double norm;
  double huge;
  T* sizes;
  T* damping;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const double largest = rows != nullptr ? rows[row].largest : 0;
    sizes[row] = fromParts<T>(largest > 0 ? largest : norm, 0.0);
    damping[row] = fromParts<T>(largest > huge ? huge / largest : 1, 0.0);
  }
};

/// Far above that of the median row.
double hugeSizeAmong(const Queue& queue, const Buffer<RowSummary>& rows) {
  constexpr double factor = 1e4;
  constexpr int64_t samples = 1000;
  const std::vector<RowSummary> all = toHost(queue, rows.data(), rows.size());
  std::vector<double> sizes;
  for (size_t row = 0; row < all.size(); row += divideUp(rows.size(), samples)) {
    if (all[row].largest > 0) sizes.push_back(all[row].largest);
  }
  std::sort(sizes.begin(), sizes.end());
  return sizes.empty() ? INFINITY : factor * sizes[sizes.size() / 2];
}

/// Of sign·A, in ascending order. Losing orthogonality only repeats some.
template <class T>
std::vector<double> ritzValuesOf(const Space& space, Operator& matrix, double sign,
                                 const char* name) {
  const Vectors<T> vectors(space, 3);
  const Buffer<T> dot(space.queue(), 1);
  Columns previous = vectors.columns(0);
  Columns current = vectors.columns(1);
  Columns next = vectors.columns(2);
  fillRandomly(space, next, 0);
  std::vector<double> alphas;
  std::vector<double> betas{normOf(space, next)};
  for (bool hasRoom = true; hasRoom && alphas.size() < lanczosSteps;) {
    std::swap(previous, current);
    combine(space, 1 / betas.back(), next, 0, current);
    matrix.apply(space, current, next, {Operation::plain, sign, -betas.back(), previous});
    innerProducts(space, current, next, dot.data());
    alphas.push_back(realPart(fetch(space.queue(), dot.data())));
    combine(space, -alphas.back(), current, 1, next);
    const double scale = greater(std::fabs(alphas.back()), alphas.size() > 1 ? betas.back() : 0);
    betas.push_back(normOf(space, next));
    require(std::isfinite(alphas.back() + betas.back()), name,
            " has a value that is not finite, or its products overflow");
    hasRoom = betas.back() > std::sqrt(epsilonOf<T>) * scale;
  }
  const auto order = static_cast<int>(alphas.size());
  DenseMatrix<double> tridiagonal(order, order);
  for (int step = 0; step < order; ++step) {
    tridiagonal(step, step) = alphas[step];
    if (step > 0) tridiagonal(step, step - 1) = betas[step];
  }
  return decomposeHermitian(std::move(tridiagonal)).values;
}

template <class T>
Outline outlineOf(const Space& space, Operator& matrix, double sign, const char* name) {
  const std::vector<double> values = ritzValuesOf<T>(space, matrix, sign, name);
  Outline outline{values.front(), values.back(), {space, 2}};
  const Matrix* entries = matrix.localMatrix();
  const Buffer<RowSummary> rows =
      entries != nullptr ? entries->summariseRows(space.queue()) : Buffer<RowSummary>();
  forEach(
      space.queue(), space.rows,
      WriteRowSize<T>{rows.data(), greater(-outline.lowest, outline.highest),
                      hugeSizeAmong(space.queue(), rows), static_cast<T*>(outline.rowSizes().data),
                      static_cast<T*>(outline.damping(space).data)});
  space.queue().wait();
  return outline;
}

Traits hermitianTraitsOf(const Space& space, Operator& matrix, const char* name) {
  const Traits traits = findTraits(space, matrix);
  require(traits.isHermitian, name, " is not ",
          isComplexType(space.type) ? "Hermitian" : "symmetric (Hermitian)",
          ", as LOBPCG needs it to be; give both of its triangles");
  return traits;
}

}  // namespace

PencilOutline outlinePencil(const Space& space, const Pencil& pencil) {
  return withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    PencilOutline outline{outlineOf<T>(space, *pencil.a, pencil.sign, "A")};
    hermitianTraitsOf(space, *pencil.a, "A");
    if (!pencil.b) return outline;
    outline.b = outlineOf<T>(space, *pencil.b, 1, "B");
    const Traits traits = hermitianTraitsOf(space, *pencil.b, "B");
    if (traits.positive() < traits.rows ||
        outline.b.lowest <= -lanczosSteps * epsilonOf<T> * outline.b.highest)
      refuseIndefiniteMass();
    return outline;
  });
}

void refuseIndefiniteMass() {
  fail(
      Status::invalidArgument,
      "B is indefinite or singular, but must be positive definite. If A is, swap them: the largest "
      "values of that problem are the inverses of the smallest positive ones of this");
}

}  // namespace spgpu::solvers
