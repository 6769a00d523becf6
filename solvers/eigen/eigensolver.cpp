#include "solvers/eigen/eigensolver.hpp"

#include "runtime/phases.hpp"

namespace spgpu::solvers {

Eigensolver::Eigensolver(const Space& space, std::shared_ptr<Operator> a,
                         std::shared_ptr<Operator> b, const EigenOptions& options,
                         ChooseAdaptive* choose)
    : device_(space.queue().device),
      type_(space.type),
      pencil_{std::move(a), std::move(b), options.wantsLargest ? -1.0 : 1.0},
      options_(options),
      choose_(choose) {
  if (!options.preconditioner.isNone() && !options.preconditioner.isAutomatic())
    named_ = makePreconditioner(space, pencil_.a, options.preconditioner);
}

std::string Eigensolver::describe() const {
  const std::string preconditioner =
      inUse() != nullptr ? inUse()->describe()
      : given_           ? fact("preconditioner", "callback")
      : automatic_       ? automatic_->describe()
                         : fact("preconditioner", options_.preconditioner.kind->name);
  return describeEigenOptions(options_) + phases_ + preconditioner +
         (results_.pairs.empty() ? ""
                                 : fact("guard-vectors", results_.width - results_.pairs.size()));
}

void Eigensolver::setPreconditioner(std::shared_ptr<Operator> callback) {
  given_ = std::move(callback);
  object_.reset();
}

void Eigensolver::usePreconditioner(const std::shared_ptr<Preconditioner>& object) {
  given_ = object_ = object;
}

const PencilOutline& Eigensolver::analyse(const Space& space) {
  const auto revisionOf = [&](const std::shared_ptr<Operator>& matrix) -> std::optional<int64_t> {
    if (!matrix) return 0;
    if (matrix->localMatrix() == nullptr) return {};
    return matrix->localMatrix()->revision(space.queue());
  };
  const Revisions now{revisionOf(pencil_.a), revisionOf(pencil_.b)};
  if (outline_ && now == revisions_ && now[0] && now[1]) return *outline_;
  outline_.reset();
  if (options_.preconditioner.refresh == Refresh::automatic) automatic_.reset();
  revisions_ = now;
  Timeline timeline(space.queue());
  const Phase phase("analysis");
  const PencilOutline& outline = outline_.emplace(outlinePencil(space, pencil_));
  phases_ = timeline.finish().facts;
  return outline;
}

void Eigensolver::preparePreconditioner(const Space& space, const PencilOutline& outline) {
  if (inUse() != nullptr) return inUse()->refreshIfStale(space);
  if (given_ || options_.preconditioner.isNone()) return;
  if (automatic_) return automatic_->restart(space);
  automatic_ = choose_(space, pencil_, outline, options_.preconditioner);
}

void Eigensolver::solve(Context& context, const Columns& x, int starts) {
  results_ = {};
  if (x.count == 0) return;
  const Space space{context, type_, rows(), nullptr};
  const PencilOutline& outline = analyse(space);
  preparePreconditioner(space, outline);
  const auto preconditionerFor = [&](const PairResult& lowest) -> Operator* {
    if (given_) return given_.get();
    return automatic_ ? automatic_->follow(space, lowest) : named_.get();
  };
  results_ = runLobpcg(space, {pencil_, outline, options_, preconditionerFor, monitor_, x, starts});
}

}  // namespace spgpu::solvers
