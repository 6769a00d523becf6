#include "solvers/core/null_space.hpp"

#include "runtime/parallel.hpp"
#include "solvers/core/blocks.hpp"
#include "solvers/core/collectives.hpp"
#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

/// A vector's defect is the norm of its image, relative to that of a random vector's.
struct DefectPolicy {
  static constexpr double mostAccepted = 1e-4;
  static constexpr double roundingErrors = 1000;  ///< In multiples of epsilon.
};

template <class T>
struct ImportElement {
  const DoubleOf<T>* rows;  ///< Null for ones.
  T* columns;
  int64_t pitch;
  int count;

  SPGPU_HOST_DEVICE void operator()(int64_t index) const {
    columns[index % count * pitch + index / count] =
        rows != nullptr ? convert<T>(rows[index]) : fromParts<T>(1, 0);
  }
};

}  // namespace

NullSpace::NullSpace(const Space& space, Operator& system, const Hint& given) {
  const int count = given ? given->cols : 1;
  collectively(space.ranks, [&] { basis_ = {space, count}; });
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    forEach(space.queue(), space.rows * count,
            ImportElement<T>{given ? elementsOf<DoubleOf<T>>(given->values) : nullptr,
                             static_cast<T*>(basis_.all().data), basis_.all().pitch, count});
  });
  examine(space, system, orthonormalise(space));
}

/// Gram-Schmidt, twice.
std::vector<int> NullSpace::orthonormalise(const Space& space) {
  std::vector<int> origins;
  for (int index = 0; index < basis_.all().count; ++index) {
    const Columns vector = space.columnOf(basis_.all(), index);
    const double before = normOf(space, vector);
    project(space, vector);
    project(space, vector);
    const double norm = normOf(space, vector);
    if (norm <= std::sqrt(epsilonOfType(space.type)) * before) continue;
    const Columns place = space.columnOf(basis_.all(), dimension_++);
    place.data == vector.data ? combine(space, 0, {}, 1 / norm, place)
                              : combine(space, 1 / norm, vector, 0, place);
    origins.push_back(index);
  }
  return origins;
}

void NullSpace::examine(const Space& space, Operator& system, const std::vector<int>& origins) {
  const WorkColumns work(space, 3);
  const Columns probe = space.columnOf(work.all(), 0);
  const Columns image = space.columnOf(work.all(), 1);
  const Columns other = space.columnOf(work.all(), 2);
  fillRandomly(space, probe, 1);
  system.apply(space, probe, image);
  const double imageNorm = normOf(space, image);
  const double gain = imageNorm / normOf(space, probe);
  const Matrix* matrix = system.localMatrix();
  const double rounding = DefectPolicy::roundingErrors *
                          epsilonOfType(matrix != nullptr ? matrix->storedType() : space.type);
  double worst = 0;
  for (int index = 0; index < dimension_; ++index) {
    system.apply(space, space.columnOf(basis_.all(), index), other);
    const double norm = normOf(space, other);
    const double defect = norm > 0 ? norm / gain : 0;
    require(!(defect > DefectPolicy::mostAccepted), "vector ", origins[index],
            " (counted from 0) of A's null space is no null vector: A shrinks it only ", 1 / defect,
            " times as much as a random one");
    worst = greater(worst, defect);
  }
  isExact_ = worst <= DefectPolicy::roundingErrors * epsilonOfType(space.type);

  // For a random x, nᴴ·A·x is about ‖Aᴴ·n‖ times the size of x's elements.
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    const Buffer<T> parts(space.queue(), dimension_);
    if (dimension_ > 0)
      innerProducts(space, space.columnOf(basis_.all(), 0, dimension_), image, parts.data());
    const double root = std::sqrt(joinOver(space.ranks, space.rows));
    for (int index = 0; index < dimension_; ++index) {
      const double part = modulus(fetch(space.queue(), parts.data() + index));
      if (part * root > (10 * worst + rounding) * imageNorm) isAlsoLeft_ = false;
    }
  });
}

void NullSpace::project(const Space& space, const Columns& columns) const {
  if (dimension_ == 0) return;
  const Columns basis = space.columnOf(basis_.all(), 0, dimension_);
  const Scratch::Lease lease(space.context.scratch(), space.queue(),
                             int64_t{dimension_} * columns.count * sizeOf(space.type));
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    T* parts = static_cast<T*>(lease.data());
    innerProducts(space, basis, columns, parts);
    addProduct<T>(space, -1, basis, parts, dimension_, 1, columns);
  });
}

}  // namespace spgpu::solvers
