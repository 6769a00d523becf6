// With damping λ the method gets A with λ·I below it, and b with zeros below it.
#include <cfloat>

#include "algebra/rows.cuh"
#include "engine/csr_source.hpp"
#include "runtime/spread.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/divided/algebra.hpp"
#include "solvers/krylov/goal.hpp"

namespace spgpu::solvers {
namespace {

struct LeastSquaresPolicy {
  static constexpr double roundingErrors = 2;  ///< In multiples of epsilon.
  /// The residual within A's range may miss the tolerance by so much, so that a well-conditioned
  /// system takes no more iterations for it.
  static constexpr double slack = 100;
  /// The method multiplies by A and Aᴴ without normalising, so A is scaled beyond 2 to this power.
  static constexpr int mostExponent = 16;
};

template <class T>
struct MeasureColumn {
  TypedCsr<T> transposed;
  double damping;
  double* norms;

  SPGPU_INLINE void operator()(const Row& column) const {
    double largest = damping;
    column.each(
        [&](int64_t entry) { largest = greater(largest, modulus(transposed.values[entry])); });
    const double unit = ldexp(1.0, ilogb(greater(column.greatest(largest), DBL_MIN)));
    double squares = 0;
    column.each([&](int64_t entry) {
      squares = addSquare(scaled(transposed.values[entry], 1 / unit), squares);
    });
    squares = addSquare(damping / unit, column.sum(squares));
    if (column.leads()) norms[column.index] = std::sqrt(squares) * unit;
  }
};

struct AddNorm {
  const double* norms;

  SPGPU_HOST_DEVICE void operator()(int64_t column, Spread& spread) const {
    spread.add(norms[column]);
  }
};

/// Of gain·A. A column without entries gets the weight 0.
template <class T>
struct WriteColumnScales {
  const double* found;
  double gain;
  T* norms;
  T* inverses;
  T* weights;

  SPGPU_HOST_DEVICE void operator()(int64_t column) const {
    const double norm = gain * found[column];
    norms[column] = fromParts<T>(norm, 0.0);
    inverses[column] = fromParts<T>(norm > 0 ? 1 / norm : 0, 0.0);
    weights[column] = fromParts<T>(norm > 0 ? 1 / (norm * norm) : 0, 0.0);
  }
};

template <class T>
struct CapWeight {
  const T* weights;
  double most;
  T* capped;

  SPGPU_HOST_DEVICE void operator()(int64_t row, int64_t& uncapped) const {
    if (realPart(weights[row]) <= most) atomicIncrease(&uncapped, 1);
    capped[row] = fromParts<T>(lesser<double>(realPart(weights[row]), most), 0.0);
  }
};

/// Weights that fade out, as in a local regression, would ask for digits that do not matter. So
/// rows count as no lighter than √ε of the heaviest, if enough are heavier to determine x.
std::shared_ptr<const RowWeights> withoutExtremes(const Space& space, int64_t cols,
                                                  std::shared_ptr<const RowWeights> rows) {
  if (!rows) return rows;
  const auto capped = std::make_shared<RowWeights>(RowWeights{{space, 1}, rows->least});
  const int64_t heavier = withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    return tally<int64_t>(
        space.queue(), space.rows,
        CapWeight<T>{static_cast<const T*>(rows->weights()), rows->least / std::sqrt(epsilonOf<T>),
                     static_cast<T*>(capped->columns.all().data)});
  });
  return joinOver(space.ranks, heavier - cols) >= 0 ? capped : rows;
}

/// gain·A, with gain·damping·I below it if there is damping.
class Augmented : public Operator {
 public:
  Augmented(Operator& matrix, double gain, double damping)
      : Operator(matrix.rows() + (damping > 0 ? matrix.cols() : 0), matrix.cols()),
        matrix_(matrix),
        gain_(gain),
        damping_(gain * damping) {}

  [[nodiscard]] Columns lowerPart(const Space& space, const Columns& column) const {
    return {static_cast<char*>(column.data) + matrix_.rows() * sizeOf(space.type), column.pitch};
  }

 private:
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    if (operation != Operation::plain)
      return matrix_.apply(space, x, y, {operation, gain_, damping_, lowerPart(space, x)});
    matrix_.apply(space, x, y, {operation, gain_});
    if (damping_ > 0) combine(space.withRows(cols()), damping_, x, 0, lowerPart(space, y));
  }

  Operator& matrix_;
  double gain_;
  double damping_;
};

/// Jacobi for the normal equations. The method applies it in passing.
class ColumnScales : public Operator {
 public:
  ColumnScales(int64_t count, const void* weights) : Operator(count, count), weights_(weights) {}

  [[nodiscard]] const void* diagonal() const override { return weights_; }

 private:
  void multiply(const Space& space, Operation /*operation*/, const Columns& x,
                const Columns& y) override {
    weigh(space, weights_, x, y);
  }

  const void* weights_;
};

class LeastSquaresGoal : public Goal {
 public:
  LeastSquaresGoal(const Space& space, std::shared_ptr<Operator> matrix,
                   LeastSquaresSettings settings)
      : Goal(std::move(matrix)),
        settings_(std::move(settings)),
        type_(space.type),
        columns_(space.withRows(matrix_->cols()), weights + 1) {
    settings_.weights = withoutExtremes(space, matrix_->cols(), settings_.weights);
    const bool isUneven = measureColumns(space) > RowScales::mostEvenSpread;
    augmented_ = std::make_unique<Augmented>(*matrix_, gain_, settings_.damping);
    // Of many solutions, scaling would pick another than the one of least norm.
    const bool mayBeUnique =
        joinOver(space.ranks, matrix_->rows() - matrix_->cols()) >= 0 || settings_.damping > 0;
    scales_ = settings_.scaling == ColumnScaling::ifUneven
                  ? isUneven && mayBeUnique
                  : settings_.scaling == ColumnScaling::always;
  }

  [[nodiscard]] Operator& methodMatrix() const override { return *augmented_; }
  [[nodiscard]] std::shared_ptr<Operator> adapt(
      std::shared_ptr<Operator> preconditioner) const override {
    if (preconditioner || !scales_) return preconditioner;
    return std::make_shared<ColumnScales>(matrix_->cols(), at(weights));
  }
  [[nodiscard]] const void* columnWeights() const override { return at(weights); }
  void tidy(const Space& space, const Columns& corrections) const override {
    if (gain_ != 1) combine(space, 0, {}, gain_, corrections);
  }
  [[nodiscard]] bool isLinear() const override { return settings_.damping == 0; }

  [[nodiscard]] Assessment assess(const Space& space, const Iterate& iterate) const override {
    Assessment found{iterate.residual, iterate.residual, iterate.residual};
    if (settings_.damping > 0) {
      combine(unknownsOf(space), -settings_.damping, iterate.x, 0,
              augmented_->lowerPart(space, iterate.r));
      found.error = found.norm = normOf(space.withRows(augmented_->rows()), iterate.r);
    }
    NormalTest& test = found.normalTest = testFor(space, iterate);
    if (!std::isfinite(test.floor)) return {NAN, NAN, NAN};
    if (!(found.norm > 0)) return found;
    const bool isUneven = settings_.weights && tightenForLightRows(space, iterate, found);
    found.normalResidual = cosineOf(space, iterate.r, found.norm);
    const double normal = found.normalResidual * found.norm;
    // A residual of mere rounding errors is small in every direction.
    found.isMinimal = found.error > iterate.target && (isUneven || found.norm > 8 * test.floor) &&
                      test.isOrthogonal(normal, found.norm) &&
                      (normal == 0 || isConfirmed(space, iterate, found));
    return found;
  }

 private:
  enum Vector { norms, inverses, weights };

  [[nodiscard]] void* at(Vector vector) const {
    return static_cast<char*>(columns_.all().data) + vector * columns_.all().pitch * sizeOf(type_);
  }
  [[nodiscard]] Space unknownsOf(const Space& space) const {
    return space.withRows(matrix_->cols());
  }

  /// ‖A·x‖, with the rows weighted unless that is null.
  [[nodiscard]] static double imageOf(const Space& space, const Iterate& iterate,
                                      const void* rowWeights) {
    const WorkColumns image(space, 1);
    combine(space, 1, iterate.b, 0, image.all());
    combine(space, -1, iterate.r, 1, image.all());
    return weightedNorm(space, rowWeights, image.all());
  }

  [[nodiscard]] NormalTest testFor(const Space& space, const Iterate& iterate) const {
    const double epsilon = epsilonOfType(type_);
    const double rounding = LeastSquaresPolicy::roundingErrors * epsilon;
    const double terms =
        iterate.rightSide + weightedNorm(unknownsOf(space), at(norms), iterate.x) / gain_;
    // A matrix that is further from a singular one has solutions that would be accepted.
    const double mostCosine = settings_.provesSingular ? epsilon / mostAcceptedError(type_) : 1;
    return {lesser(iterate.relativeTolerance, mostCosine), rounding,
            LeastSquaresPolicy::slack * iterate.relativeTolerance, imageOf(space, iterate, nullptr),
            rounding * terms};
  }

  /// A residual that lies in light rows is nearly orthogonal to columns that heavy rows dominate,
  /// whatever x. Returns whether this one does.
  bool tightenForLightRows(const Space& space, const Iterate& iterate, Assessment& found) const {
    const RowWeights& rows = *settings_.weights;
    const WorkColumns work(space, 1);
    weigh(space, rows.weights(), iterate.r, work.all());
    const double weighted = normOf(space, work.all());
    if (found.error <= iterate.target)
      found.error = greater(found.error, weightedError(space, rows, iterate, weighted));
    combine(space, 0, {}, 1 / weighted, work.all());
    const double scale = 1 / weightedNorm(space, rows.weights(), work.all());
    // The cosine that those rows alone can make, beside all of r and the heaviest row.
    const double reach = scale * weighted / iterate.residual * scale * rows.least;
    if (!(LeastSquaresPolicy::slack * reach < 1)) return false;
    NormalTest& test = found.normalTest;
    test.cosine *= LeastSquaresPolicy::slack * reach;
    test.leastCosine *= reach;
    test.image = scale * imageOf(space, iterate, rows.weights());
    test.lightScale = lesser(scale * rows.least, 0.5);
    return true;
  }

  /// ‖Aᴴr‖ / ‖r‖, where A's columns have the norm 1.
  [[nodiscard]] double cosineOf(const Space& space, const Columns& r, double norm) const {
    const Space residuals = space.withRows(augmented_->rows());
    const double scale = scaleNearOne(type_, norm);
    const WorkColumns scaled(residuals, 1);
    const WorkColumns normal(unknownsOf(space), 1);
    combine(residuals, scale, r, 0, scaled.all());
    augmented_->apply(space, scaled.all(), normal.all(), {Operation::adjoint});
    return weightedNorm(unknownsOf(space), at(inverses), normal.all()) / (scale * norm);
  }

  /// Only the method can estimate A's condition. And under the rounding errors of heavy rows only
  /// its recurrences see the light ones, so there a round must find next to nothing left to do.
  [[nodiscard]] bool isConfirmed(const Space& space, const Iterate& iterate,
                                 const Assessment& found) const {
    const NormalTest& test = found.normalTest;
    const bool isEven = test.lightScale == 1;
    const Round* round = iterate.round;
    if (round == nullptr)
      return isEven && found.normalResidual * found.norm <= test.share * test.image;
    if (!round->hasConverged || isEven) return round->hasConverged;
    // Beyond ε⁴, the recurrences themselves may end by underflow.
    if (round->test.leastCosine > 16 * test.leastCosine ||
        test.leastCosine < std::pow(epsilonOfType(type_), 4))
      return false;
    if (found.normalResidual <= test.cosine) return true;
    const Space unknowns = unknownsOf(space);
    const WorkColumns change(unknowns, 1);
    combine(unknowns, 1, iterate.x, 0, change.all());
    combine(unknowns, -1, round->before, 1, change.all());
    return normOf(unknowns, change.all()) <= mostAcceptedError(type_) * normOf(unknowns, iterate.x);
  }

  /// Returns the spread of their norms.
  [[nodiscard]] int measureColumns(const Space& space) {
    const Queue& queue = space.queue();
    const Buffer<double> found(queue, matrix_->cols());
    // The columns of an adjoint are the rows of its original.
    const Operator& stored = matrix_->original() != nullptr ? *matrix_->original() : *matrix_;
    const bool turns = &stored == matrix_.get();
    if (stored.border() == nullptr) {
      const CsrSource source(queue, *stored.localMatrix(),
                             turns ? Operation::transposed : Operation::plain);
      measureRows(queue, source.read(queue, workTypeOf(type_)), found.data());
    } else {
      Division rows(*space.ranks, static_cast<int>(stored.rows()));
      Division columns(*space.ranks, static_cast<int>(stored.cols()));
      Csr entries = readRows(queue, stored, columns);
      if (turns) entries = adjointOfDivided(queue, entries.ref(), rows, columns);
      measureRows(queue, entries.ref(), found.data());
    }
    const Spread spread = joinOver(
        space.ranks, tally<Spread>(queue, found.size(), AddNorm{found.data()}), Spread::join);
    if (std::abs(spread.greatestExponent()) > LeastSquaresPolicy::mostExponent)
      gain_ = scaleNearOne(type_, std::ldexp(1.0, spread.greatestExponent()));
    withType(type_, [&](auto zero) {
      using T = decltype(zero);
      const auto vector = [&](Vector which) { return static_cast<T*>(at(which)); };
      forEach(queue, found.size(),
              WriteColumnScales<T>{found.data(), gain_, vector(norms), vector(inverses),
                                   vector(weights)});
    });
    return spread.orders();
  }

  void measureRows(const Queue& queue, const CsrRef& transposed, double* found) const {
    withWorkType(type_, [&](auto zero) {
      using T = decltype(zero);
      forEachRow(queue, transposed.pattern,
                 MeasureColumn<T>{transposed.as<T>(), settings_.damping, found});
    });
  }

  LeastSquaresSettings settings_;
  Type type_;
  OwnColumns columns_;
  double gain_ = 1;  ///< A power of 2.
  std::unique_ptr<Augmented> augmented_;
  bool scales_ = false;
};

}  // namespace

std::unique_ptr<Goal> leastSquares(const Space& space, std::shared_ptr<Operator> matrix,
                                   LeastSquaresSettings settings) {
  return std::make_unique<LeastSquaresGoal>(space, std::move(matrix), std::move(settings));
}

}  // namespace spgpu::solvers
