// preconditioner=schur, for the saddle point of this rank's rows; saddle_point.hpp names the
// blocks. After Murphy, Golub and Wathen (2000), M is one of
//
//   | K   0 |      | K  B |
//   | 0  -S |      | 0  S |      where S = D - C·K⁻¹·B.
//
// A cycle of multigrid stands for K⁻¹. With Ŝ = D - C·diag(K)⁻¹·B, and in the manner of Cahouet and
// Chabard (1988),
//
//   S⁻¹ ≈ diag(Ŝ)⁻¹ + θ·Ŝ⁻¹,       θ the least eigenvalue of diag(K)⁻¹·K.
//
// Where K is a stiffness matrix, as for Stokes, θ is tiny and S is like a mass matrix. Where K is a
// mass matrix, as for Darcy, θ is near 1 and S is like Ŝ, a Laplacian, which gets its own cycle.
#include "solvers/core/columns.hpp"
#include "solvers/preconditioners/options.hpp"
#include "solvers/preconditioners/saddle_point.hpp"

namespace spgpu::solvers {
namespace {

class Blocks {
 public:
  Blocks(const Space& space, const Matrix& matrix, const PreconditionerOptions& options) {
    const Queue& queue = space.queue();
    SaddlePoint parts = inPhase("splitting", [&] { return splitSaddlePoint(queue, matrix); });
    takeFirst_ = makeOperator(queue, std::move(parts.takeFirst));
    takeSecond_ = makeOperator(queue, std::move(parts.takeSecond));
    if (options.schur.form == SchurForm::triangular)
      coupling_ = makeOperator(queue, std::move(parts.coupling));
    buildFirst(space, parts, options);
    buildComplement(space, parts, options.schur.amg);
    const Phase phase("spectrum");
    theta_ = estimateTheta(space.withRows(first_->rows()),
                           *makeOperator(queue, std::move(parts.firstDiagonal)));
  }

  void apply(const Space& space, Operation operation, const Columns& r, const Columns& z) const {
    const Space first = space.withRows(first_->rows());
    const Space second = space.withRows(complement_->rows());
    const WorkColumns r1(first, r.count);
    const WorkColumns z1(first, r.count);
    const WorkColumns r2(second, r.count);
    const WorkColumns z2(second, r.count);
    const auto solveFirst = [&] { firstCycle_->apply(first, r1.all(), z1.all(), {operation}); };
    const auto solveSecond = [&](double sign) {
      complementJacobi_->apply(second, r2.all(), z2.all(), {operation});
      complementCycle_->apply(second, r2.all(), z2.all(),
                              {operation, sign * theta_, sign, z2.all()});
    };
    takeFirst_->apply(space, r, r1.all());
    takeSecond_->apply(space, r, r2.all());
    if (!coupling_) {
      solveFirst();
      solveSecond(-1);
    } else if (operation == Operation::plain) {
      solveSecond(1);
      coupling_->apply(space, z2.all(), r1.all(), {operation, -1, 1, r1.all()});
      solveFirst();
    } else {
      solveFirst();
      coupling_->apply(space, z1.all(), r2.all(), {operation, -1, 1, r2.all()});
      solveSecond(1);
    }
    takeFirst_->apply(space, z1.all(), z, {Operation::transposed});
    takeSecond_->apply(space, z2.all(), z, {Operation::transposed, 1, 1, z});
  }

  [[nodiscard]] int64_t bytes() const {
    return bytesOf(*takeFirst_) + bytesOf(*takeSecond_) + (coupling_ ? bytesOf(*coupling_) : 0) +
           bytesOf(*first_) + bytesOf(*complement_) + firstCycle_->bytes() +
           complementJacobi_->bytes() + complementCycle_->bytes();
  }
  [[nodiscard]] int64_t cost() const { return firstCycle_->cost() + complementCycle_->cost(); }
  [[nodiscard]] std::string facts() const {
    return fact("constraint-rows", complement_->rows()) +
           fact("block-form", coupling_ ? "triangular" : "diagonal") +
           fact("least-eigenvalue", theta_) + firstCycle_->findings();
  }

 private:
  void buildFirst(const Space& space, SaddlePoint& parts, const PreconditionerOptions& options) {
    const Phase phase("first-block");
    const auto k = std::make_shared<Matrix>(space.queue(), std::move(parts.first), MatrixOptions{});
    k->setHint(&Hints::coordinates, parts.hints.coordinates);
    k->setHint(&Hints::nearNullSpace, parts.hints.nearNullSpace);
    first_ = makeOperator(k);
    firstCycle_ = build(space, "in the first block, ", makeMultigrid, first_, options);
  }

  void buildComplement(const Space& space, SaddlePoint& parts, const MultigridOptions& amg) {
    const Phase phase("complement");
    const char* place = "in the Schur complement, which has a row for each constraint, ";
    PreconditionerOptions options;
    options.amg = amg;
    complement_ = makeOperator(space.queue(), std::move(parts.complement));
    complementJacobi_ = build(space, place, makeJacobi, complement_, options);
    complementCycle_ = build(space, place, makeMultigrid, complement_, options);
  }

  static std::unique_ptr<Preconditioner> build(const Space& space, const char* place,
                                               MakePreconditioner* make,
                                               const std::shared_ptr<Operator>& block,
                                               const PreconditionerOptions& options) try {
    const Space rows = space.withRows(block->rows());
    std::unique_ptr<Preconditioner> made = make(rows, {block}, options);
    made->refresh(rows);
    return made;
  } catch (const Error& error) {
    fail(error.status(), place, error.what());
  }

  /// By inverse iteration, with the cycle for K⁻¹.
  [[nodiscard]] double estimateTheta(const Space& space, Operator& diagonal) const {
    constexpr int steps = 3;
    const WorkColumns v(space, 1);
    const WorkColumns weighted(space, 1);
    fillRandomly(space, v.all(), 0);
    double growth = normOf(space, v.all());
    for (int step = 0; step < steps && growth > 0; ++step) {
      diagonal.apply(space, v.all(), weighted.all(), {Operation::plain, 1 / growth});
      firstCycle_->apply(space, weighted.all(), v.all());
      growth = normOf(space, v.all());
    }
    return growth > 1 ? 1 / growth : 1;
  }

  std::shared_ptr<Operator> takeFirst_;
  std::shared_ptr<Operator> takeSecond_;
  std::shared_ptr<Operator> coupling_;  ///< Null in the diagonal form.
  std::shared_ptr<Operator> first_;
  std::shared_ptr<Operator> complement_;
  std::unique_ptr<Preconditioner> firstCycle_;
  std::unique_ptr<Preconditioner> complementJacobi_;
  std::unique_ptr<Preconditioner> complementCycle_;
  double theta_ = 0;
};

class Schur : public Preconditioner {
 public:
  Schur(const Origin& origin, const PreconditionerOptions& options)
      : Preconditioner(origin), options_(options) {}

  [[nodiscard]] int64_t bytes() const override { return blocks_ ? blocks_->bytes() : 0; }
  [[nodiscard]] int64_t cost() const override { return blocks_ ? blocks_->cost() : 0; }
  [[nodiscard]] std::string findings() const override { return blocks_ ? blocks_->facts() : ""; }

 private:
  Arrays build(const Space& space) override {
    retire(std::move(blocks_));
    collectively(space.ranks, [&] {
      if (space.rows > 0)
        blocks_ = std::make_unique<Blocks>(space.local(), *system().localMatrix(), options_);
    });
    return Arrays::moved;
  }

  void multiply(const Space& space, Operation operation, const Columns& r,
                const Columns& z) override {
    if (blocks_) blocks_->apply(space.local(), operation, r, z);
  }
  [[nodiscard]] bool needsPadding() const override { return false; }

  PreconditionerOptions options_;
  std::unique_ptr<Blocks> blocks_;  ///< Null until it is built, and without rows.
};

}  // namespace

std::unique_ptr<Preconditioner> makeSchur(const Space& /*space*/,
                                          const Preconditioner::Origin& origin,
                                          const PreconditionerOptions& options) {
  return std::make_unique<Schur>(origin, options);
}

}  // namespace spgpu::solvers
