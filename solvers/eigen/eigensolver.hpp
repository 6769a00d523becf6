// A pencil with its options, and what lasts from solve to solve: its outline and preconditioner.
#pragma once

#include "solvers/eigen/lobpcg.hpp"

namespace spgpu::solvers {

/// What stands for preconditioner=auto. It may change as the search learns where the values lie.
class AdaptivePreconditioner {
 public:
  virtual ~AdaptivePreconditioner() = default;

  /// So that every solve takes the same steps.
  virtual void restart(const Space& space) = 0;
  /// Null for none.
  virtual Operator* follow(const Space& space, const PairResult& lowest) = 0;
  [[nodiscard]] virtual std::string describe() const = 0;
};

using ChooseAdaptive = std::unique_ptr<AdaptivePreconditioner>(
    const Space& space, const Pencil& pencil, const PencilOutline& outline,
    const PreconditionerOptions& options);

class Eigensolver {
 public:
  /// `b` may be null.
  Eigensolver(const Space& space, std::shared_ptr<Operator> a, std::shared_ptr<Operator> b,
              const EigenOptions& options, ChooseAdaptive* choose);

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] int64_t rows() const { return pencil_.a->rows(); }
  /// Of the last solve. Without pairs if that threw.
  [[nodiscard]] const EigenResults& results() const { return results_; }
  [[nodiscard]] std::string describe() const;

  /// Either takes the place of the one in the options, and null brings that back.
  void setPreconditioner(std::shared_ptr<Operator> callback);
  void usePreconditioner(const std::shared_ptr<Preconditioner>& object);
  void setMonitor(Monitor monitor) { monitor_ = std::move(monitor); }

  /// Has finished on return. Not converging is no failure here: see the results.
  void solve(Context& context, const Columns& x, int starts);

 private:
  using Revisions = std::array<std::optional<int64_t>, 2>;

  [[nodiscard]] Preconditioner* inUse() const { return given_ ? object_.get() : named_.get(); }
  const PencilOutline& analyse(const Space& space);
  void preparePreconditioner(const Space& space, const PencilOutline& outline);

  int device_;
  Type type_;
  Pencil pencil_;
  EigenOptions options_;
  ChooseAdaptive* choose_;
  Monitor monitor_;
  std::shared_ptr<Operator> given_;         ///< In place of the options' preconditioner,
  std::shared_ptr<Preconditioner> object_;  ///< and the same, unless it is a callback.
  std::unique_ptr<Preconditioner> named_;   ///< Null for none and auto.

  Revisions revisions_;  ///< Of the values that the next two are from.
  std::optional<PencilOutline> outline_;
  std::unique_ptr<AdaptivePreconditioner> automatic_;
  std::string phases_;  ///< Of the outline, as facts.
  EigenResults results_;
};

}  // namespace spgpu::solvers
