#include "solvers/preconditioners/multigrid/coarsening/galerkin.hpp"

#include "runtime/phases.hpp"
#include "solvers/divided/algebra.hpp"

namespace spgpu::solvers {
namespace {

/// A division may have gained ghosts since the left factor was made.
CsrRef facing(CsrRef left, const CsrRef& right) {
  left.pattern.cols = right.pattern.rows;
  return left;
}

}  // namespace

bool Galerkin::begin(const Queue& queue, const LevelMatrix& fine, const Transfer& transfer,
                     FillBudget budget) {
  const Phase phase("galerkin");
  const auto findPattern = [&](std::unique_ptr<ProductPattern>& kept, const CsrRef& left,
                               const CsrRef& right, ProductLimits most) {
    if (fine.division) withGhosts_ = withGhostRows(queue, right, *fine.division, *transfer.coarse);
    right_ = fine.division ? withGhosts_.ref() : right;
    if (kept) return true;
    auto found =
        planProduct(queue, facing(left, right_).pattern, right_.pattern, fine.type(), most);
    if (found) kept = std::make_unique<ProductPattern>(std::move(*found));
    return !holdsAnywhere(fine.ranks(), !kept);
  };
  if (!findPattern(ap_, fine, transfer.p.ref(), budget.product)) return false;
  apValues_ = multiplyValues(queue, facing(fine, right_), right_, *ap_);
  return findPattern(rap_, transfer.r.ref(), {ap_->pattern.view(), {fine.type(), apValues_.data()}},
                     budget.coarse);
}

LevelMatrix Galerkin::finish(const Queue& queue, const Transfer& transfer, bool isUpdatable) {
  const Phase phase("galerkin");
  Bytes values = multiplyValues(queue, facing(transfer.r.ref(), right_), right_, *rap_);
  apValues_ = {};
  LevelMatrix coarse{{rap_->pattern.view(), {transfer.r.type, values.data()}},
                     std::move(values),
                     isUpdatable ? Pattern() : std::move(rap_->pattern),
                     transfer.coarse};
  if (!isUpdatable) *this = {};
  return coarse;
}

}  // namespace spgpu::solvers
