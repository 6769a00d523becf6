#include "solvers/core/preconditioner.hpp"

#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

bool isPadded(const Space& space, const Columns& columns) {
  constexpr int64_t widestAccess = 16;
  const int64_t strides =
      (space.rows | (columns.count > 1 ? columns.pitch : 0)) * sizeOf(space.type);
  return space.queue().onHost() ||
         (reinterpret_cast<intptr_t>(columns.data) | strides) % widestAccess == 0;
}

}  // namespace

std::optional<int64_t> Preconditioner::revisionOfSystem(const Space& space) const {
  const Matrix* matrix = system().localMatrix();
  return matrix != nullptr ? matrix->revision(space.queue()) : std::nullopt;
}

void Preconditioner::refresh(const Space& space) {
  const std::lock_guard lock(mutex_);
  rebuild(space, revisionOfSystem(space));
}

void Preconditioner::refreshIfStale(const Space& space) {
  const std::lock_guard lock(mutex_);
  if (isBuilt_ && origin_.refresh == Refresh::manual) return;
  const std::optional<int64_t> revision = revisionOfSystem(space);
  if (!onAnyRank(space.ranks, !isBuilt_ || !revision || revision != revision_)) return;
  if (space.queue().isCapturing()) {
    fail(Status::notPrepared, "the stream is being captured, and a graph cannot refresh M; ",
         revision || !isBuilt_
             ? "call spgpuPreconditionerRefresh before the capture begins"
             : "since a graph sets its matrix's values, create it with refresh=manual");
  }
  rebuild(space, revision);
}

void Preconditioner::renew(const Space& space) {
  const std::lock_guard lock(mutex_);
  forgetStructure();
  rebuild(space, revisionOfSystem(space));
}

Age Preconditioner::age(const Space& space) const {
  const std::lock_guard lock(mutex_);
  const Matrix* matrix = system().localMatrix();
  if (!isBuilt_ || !followsValues() || matrix == nullptr) return Age::fresh;
  if (!onAnyRank(space.ranks, revisionOfSystem(space) != revision_))
    return hasOldStructure() ? Age::updated : Age::fresh;
  return onAnyRank(space.ranks, !(matrix->hints() == hints_)) ? Age::fresh : Age::outdated;
}

void Preconditioner::keep() {
  const std::lock_guard lock(mutex_);
  isKept_ = true;
}

void Preconditioner::refreshInGraph(const Space& space) {
  const std::lock_guard lock(mutex_);
  if (!isBuilt_ || !queueBuild(space)) {
    fail(Status::notPrepared,
         "the stream is being captured, and a graph can refresh only a "
         "preconditioner=direct whose last build succeeded");
  }
}

void Preconditioner::rebuild(const Space& space, std::optional<int64_t> revision) {
  retired_.remove_if([](const Retired& old) { return !old.holders.any(); });
  isBuilt_ = isKept_ = false;
  ++placement_;  // A build that fails may have moved anything.
  collectively(space.ranks, [&] {
    Timeline timeline(space.queue());
    if (build(space) == Arrays::kept) --placement_;
    times_ = timeline.finish();
  });
  isBuilt_ = true;
  revision_ = revision;
  if (const Matrix* matrix = system().localMatrix()) hints_ = matrix->hints();
  ++builds_;
}

int64_t Preconditioner::placement() const {
  const std::lock_guard lock(mutex_);
  return placement_;
}

void Preconditioner::keepForCapture(const Queue& queue) {
  const std::lock_guard lock(mutex_);
  holders_.addCapture(queue);
}

void Preconditioner::applyToAny(const Space& space, Operation operation, const Columns& r,
                                const Columns& z) {
  constexpr int mostAtOnce = 16;  // It bounds the work columns.
  const bool copiesR = r.data == z.data || (needsPadding() && !isPadded(space, r));
  const bool copiesZ = needsPadding() && !isPadded(space, z);
  for (int64_t first = 0; first < r.count; first += mostAtOnce) {
    const auto count = static_cast<int>(lesser<int64_t>(mostAtOnce, r.count - first));
    const WorkColumns ownR(space, copiesR ? count : 0);
    const WorkColumns ownZ(space, copiesZ ? count : 0);
    const Columns input = space.columnOf(r, first, count);
    const Columns output = space.columnOf(z, first, count);
    if (copiesR) combine(space, 1, input, 0, ownR.all());
    apply(space, copiesR ? ownR.all() : input, copiesZ ? ownZ.all() : output, {operation});
    if (copiesZ) combine(space, 1, ownZ.all(), 0, output);
  }
}

std::string Preconditioner::describe() const {
  const std::lock_guard lock(mutex_);
  return origin_.settings + fact("builds", builds_) + fact("bytes", bytes()) +
         fact("setup-microseconds", std::llround(times_.microseconds)) + times_.facts +
         (isKept_ ? fact("outdated", "yes") : "") + (isBuilt_ ? findings() : "");
}

}  // namespace spgpu::solvers
