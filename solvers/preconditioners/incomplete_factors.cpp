#include "solvers/preconditioners/incomplete_factors.hpp"

#include "algebra/fill.hpp"
#include "algebra/sum.hpp"
#include "runtime/error.hpp"

namespace spgpu::solvers {
namespace {

/// After Manteuffel (1980). A shift that makes the matrix diagonally dominant cannot fail.
struct ShiftPolicy {
  static constexpr double first = 1e-3;
  static constexpr double growth = 4;
  static constexpr double last = 1e10;
};

/// A GPU moves about so many while a triangular solve passes one level.
constexpr int64_t bytesPerLevel = 2500000;

}  // namespace

IncompleteFactors::IncompleteFactors(const Queue& queue, const PatternView& a, Factorisation kind,
                                     Type type, const FactorOptions& options, bool isUpdatable)
    : Operator(a.rows, a.rows),
      kind_(kind),
      type_(type),
      sweeps_(options.jacobiSweeps),
      isUpdatable_(isUpdatable),
      filled_(patternWithFill(queue, a, options.fill, workTypeOf(type))),
      entries_(filled_ ? filled_->columns.size() : a.entries) {
  // The triangles with their maps, and the values that are being factored.
  const int bytesPerEntry = sizeof(int) + sizeof(int64_t) + sizeOf(type) + sizeOf(workTypeOf(type));
  requireRoom(queue.device, static_cast<double>(entries_) * bytesPerEntry,
              text("the factors have ", entries_, " entries, and building them"));
  const auto analyse = [&](Side side, DiagonalSlots diagonal) {
    SlotMap map;
    TriangleLayout layout =
        buildTriangle(queue, filled_ ? filled_->view() : a, side, diagonal, map);
    return std::make_unique<Triangle>(queue, std::move(layout), std::move(map), type, isUpdatable);
  };
  const bool isLu = kind == Factorisation::lu;
  lower_ = analyse(Side::lower, isLu ? DiagonalSlots::none : DiagonalSlots::kept);
  if (isLu) upper_ = analyse(Side::upper, DiagonalSlots::kept);
}

void IncompleteFactors::factor(const Queue& queue, const CsrRef& a) {
  const double epsilon = epsilonOfType(type_);
  requireFactorable(queue, a, kind_, epsilon);
  const Type work = a.values.type;
  const Bytes values(queue, entries_ * sizeOf(work));
  Elimination job{
      kind_,  filled_ ? filled_->view() : a.pattern, lower_->view(), work, values.data(), 0,
      epsilon};
  for (;; job.shift = greater(ShiftPolicy::growth * job.shift, ShiftPolicy::first)) {
    require(job.shift < ShiftPolicy::last,
            "no shift of A's diagonal gives usable pivots: its entries are too large or too small",
            kind_ == Factorisation::cholesky ? ", or it is far from positive definite" : "");
    if (filled_) {
      addValues(queue, {1, 0}, a, {}, a, job.pattern, values.data());
    } else {
      copyBytes(queue, values.data(), a.values.data, values.size());
    }
    if (factorIncompletely(queue, job)) break;
  }
  shift_ = job.shift;
  lower_->setValues(queue, {work, values.data()});
  if (upper_) {
    upper_->setValues(queue, {work, values.data()});
  } else {
    lower_->prepare(queue, Operation::adjoint);
  }
  if (!isUpdatable_) filled_.reset();
}

void IncompleteFactors::multiply(const Space& space, Operation operation, const Columns& x,
                                 const Columns& y) {
  const auto solve = [&](Triangle& triangle, TriangularSolve how, const Columns& b) {
    how.sweeps = sweeps_;
    triangle.solve(space.context, how, b.count, b.data, b.pitch, y.data, y.pitch);
  };
  if (!upper_) {
    const bool conjugates = operation == Operation::transposed;
    solve(*lower_, {Operation::plain, false, conjugates}, x);
    solve(*lower_, {Operation::adjoint, false, conjugates}, y);
  } else if (operation == Operation::plain) {
    solve(*lower_, {operation, true}, x);
    solve(*upper_, {operation}, y);
  } else {
    solve(*upper_, {operation}, x);
    solve(*lower_, {operation, true}, y);
  }
}

int IncompleteFactors::levels() const {
  return greater(lower_->levels(), upper_ ? upper_->levels() : 0);
}

int64_t IncompleteFactors::bytes() const {
  return lower_->bytes() + lower_->updateBytes() +
         (upper_ ? upper_->bytes() + upper_->updateBytes() : 0) + (filled_ ? filled_->bytes() : 0);
}

int64_t IncompleteFactors::cost() const {
  return sweeps_ > 0 ? sweeps_ * (bytes() + 4 * bytesPerLevel)
                     : bytes() + 2 * bytesPerLevel * levels();
}

}  // namespace spgpu::solvers
