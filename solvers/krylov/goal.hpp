// What it means to have solved a system, and the form in which a method gets it. The plain goal is
// a small residual. Others look past a null space, weigh the rows, or ask for least squares.
#pragma once

#include "solvers/core/null_space.hpp"
#include "solvers/krylov/progress.hpp"

namespace spgpu::solvers {

/// One column of a solve.
struct Candidate {
  Columns b;
  Columns x;
  Columns r;         ///< b - A·x, in the method's own vector.
  double rightSide;  ///< ‖b‖
  double residual;   ///< ‖r‖
  double target;
  double relativeTolerance;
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

  /// Queues the removing of what does not belong in a correction.
  virtual void tidy(const Space& /*space*/, const Columns& /*corrections*/) const {}
  /// Leaves r as the method is to get it. Collective.
  [[nodiscard]] virtual Assessment assess(const Space& /*space*/,
                                          const Candidate& candidate) const {
    return {candidate.residual, candidate.residual, candidate.residual};
  }

 protected:
  std::shared_ptr<Operator> matrix_;
};

/// The residual counts without its part in the null space.
std::unique_ptr<Goal> withNullSpace(std::shared_ptr<Operator> matrix,
                                    std::shared_ptr<const NullSpace> nullSpace);

/// The residual must also be small once the rows have equal scale. A method that does not need
/// symmetry gets them so.
std::unique_ptr<Goal> withRowWeights(const Space& space, std::unique_ptr<Goal> inner,
                                     bool keepsSymmetry);

/// Whether b - A·x is no more than the rounding errors of computing it. For a matrix with entries.
bool isAtRoundingLevel(const Space& space, Operator& matrix, const Columns& b, const Columns& x);

enum class ColumnScaling { never, ifUneven, always };

/// The least ‖b - A·x‖² + damping²·‖x‖². Without a preconditioner it may scale the columns.
std::unique_ptr<Goal> leastSquares(const Space& space, std::shared_ptr<Operator> matrix,
                                   double damping, ColumnScaling scaling);

}  // namespace spgpu::solvers
