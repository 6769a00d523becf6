#include "solvers/preconditioners/triangular_factors.hpp"

#include "solvers/core/preconditioner.hpp"

namespace spgpu::solvers {
namespace {

/// A GPU moves about so many while a triangular solve passes one level.
constexpr int64_t bytesPerLevel = 2500000;

}  // namespace

TriangularFactors::TriangularFactors(const Queue& queue, const PatternView& pattern,
                                     Factorisation kind, Type type, int sweeps, bool isUpdatable)
    : Operator(pattern.rows, pattern.rows), sweeps_(sweeps), entries_(pattern.entries) {
  const Phase phase("levels");
  // The triangles with their maps, and the values that are being factored.
  const int bytesPerEntry = sizeof(int) + sizeof(int64_t) + sizeOf(type) + sizeOf(workTypeOf(type));
  requireRoom(queue.device, static_cast<double>(entries_) * bytesPerEntry,
              text("the factors have ", entries_, " entries, and building them"));
  const auto analyse = [&](Side side, DiagonalSlots diagonal) {
    SlotMap map;
    TriangleLayout layout = buildTriangle(queue, pattern, side, diagonal, map);
    return std::make_unique<Triangle>(queue, std::move(layout), std::move(map), type, isUpdatable);
  };
  const bool isLu = kind == Factorisation::lu;
  lower_ = analyse(Side::lower, isLu ? DiagonalSlots::none : DiagonalSlots::kept);
  if (isLu) upper_ = analyse(Side::upper, DiagonalSlots::kept);
}

void TriangularFactors::setValues(const Queue& queue, ValuesView values) {
  lower_->setValues(queue, values);
  if (upper_) {
    upper_->setValues(queue, values);
  } else {
    lower_->prepare(queue, Operation::adjoint);
  }
}

void TriangularFactors::multiply(const Space& space, Operation operation, const Columns& x,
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

int TriangularFactors::levels() const {
  return greater(lower_->levels(), upper_ ? upper_->levels() : 0);
}

int64_t TriangularFactors::bytes() const {
  return lower_->bytes() + lower_->updateBytes() +
         (upper_ ? upper_->bytes() + upper_->updateBytes() : 0);
}

int64_t TriangularFactors::cost() const {
  return sweeps_ > 0 ? sweeps_ * (bytes() + 4 * bytesPerLevel)
                     : bytes() + 2 * bytesPerLevel * levels();
}

std::string TriangularFactors::facts() const {
  return fact("factor-entries", entries_) + fact("factor-levels", levels());
}

}  // namespace spgpu::solvers
