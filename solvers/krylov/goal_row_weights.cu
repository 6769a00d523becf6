// A row of 1e10 in a system of ones, as a penalty for a boundary condition makes it, puts 1e10 into
// b too. Solving that one row then gives a relative residual of 1e-10.
#include "runtime/parallel.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/krylov/goal.hpp"

namespace spgpu::solvers {
namespace {

/// The weighted residual may miss the tolerance by so much, so that a system which does not fool
/// the plain test seldom takes a second round.
constexpr double slack = 10;

/// The rounding errors of large rows would drown all that is left to do in the others.
template <class T>
struct DropRoundingError {
  const T* b;
  T* r;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    if (modulus(r[row]) <= 4 * epsilonOf<T> * modulus(b[row])) r[row] = {};
  }
};

/// y = W·A·x
class WeighedAfter : public Operator {
 public:
  WeighedAfter(Operator& inner, const void* weights)
      : Operator(inner.rows(), inner.cols()), inner_(inner), weights_(weights) {}

 private:
  void multiply(const Space& space, Operation /*operation*/, const Columns& x,
                const Columns& y) override {
    inner_.apply(space, x, y);
    weigh(space, weights_, y, y);
  }

  Operator& inner_;
  const void* weights_;
};

/// y = M⁻¹·W·x
class WeighedBefore : public Operator {
 public:
  WeighedBefore(std::shared_ptr<Operator> inner, const void* weights)
      : Operator(inner->rows(), inner->cols()), inner_(std::move(inner)), weights_(weights) {}

 private:
  void multiply(const Space& space, Operation /*operation*/, const Columns& x,
                const Columns& y) override {
    const WorkColumns weighed(space, x.count);
    weigh(space, weights_, x, weighed.all());
    inner_->apply(space, weighed.all(), y);
  }

  std::shared_ptr<Operator> inner_;
  const void* weights_;
};

class WeightedGoal : public Goal {
 public:
  WeightedGoal(const Space& space, std::unique_ptr<Goal> inner,
               std::shared_ptr<const RowWeights> weights, bool scalesRows)
      : Goal(*inner),
        inner_(std::move(inner)),
        weights_(std::move(weights)),
        inverses_(weights_->inverses(space)) {
    if (scalesRows)
      scaled_ = std::make_unique<WeighedAfter>(inner_->methodMatrix(), weights_->weights());
  }

  [[nodiscard]] Operator& methodMatrix() const override {
    return scaled_ ? *scaled_ : inner_->methodMatrix();
  }
  [[nodiscard]] std::shared_ptr<Operator> adapt(
      std::shared_ptr<Operator> preconditioner) const override {
    std::shared_ptr<Operator> adapted = inner_->adapt(std::move(preconditioner));
    if (!adapted || !scaled_) return adapted;
    return std::make_shared<WeighedBefore>(std::move(adapted), inverses_);
  }
  void tidy(const Space& space, const Columns& corrections) const override {
    inner_->tidy(space, corrections);
  }

  [[nodiscard]] Assessment assess(const Space& space, const Iterate& iterate) const override {
    Assessment found = inner_->assess(space, iterate);
    if (!(found.norm > 0)) return found;
    const double weighted = weightedNorm(space, weights_->weights(), iterate.r);
    found.error = greater(found.error, weightedError(space, *weights_, iterate, weighted));
    found.isMinimal = found.isMinimal && found.error <= iterate.target;
    if (scaled_) {
      weigh(space, weights_->weights(), iterate.r, iterate.r);
      found.unit = found.norm / weighted;
      found.norm = weighted;
    } else if (found.norm == found.residual) {  // Else r must stay out of a null space.
      withType(space.type, [&](auto zero) {
        using T = decltype(zero);
        forEach(space.queue(), space.rows,
                DropRoundingError<T>{static_cast<const T*>(iterate.b.data),
                                     static_cast<T*>(iterate.r.data)});
      });
      found.norm = normOf(space, iterate.r);
    }
    return found;
  }

 private:
  std::unique_ptr<Goal> inner_;
  std::shared_ptr<const RowWeights> weights_;
  const void* inverses_;
  std::unique_ptr<Operator> scaled_;  ///< Null if the method gets the rows as they are.
};

}  // namespace

std::unique_ptr<Goal> withRowWeights(const Space& space, std::unique_ptr<Goal> inner,
                                     std::shared_ptr<const RowWeights> weights, bool scalesRows) {
  return std::make_unique<WeightedGoal>(space, std::move(inner), std::move(weights), scalesRows);
}

double weightedError(const Space& space, const RowWeights& weights, const Iterate& iterate,
                     double weightedResidual) {
  const double relative = weightedResidual / weightedNorm(space, weights.weights(), iterate.b);
  return relative * iterate.rightSide / slack;
}

}  // namespace spgpu::solvers
