#include "solvers/automatic/eigen.hpp"

#include "engine/formula.hpp"
#include "solvers/automatic/preconditioner.hpp"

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

class ShiftedInverse : public AdaptivePreconditioner {
 public:
  ShiftedInverse(const Space& space, const Pencil& pencil, const PencilOutline& outline,
                 const PreconditionerOptions& options)
      : pencil_(pencil), options_(options), isNearZero_(outline.a.startsNearZero()) {
    options_.direct.kind = direct::Kind::cholesky;  // LOBPCG needs a definite preconditioner.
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

  void restart(const Space& space) override {
    if (shift_ != firstShift_) shiftTo(space, firstShift_);
  }

  Operator* follow(const Space& space, const PairResult& lowest) override {
    if (isNearZero_ && lowest.value < shift_ - lowest.noise)
      shiftTo(space, overshoot * lowest.value);
    return inverse_.get();
  }

  [[nodiscard]] std::string describe() const override {
    return (inverse_ ? inverse_->describe() : fact("preconditioner", "none")) +
           (shift_ != 0 ? fact("eigen-shift", pencil_.sign * shift_) : "") +
           fact("reason", reason_);
  }

 private:
  void shiftTo(const Space& space, double shift) {
    inverse_.reset();
    shift_ = NAN;  // Until it is built.
    reason_ = shift == 0 ? "The wanted values are those nearest 0"
                         : "The wanted values lie just beyond 0, so A is shifted to be definite";
    build(space, shift == 0 ? pencil_.a : makeOperator(shifted(space, pencil_, shift)));
    shift_ = shift;
  }

  void build(const Space& space, const std::shared_ptr<Operator>& matrix) {
    try {
      inverse_ = buildPreconditioner(space, matrix, options_, eigenvalues);
    } catch (const Error& error) {
      if (error.status() != Status::invalidArgument) throw;
      reason_ = text("No preconditioner can be built: ", error.what());
    }
  }

  Pencil pencil_;
  PreconditionerOptions options_;
  bool isNearZero_;
  double firstShift_ = 0;
  double shift_ = 0;
  std::unique_ptr<Preconditioner> inverse_;
  std::string reason_;
};

}  // namespace

std::unique_ptr<AdaptivePreconditioner> choosePreconditionerForEigenvalues(
    const Space& space, const Pencil& pencil, const PencilOutline& outline,
    const PreconditionerOptions& options) {
  return std::make_unique<ShiftedInverse>(space, pencil, outline, options);
}

}  // namespace spgpu::solvers
