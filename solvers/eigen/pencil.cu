#include "solvers/eigen/pencil.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/core/lanczos.hpp"

namespace spgpu::solvers {
namespace {

/// Enough to show a value that lies apart from the others, or far on the wrong side of 0.
constexpr int lanczosSteps = 48;

/// Says whether the row is huge.
template <class T>
struct WriteRowSize {
  const RowSummary* rows;
  double sign;
  double norm;
  double huge;
  T* sizes;
  T* damping;
  T* inverses;

  SPGPU_HOST_DEVICE bool operator()(int64_t row) const {
    const auto [largest, diagonal] = rows[row];
    sizes[row] = fromParts<T>(largest > 0 ? largest : norm, 0.0);
    damping[row] = fromParts<T>(largest > huge ? huge / largest : 1, 0.0);
    inverses[row] =
        fromParts<T>(largest > huge && sign * diagonal == largest ? 1 / largest : 0, 0.0);
    return largest > huge;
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

/// Of sign·A, in ascending order.
std::vector<double> ritzValuesOf(const Space& space, Operator& matrix, double sign,
                                 const char* name) {
  const OwnColumns start(space, 1);
  fillRandomly(space, start.all(), 0);
  const RitzValues found = runLanczos(space, matrix, sign, start.all(), lanczosSteps);
  require(!found.values.empty(), name, " has a value that is not finite, or its products overflow");
  return found.values;
}

/// Refuses a matrix that is not Hermitian.
template <class T>
Outline outlineOf(const Space& space, Operator& matrix, double sign, const char* name) {
  const std::vector<double> values = ritzValuesOf(space, matrix, sign, name);
  const RowScales scales(space, matrix);
  const Traits traits = findTraits(space, matrix, scales);
  require(traits.isHermitian, name, " is not ",
          isComplexType(space.type) ? "Hermitian" : "symmetric (Hermitian)",
          ", as LOBPCG needs it to be; give both of its triangles");
  Outline outline{values.front(), values.back(), traits, false, {space, 3}};
  const auto elements = [](const Columns& column) { return static_cast<T*>(column.data); };
  outline.hasHugeRows =
      findFirst(
          space.queue(), space.rows,
          WriteRowSize<T>{scales.rows().data(), sign, greater(-outline.lowest, outline.highest),
                          hugeSizeAmong(space.queue(), scales.rows()), elements(outline.rowSizes()),
                          elements(outline.damping(space)),
                          elements(outline.hugeInverses(space))}) < space.rows;
  return outline;
}

}  // namespace

PencilOutline outlinePencil(const Space& space, const Pencil& pencil) {
  return withBuiltType(space.type, [&](auto zero) {
    using T = decltype(zero);
    PencilOutline outline{outlineOf<T>(space, *pencil.a, pencil.sign, "A")};
    if (!pencil.b) return outline;
    outline.b = outlineOf<T>(space, *pencil.b, 1, "B");
    if (outline.b.traits.positive() < outline.b.traits.rows ||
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
