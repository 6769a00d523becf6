// With damping λ the method gets A with λ·I below it, and b with zeros below it.
#include "algebra/rows.cuh"
#include "engine/csr_source.hpp"
#include "runtime/spread.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/divided/algebra.hpp"
#include "solvers/krylov/goal.hpp"

namespace spgpu::solvers {
namespace {

struct LeastSquaresPolicy {
  static constexpr int mostEvenSpread = 7;     ///< In binary orders of the columns' norms.
  static constexpr double roundingErrors = 2;  ///< In multiples of epsilon.
};

/// A column without entries gets the weight 0.
template <class T>
struct MeasureColumn {
  TypedCsr<DoubleOf<T>> transposed;
  double damping;
  T* norms;
  T* inverses;
  T* weights;

  SPGPU_INLINE void operator()(const Row& column) const {
    double squares = 0;
    column.each([&](int64_t entry) { squares = addSquare(transposed.values[entry], squares); });
    squares = addSquare(damping, column.sum(squares));
    if (!column.leads()) return;
    const double norm = std::sqrt(squares);
    norms[column.index] = fromParts<T>(norm, 0.0);
    inverses[column.index] = fromParts<T>(norm > 0 ? 1 / norm : 0, 0.0);
    weights[column.index] = fromParts<T>(norm > 0 ? 1 / squares : 0, 0.0);
  }
};

template <class T>
struct AddNorm {
  const T* norms;

  SPGPU_HOST_DEVICE void operator()(int64_t column, Spread& spread) const {
    spread.add(realPart(norms[column]));
  }
};

class Damped : public Operator {
 public:
  Damped(Operator& matrix, double damping)
      : Operator(matrix.rows() + matrix.cols(), matrix.cols()),
        matrix_(matrix),
        damping_(damping) {}

  [[nodiscard]] Columns lowerPart(const Space& space, const Columns& column) const {
    return {static_cast<char*>(column.data) + matrix_.rows() * sizeOf(space.type), column.pitch};
  }

 private:
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    if (operation != Operation::plain)
      return matrix_.apply(space, x, y, {operation, 1, damping_, lowerPart(space, x)});
    matrix_.apply(space, x, y);
    combine(space.withRows(cols()), damping_, x, 0, lowerPart(space, y));
  }

  Operator& matrix_;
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
  LeastSquaresGoal(const Space& space, std::shared_ptr<Operator> matrix, double damping,
                   ColumnScaling scaling)
      : Goal(std::move(matrix)),
        damping_(damping),
        type_(space.type),
        columns_(space.withRows(matrix_->cols()), weights + 1) {
    if (damping > 0) damped_ = std::make_unique<Damped>(*matrix_, damping);
    const bool isUneven = measureColumns(space) > LeastSquaresPolicy::mostEvenSpread;
    // Of many solutions, scaling would pick another than the one of least norm.
    const bool mayBeUnique =
        joinOver(space.ranks, matrix_->rows() - matrix_->cols()) >= 0 || damping > 0;
    scales_ = scaling == ColumnScaling::ifUneven ? isUneven && mayBeUnique
                                                 : scaling == ColumnScaling::always;
  }

  [[nodiscard]] Operator& methodMatrix() const override { return damped_ ? *damped_ : *matrix_; }
  [[nodiscard]] std::shared_ptr<Operator> adapt(
      std::shared_ptr<Operator> preconditioner) const override {
    if (preconditioner || !scales_) return preconditioner;
    return std::make_shared<ColumnScales>(matrix_->cols(), at(weights));
  }
  [[nodiscard]] const void* columnWeights() const override { return at(weights); }

  [[nodiscard]] Assessment assess(const Space& space, const Candidate& candidate) const override {
    const Space unknowns = space.withRows(matrix_->cols());
    double norm = candidate.residual;
    if (damped_) {
      combine(unknowns, -damping_, candidate.x, 0, damped_->lowerPart(space, candidate.r));
      norm = normOf(space.withRows(damped_->rows()), candidate.r);
    }
    const WorkColumns work(unknowns, 1);
    weigh(unknowns, at(norms), candidate.x, work.all());
    const double terms = candidate.rightSide + normOf(unknowns, work.all());
    if (!std::isfinite(terms)) return {NAN, NAN, NAN};
    const NormalTest test{candidate.relativeTolerance,
                          LeastSquaresPolicy::roundingErrors * epsilonOfType(type_) * terms};
    methodMatrix().apply(space, candidate.r, work.all(), {Operation::adjoint});
    weigh(unknowns, at(inverses), work.all(), work.all());
    const double normal = normOf(unknowns, work.all());
    // A residual of mere rounding errors is small in every direction.
    const bool isMinimal =
        norm > greater(candidate.target, 8 * test.floor) && test.accepts(normal, norm);
    return {candidate.residual, norm, norm, 1, 0, isMinimal, norm > 0 ? normal / norm : 0, test};
  }

 private:
  enum Vector { norms, inverses, weights };

  [[nodiscard]] void* at(Vector vector) const {
    return static_cast<char*>(columns_.all().data) + vector * columns_.all().pitch * sizeOf(type_);
  }

  /// Returns the spread of their norms.
  [[nodiscard]] int measureColumns(const Space& space) const {
    const Queue& queue = space.queue();
    if (matrix_->border() == nullptr) {
      const CsrSource source(queue, *matrix_->localMatrix(), Operation::transposed);
      return measureRows(queue, source.read(queue, workTypeOf(type_))).orders();
    }
    Division rows(*space.ranks, static_cast<int>(matrix_->rows()));
    Division columns(*space.ranks, static_cast<int>(matrix_->cols()));
    const Csr adjoint =
        adjointOfDivided(queue, readRows(queue, *matrix_, columns).ref(), rows, columns);
    return joinOver(space.ranks, measureRows(queue, adjoint.ref()), Spread::join).orders();
  }

  [[nodiscard]] Spread measureRows(const Queue& queue, const CsrRef& transposed) const {
    return withType(type_, [&](auto zero) {
      using T = decltype(zero);
      const auto vector = [&](Vector which) { return static_cast<T*>(at(which)); };
      forEachRow(queue, transposed.pattern,
                 MeasureColumn<T>{transposed.as<DoubleOf<T>>(), damping_, vector(norms),
                                  vector(inverses), vector(weights)});
      return tally<Spread>(queue, matrix_->cols(), AddNorm<T>{vector(norms)});
    });
  }

  double damping_;
  Type type_;
  OwnColumns columns_;
  std::unique_ptr<Damped> damped_;  ///< Null without damping.
  bool scales_ = false;
};

}  // namespace

std::unique_ptr<Goal> leastSquares(const Space& space, std::shared_ptr<Operator> matrix,
                                   double damping, ColumnScaling scaling) {
  return std::make_unique<LeastSquaresGoal>(space, std::move(matrix), damping, scaling);
}

}  // namespace spgpu::solvers
