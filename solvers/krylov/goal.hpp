// What it means to have solved a system, and the form in which a method gets it. The plain goal is
// a small residual. Others look past a null space, weigh the rows, or ask for least squares.
#pragma once

#include "solvers/core/null_space.hpp"
#include "solvers/core/row_scales.hpp"
#include "solvers/krylov/progress.hpp"

namespace spgpu::solvers {

/// What led to an iterate.
struct Round {
  bool hasConverged;  ///< By the method's estimates,
  NormalTest test;    ///< and for least squares by this.
  Columns before;
};

/// One column of a solve.
struct Iterate {
  Columns b;
  Columns x;
  Columns r;         ///< b - A·x, in the method's own vector.
  double rightSide;  ///< ‖b‖
  double residual;   ///< ‖r‖
  double target;
  double relativeTolerance;
  const Round* round = nullptr;  ///< Null for a guess.
};

struct Assessment {
  double residual = 0;     ///< ‖b - A·x‖
  double error = 0;        ///< What must come down to the target.
  double norm = 0;         ///< Of r as the method gets it,
  double unit = 1;         ///< and what turns that into an estimate of the residual.
  double unreachable = 0;  ///< The norm of b's part in the null space.
  /// Whether x minimises the residual, which ends the solve whatever the error.
  bool isMinimal = false;
  double normalResidual = 0;  ///< The left side of the normal test, over ‖r‖.
  NormalTest normalTest{};
};

class Goal {
 public:
  explicit Goal(std::shared_ptr<Operator> matrix) : matrix_(std::move(matrix)) {}
  virtual ~Goal() = default;

  [[nodiscard]] Operator& matrix() const { return *matrix_; }

  /// These two are what the method iterates with. Null stands for no preconditioner.
  [[nodiscard]] virtual Operator& methodMatrix() const { return *matrix_; }
  [[nodiscard]] virtual std::shared_ptr<Operator> adapt(
      std::shared_ptr<Operator> preconditioner) const {
    return preconditioner;
  }
  [[nodiscard]] virtual const void* columnWeights() const { return nullptr; }

  /// Queues the turning of what the method has found into corrections of x.
  virtual void tidy(const Space& /*space*/, const Columns& /*corrections*/) const {}
  /// Whether the error of x is the solution for its residual.
  [[nodiscard]] virtual bool isLinear() const { return true; }
  /// Leaves r as the method is to get it. Collective.
  [[nodiscard]] virtual Assessment assess(const Space& /*space*/, const Iterate& iterate) const {
    return {iterate.residual, iterate.residual, iterate.residual};
  }

 protected:
  std::shared_ptr<Operator> matrix_;
};

/// The residual counts without its part in the null space.
std::unique_ptr<Goal> withNullSpace(std::shared_ptr<Operator> matrix,
                                    std::shared_ptr<const NullSpace> nullSpace);

/// The residual must also be small once the rows have equal scale. The method may get them so too,
/// unless it needs symmetry.
std::unique_ptr<Goal> withRowWeights(const Space& space, std::unique_ptr<Goal> inner,
                                     std::shared_ptr<const RowWeights> weights, bool scalesRows);

/// What the residual of rows with equal scales adds to an assessment's error.
double weightedError(const Space& space, const RowWeights& weights, const Iterate& iterate,
                     double weightedResidual);

enum class ColumnScaling { never, ifUneven, always };

struct LeastSquaresSettings {
  double damping;
  ColumnScaling scaling;                      ///< Where there is no preconditioner.
  std::shared_ptr<const RowWeights> weights;  ///< Null for even rows.
  /// Whether a minimal residual would be taken as proof that a square A is singular.
  bool provesSingular;
};

/// The least ‖b - A·x‖² + damping²·‖x‖².
std::unique_ptr<Goal> leastSquares(const Space& space, std::shared_ptr<Operator> matrix,
                                   LeastSquaresSettings settings);

}  // namespace spgpu::solvers
