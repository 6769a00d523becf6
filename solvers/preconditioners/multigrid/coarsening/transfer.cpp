#include "solvers/preconditioners/multigrid/coarsening/transfer.hpp"

#include "algebra/transpose.hpp"
#include "runtime/phases.hpp"
#include "solvers/divided/algebra.hpp"

namespace spgpu::solvers {

Transfer::Transfer(const Queue& queue, LevelMatrix& level, Prolongation found, bool isFinest,
                   bool isUpdatable)
    : p(std::move(found.p)), coarse(std::move(found.columns)), isFinest_(isFinest) {
  const Phase phase("interpolation");
  if (isUpdatable) interpolation_ = std::move(found.interpolation);
  found.interpolation.reset();
  if (!level.division) {
    Canonical transposed = transpose(queue, p.pattern.view());
    r = {std::move(transposed.pattern), p.type, {}};
    order_ = std::move(transposed.inputMap.order);
  }
  findRestriction(queue, level);
  if (!isUpdatable) order_ = {};
}

void Transfer::update(const Queue& queue, LevelMatrix& level) {
  const Phase phase("interpolation");
  p.values = interpolation_->weigh(queue, level, p.pattern.view());
  findRestriction(queue, level);
}

void Transfer::findRestriction(const Queue& queue, LevelMatrix& level) {
  if (level.division) {
    r = adjointOfDivided(queue, p.ref(), *level.division, *coarse);
  } else {
    r.values = transposeValues(queue, order_, p.valuesView(), true);
  }
  if (!isFinest_) return;
  if (level.division) level.division->extend(queue, level.diagonal, sizeOf(r.type));
  alignSigns(queue, level, r.pattern.view(), r.values.data());
}

int64_t Transfer::bytes() const {
  return (interpolation_ ? interpolation_->bytes() : 0) + p.pattern.bytes() + r.pattern.bytes() +
         order_.bytes();
}

}  // namespace spgpu::solvers
