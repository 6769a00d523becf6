#include <cfloat>

#include "direct/cholesky.hpp"
#include "direct/inverse_iteration.hpp"
#include "kernels/frontal/frontal.hpp"
#include "runtime/phases.hpp"

namespace spgpu::direct {
namespace {

/// With the diagonal scaled to 1, a smaller eigenvalue may be nothing but rounding errors.
constexpr double leastEigenvalue = 4 * DBL_EPSILON;

/// Its temporaries come from the pool. The factor does not, since a pool is slow to grow.
Analysis analyse(Context& context, const Matrix& matrix, const CsrSource& source, Order order) {
  const Pool::Scope scope(context.pool(), context.queue());
  return {context.queue(), source.pattern(), order, sizeOf(workTypeOf(matrix.type()))};
}

/// The first column whose pivot has failed, or their number. Those that it has spoilt come later.
int64_t firstFailure(const Queue& queue, int64_t count, const double* pivots) {
  return findFirst(queue, count,
                   [=] SPGPU_HOST_DEVICE(int64_t column) { return !(pivots[column] > 0); });
}

}  // namespace

Cholesky::Cholesky(Context& context, const Matrix& matrix, Order order)
    : matrix_(matrix),
      source_(
          inPhase("reading", [&] { return std::make_unique<CsrSource>(context.queue(), matrix); })),
      analysis_(analyse(context, matrix, *source_, order)) {
  const Phase phase("allocation");
  const Queue& queue = context.queue();
  const Analysis::Sizes& sizes = analysis_.sizes();
  const int elementBytes = sizeOf(workTypeOf(matrix.type()));
  requireRoomForFactor(queue.device, sizes.entries,
                       static_cast<double>(sizes.factor + sizes.ring) * elementBytes);
  factor_ = {queue, sizes.factor * elementBytes};
  diagonal_ = {queue, matrix.shape().rows};
  pivots_ = {queue, matrix.shape().rows};
  counters_ = {queue, FrontProgress::sizeFor(analysis_.tree())};
  findings_ = {queue, 1};
}

void Cholesky::factor(Context& context) {
  const Queue& queue = context.queue();
  const bool isLast = !matrix_.isUpdatable();
  inPhase("assembly", [&] {
    fillBytes(queue, factor_.data(), 0, factor_.bytes());
    assembleHermitian(queue, matrix_, *source_, analysis_.placement(),
                      {factor_.data(), diagonal_.data(), findings_.data()});
  });
  const Phase phase("factorisation");
  if (isLast) source_.reset();  // The ring can then have its memory.
  const FrontsView tree = analysis_.tree();
  fillBytes(queue, counters_.data(), 0, counters_.bytes());
  withWorkType(matrix_.type(), [&](auto zero) {
    using T = decltype(zero);
    if (ring_.size() == 0) ring_ = {queue, analysis_.sizes().ring * int64_t{sizeof(T)}};
    const CholeskyJob<T> job{tree,
                             analysis_.factorisation(),
                             {counters_.data(), tree.count},
                             elementsOf<T>(factor_),
                             elementsOf<T>(ring_),
                             pivots_.data()};
    queue.onHost() ? host::factorFronts(job) : cuda::factorFronts(context, job);
  });
  if (!isLast) return;
  queue.wait();
  const Pool::Scope scope(context.pool(), queue);
  ring_ = {};
  counters_ = {};
  analysis_.keepOnlySolves();
}

void Cholesky::check(Context& context) const {
  const Phase phase("check");
  const Queue& queue = context.queue();
  const int rows = matrix_.shape().rows;
  const Findings found = requireHermitian(queue, rows, findings_.data());
  const int64_t column = [&] {
    const Pool::Scope scope(context.pool(), queue);
    return firstFailure(queue, rows, pivots_.data());
  }();
  if (column < rows) {
    fail(Status::invalidArgument, "A is not definite: row ",
         fetch(queue, analysis_.tree().rowOfColumn + column), " (counted from 0) has the pivot ",
         found.sign * fetch(queue, pivots_.data() + column), ", so A has no Cholesky factor");
  }
  const Type work = workTypeOf(matrix_.type());
  const LeastMode least = findLeastMode(context, work, rows, diagonal_.data(), [&](void* x) {
    solve(context, Operation::plain, {work, 1, x, rows, x, rows});
  });
  require(least.value > leastEigenvalue,
          "A is not definite: it is singular within rounding, with a null vector that is largest "
          "in row ",
          least.row, " (counted from 0), so A has no Cholesky factor");
}

void Cholesky::solve(Context& context, Operation operation, const SolveColumns& columns) const {
  const Queue& queue = context.queue();
  const FrontsView tree = analysis_.tree();
  const int64_t width = lesser(columns.count, widestFrontalSolve);
  const int64_t elements = (int64_t{2} * tree.columns + analysis_.sizes().updateRows) * width;
  const int64_t counters = FrontProgress::sizeFor(tree);
  const int64_t counterBytes = 2 * counters * int64_t{sizeof(int)};
  const Scratch::Lease lease(context.scratch(), queue,
                             elements * sizeOf(workTypeOf(columns.type)) + counterBytes);
  withWorkType(columns.type, [&](auto zero) {
    using T = decltype(zero);
    T* y = static_cast<T*>(lease.data());
    int* progress = reinterpret_cast<int*>(y + elements);
    const auto pass = [&](int first, Direction direction) {
      const bool isForward = direction == Direction::forward;
      const int64_t pitch = isForward ? columns.rPitch : columns.zPitch;
      // Aᵀ is the conjugate of A.
      const OuterColumns<T> outer{static_cast<char*>(isForward ? columns.r : columns.z) +
                                      first * pitch * sizeOf(columns.type),
                                  pitch, singleOf(columns.type) == columns.type,
                                  operation == Operation::transposed};
      const SubstitutionJob<T> job{tree,
                                   isForward ? analysis_.forward() : analysis_.backward(),
                                   {progress + (isForward ? 0 : counters), tree.count},
                                   elementsOf<T>(factor_),
                                   &findings_.data()->sign,
                                   outer,
                                   lesser(columns.count - first, widestFrontalSolve),
                                   y,
                                   y + tree.columns * width,
                                   y + 2 * width * tree.columns};
      queue.onHost() ? host::substitute(job, direction) : cuda::substitute(context, job, direction);
    };
    for (int first = 0; first < columns.count; first += widestFrontalSolve) {
      fillBytes(queue, progress, 0, counterBytes);
      if (!queue.onHost()) fillBytes(queue, y, 0xff, elements * int64_t{sizeof(T)});
      pass(first, Direction::forward);
      pass(first, Direction::backward);
    }
  });
}

int64_t Cholesky::bytes() const {
  return (source_ ? source_->bytes() : 0) + analysis_.bytes() + factor_.bytes() + ring_.bytes() +
         diagonal_.bytes() + pivots_.bytes() + counters_.bytes() + findings_.bytes();
}

Cholesky::Determinant Cholesky::determinant() const {
  const int device = pivots_.device();
  const DeviceScope scope(device);
  scope.check();
  const Owned<cudaStream_t> stream = device == hostDevice ? nullptr : createSideStream(device);
  const Queue aside{device, stream.get()};
  long double sum = 0;
  for (const double pivot : toHost(aside, pivots_.data(), pivots_.size())) sum += std::log(pivot);
  return {fetch(aside, findings_.data()).sign < 0, static_cast<double>(sum)};
}

}  // namespace spgpu::direct
