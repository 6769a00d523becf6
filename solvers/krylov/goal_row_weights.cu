// A row of 1e10 in a system of ones, as a penalty for a boundary condition makes it, puts 1e10 into
// b too. Solving that one row then gives a relative residual of 1e-10.
#include "runtime/parallel.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/core/traits.hpp"
#include "solvers/krylov/goal.hpp"

namespace spgpu::solvers {
namespace {

struct WeightPolicy {
  /// The weighted residual may miss the tolerance by so much, so that a system which does not fool
  /// the plain test seldom takes a second round.
  static constexpr double slack = 10;
  static constexpr double roundingErrors = 8;  ///< In multiples of epsilon.
};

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

OwnColumns weightsOf(const Space& space, const Operator& matrix) {
  OwnColumns weights;
  collectively(space.ranks, [&] { weights = findRowWeights(space, *matrix.localMatrix()); });
  return weights;
}

double weightedNorm(const Space& space, const OwnColumns& weights, const Columns& column) {
  const WorkColumns weighed(space, 1);
  weigh(space, weights.all().data, column, weighed.all());
  return normOf(space, weighed.all());
}

/// Of a weighted residual.
double roundingLevel(const Space& space, const Columns& x) {
  return WeightPolicy::roundingErrors * epsilonOfType(space.type) * normOf(space, x);
}

class WeightedGoal : public Goal {
 public:
  WeightedGoal(const Space& space, std::unique_ptr<Goal> inner, bool keepsSymmetry)
      : Goal(*inner),
        inner_(std::move(inner)),
        weights_(weightsOf(space, *matrix_)),
        inverses_(space.columnOf(weights_.all(), 1).data) {
    if (!keepsSymmetry)
      scaled_ = std::make_unique<WeighedAfter>(inner_->methodMatrix(), weights_.all().data);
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

  [[nodiscard]] Assessment assess(const Space& space, const Candidate& candidate) const override {
    Assessment found = inner_->assess(space, candidate);
    if (!(found.norm > 0)) return found;
    const double weighted = weightedNorm(space, weights_, candidate.r);
    const double relative = greater(weighted - roundingLevel(space, candidate.x), 0.0) /
                            weightedNorm(space, weights_, candidate.b);
    found.error = greater(found.error, relative * candidate.rightSide / WeightPolicy::slack);
    found.isMinimal = found.isMinimal && found.error <= candidate.target;
    if (scaled_) {
      weigh(space, weights_.all().data, candidate.r, candidate.r);
      found.unit = found.norm / weighted;
      found.norm = weighted;
    } else if (found.norm == found.residual) {  // Else r must stay out of a null space.
      withType(space.type, [&](auto zero) {
        using T = decltype(zero);
        forEach(space.queue(), space.rows,
                DropRoundingError<T>{static_cast<const T*>(candidate.b.data),
                                     static_cast<T*>(candidate.r.data)});
      });
      found.norm = normOf(space, candidate.r);
    }
    return found;
  }

 private:
  std::unique_ptr<Goal> inner_;
  OwnColumns weights_;
  const void* inverses_;
  std::unique_ptr<Operator> scaled_;  ///< Null if the method gets the rows as they are.
};

}  // namespace

std::unique_ptr<Goal> withRowWeights(const Space& space, std::unique_ptr<Goal> inner,
                                     bool keepsSymmetry) {
  return std::make_unique<WeightedGoal>(space, std::move(inner), keepsSymmetry);
}

bool isAtRoundingLevel(const Space& space, Operator& matrix, const Columns& b, const Columns& x) {
  const WorkColumns r(space, 1);
  matrix.apply(space, x, r.all());
  subtractFrom(space, b, x, r.all());
  return weightedNorm(space, weightsOf(space, matrix), r.all()) <= roundingLevel(space, x);
}

}  // namespace spgpu::solvers
