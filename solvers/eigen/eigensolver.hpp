// A pencil with its options, and what lasts from solve to solve: its outline and preconditioner.
#pragma once

#include "solvers/automatic/eigen.hpp"

namespace spgpu::solvers {

class Eigensolver {
 public:
  /// `b` may be null.
  Eigensolver(const Space& space, std::shared_ptr<Operator> a, std::shared_ptr<Operator> b,
              const EigenOptions& options);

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
  Monitor monitor_;
  std::shared_ptr<Operator> given_;         ///< In place of the options' preconditioner,
  std::shared_ptr<Preconditioner> object_;  ///< and the same, unless it is a callback.
  std::unique_ptr<Preconditioner> named_;   ///< Null for none and auto.

  Revisions revisions_;  ///< Of the values that the next two are from.
  std::optional<PencilOutline> outline_;
  std::optional<EigenPreconditioner> automatic_;
  EigenResults results_;
};

}  // namespace spgpu::solvers
