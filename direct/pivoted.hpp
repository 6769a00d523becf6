// R·A·C = L·S·Vᴴ with pivoting, which is LDLᴴ, LDLᵀ or LU by the form.
#pragma once

#include "direct/factor.hpp"
#include "direct/pivot_plan.hpp"
#include "direct/trial.hpp"

namespace spgpu::direct {

/// What becomes of a pivot that is no more than rounding errors.
enum class TinyPivots {
  leftOut,    ///< With its row and column. The others then fare as if it had been delayed.
  kept,       ///< Unless it is zero.
  perturbed,  ///< So that refinement can make up for it.
  raised,     ///< To the size of the entries, which gives a singular matrix regular factors.
};

class PivotedFactor final : public Factor {
 public:
  /// Makes room for the factor. The matrix has been read for the plan, and the analysis is of its
  /// order.
  PivotedFactor(const Queue& queue, std::unique_ptr<ScaledMatrix> matrix, PivotPlan plan,
                std::shared_ptr<Analysis> analysis);

  /// It perturbs tiny pivots. If the matrix has lost its form, solves give NaN.
  void factor(Context& context) override;
  void solve(Context& context, Operation operation, const SolveColumns& columns) const override;

  /// Says whether the present values still have the plan's form. Throws if they are not finite.
  bool readValues(const Queue& queue);
  /// Factors the values that were read, and tries the factor.
  Trial attempt(Context& context, TinyPivots tiny);
  /// Those that were left out though they have a target, or that add more than that to an entry of
  /// the scaled matrix; in the order of their elimination.
  [[nodiscard]] std::vector<FailedPivot> failures(const Queue& queue, double mostGrowth) const;
  [[nodiscard]] int replacedPivots() const;
  /// Notes what the last attempt has shown.
  void accept(const Trial& trial, bool isSingular);

  [[nodiscard]] Kind kind() const override { return sides_ > 1 ? Kind::lu : Kind::ldl; }
  [[nodiscard]] PivotSummary summary() const override;
  [[nodiscard]] int64_t bytes() const override;
  void keepOnlySolves(Context& context) override;

  [[nodiscard]] const PivotPlan& plan() const { return plan_; }
  [[nodiscard]] const ScaledMatrix& matrix() const { return *matrix_; }
  /// This is of no use afterwards.
  std::unique_ptr<ScaledMatrix> releaseMatrix() { return std::move(matrix_); }

 private:
  void queueFactorisation(Context& context, TinyPivots tiny);
  void solveScaled(Context& context, Operation operation, const SolveColumns& columns,
                   bool appliesScales) const;

  std::unique_ptr<ScaledMatrix> matrix_;
  PivotPlan plan_;
  /// The matrix's column for each of the factor's, and the reverse.
  Buffer<int> unknowns_;
  Buffer<int> columnOfUnknown_;
  Bytes phases_;
  Buffer<Interchange> interchanges_;
  bool isSingular_ = false;
  bool hasInertiaOfMatrix_ = false;
  bool isUnchecked_ = false;  ///< Once a graph may have factored it.
};

}  // namespace spgpu::direct
