#include "solvers/automatic/eigen.hpp"

#include "engine/formula.hpp"

namespace spgpu::solvers {
namespace {

/// A shift is so many times the lowest value, which keeps the set-ups few.
constexpr double overshoot = 2;

/// Does not own it.
MatrixOperand operandOf(const Matrix& matrix) {
  return {{std::shared_ptr<const Matrix>(), &matrix}, Operation::plain};
}

Csr identityOf(const Space& space) {
  const auto rows = static_cast<int>(space.rows);
  Csr identity{diagonalPattern(space.queue(), rows), space.type, {}};
  withType(space.type, [&](auto zero) {
    const std::vector ones(rows, fromParts<decltype(zero)>(1, 0));
    identity.values = Bytes::copyOf(space.queue(), ones.data(), space.rows * sizeOf(space.type));
  });
  return identity;
}

std::shared_ptr<Matrix> shifted(const Space& space, const Pencil& pencil, double shift) {
  const Queue& queue = space.queue();
  const Matrix& a = *pencil.a->localMatrix();
  std::optional<Matrix> identity;
  const Matrix* mass = pencil.b ? pencil.b->localMatrix() : nullptr;
  const Matrix& b =
      mass != nullptr ? *mass : identity.emplace(queue, identityOf(space), MatrixOptions{});
  std::shared_ptr<Matrix> sum =
      Formula::sum(queue, {pencil.sign, 0}, operandOf(a), {-shift, 0}, operandOf(b))
          ->evaluate(queue, {});
  sum->setHint(&Hints::coordinates, a.hints().coordinates);
  sum->setHint(&Hints::nearNullSpace, a.hints().nearNullSpace);
  return sum;
}

}  // namespace

EigenPreconditioner::EigenPreconditioner(const Space& space, const Pencil& pencil,
                                         const PencilOutline& outline,
                                         const PreconditionerOptions& options)
    : pencil_(pencil), options_(options), isNearZero_(outline.a.startsNearZero()) {
  options_.preconditioner = &preconditionerNamed("amg");
  if (pencil.a->localMatrix() == nullptr) {
    isNearZero_ = false;
    reason_ = "A is known only by its products";
  } else if (isNearZero_) {
    if (outline.a.lowest < -std::sqrt(epsilonOfType(space.type)) * outline.a.highest)
      firstShift_ = overshoot * outline.a.lowest / outline.b.highest;
    shiftTo(space, firstShift_);
  } else {
    reason_ = "The wanted values lie far from 0, where only the inverse of B helps";
    if (pencil.b) build(space, pencil.b);
  }
}

void EigenPreconditioner::restart(const Space& space) {
  if (shift_ != firstShift_) shiftTo(space, firstShift_);
}

Operator* EigenPreconditioner::follow(const Space& space, const PairResult& lowest) {
  if (isNearZero_ && lowest.value < shift_ - lowest.noise) shiftTo(space, overshoot * lowest.value);
  return multigrid_.get();
}

void EigenPreconditioner::shiftTo(const Space& space, double shift) {
  multigrid_.reset();
  shift_ = NAN;  // Until it is built.
  reason_ = shift == 0 ? "The wanted values are those nearest 0"
                       : "The wanted values lie just beyond 0, so A is shifted to be definite";
  build(space, shift == 0 ? pencil_.a : makeOperator(shifted(space, pencil_, shift)));
  shift_ = shift;
}

void EigenPreconditioner::build(const Space& space, std::shared_ptr<Operator> matrix) {
  std::unique_ptr<Preconditioner> made = makePreconditioner(space, std::move(matrix), options_);
  try {
    made->refresh(space);
    multigrid_ = std::move(made);
  } catch (const Error& error) {
    if (error.status() != Status::invalidArgument) throw;
    reason_ = text("Multigrid cannot be built: ", error.what());
  }
}

std::string EigenPreconditioner::describe() const {
  return (multigrid_ ? multigrid_->describe() : fact("preconditioner", "none")) +
         (shift_ != 0 ? fact("eigen-shift", pencil_.sign * shift_) : "") + fact("reason", reason_);
}

}  // namespace spgpu::solvers
