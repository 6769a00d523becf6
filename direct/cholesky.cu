#include <cfloat>

#include "direct/cholesky.hpp"
#include "direct/inverse_iteration.hpp"
#include "runtime/phases.hpp"

namespace spgpu::direct {
namespace {

/// With the diagonal scaled to 1, a smaller eigenvalue may be nothing but rounding errors.
constexpr double leastEigenvalue = 4 * DBL_EPSILON;

/// The first column whose pivot has failed, or their number. Those that it has spoilt come later.
int64_t firstFailure(const Queue& queue, int64_t count, const double* pivots) {
  return findFirst(queue, count,
                   [=] SPGPU_HOST_DEVICE(int64_t column) { return !(pivots[column] > 0); });
}

}  // namespace

std::unique_ptr<Cholesky> Cholesky::of(Context& context, const Matrix& matrix,
                                       const Options& options) {
  const Queue& queue = context.queue();
  auto source = inPhase("reading", [&] { return std::make_unique<CsrSource>(queue, matrix); });
  bool lacksMirrors = false;
  std::shared_ptr<Analysis> analysis = analyse(context, sizeOf(workTypeOf(matrix.type())), [&] {
    OrderedGraph ordered = orderRows(queue, source->pattern(), options);
    lacksMirrors = ordered.compressed.hasAddedArcs;
    return ordered;
  });
  const Phase phase("allocation");
  return std::unique_ptr<Cholesky>(
      new Cholesky(queue, matrix, std::move(source), lacksMirrors, std::move(analysis)));
}

Cholesky::Cholesky(const Queue& queue, const Matrix& matrix, std::unique_ptr<CsrSource> source,
                   bool lacksMirrors, std::shared_ptr<Analysis> analysis)
    : Factor(queue, std::move(analysis), workTypeOf(matrix.type()), 1),
      matrix_(matrix),
      source_(std::move(source)),
      lacksMirrors_(lacksMirrors),
      diagonal_(queue, matrix.shape().rows),
      findings_(queue, 1) {}

void Cholesky::factor(Context& context) {
  const Queue& queue = context.queue();
  const bool isLast = !matrix_.isUpdatable();
  inPhase("assembly", [&] {
    fillBytes(queue, factor_.data(), 0, factor_.bytes());
    assembleHermitian(queue, matrix_, *source_, lacksMirrors_, analysis_->placement(),
                      {factor_.data(), diagonal_.data(), findings_.data()});
  });
  const Phase phase("factorisation");
  if (isLast) source_.reset();  // The ring can then have its memory.
  withWorkType(matrix_.type(), [&](auto zero) {
    const auto job = startJob<decltype(zero)>(queue);
    queue.onHost() ? host::factorFronts(job) : cuda::factorFronts(context, job);
  });
  if (!isLast) return;
  queue.wait();
  const Pool::Scope scope(context.pool(), queue);
  ring_ = {};  // The check can then have its memory.
}

void Cholesky::check(Context& context) {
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
         fetch(queue, analysis_->tree().rowOfColumn + column), " (counted from 0) has the pivot ",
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
  errorOfSolve_ = leastEigenvalue / least.value;
}

void Cholesky::solve(Context& context, Operation operation, const SolveColumns& columns) const {
  withWorkType(columns.type, [&](auto zero) {
    substitute<decltype(zero)>(context, columns, [&](auto job, Direction /*direction*/) {
      job.sign = &findings_.data()->sign;
      job.outer.conjugates = operation == Operation::transposed;  // Aᵀ is the conjugate of A.
      return job;
    });
  });
}

int64_t Cholesky::bytes() const {
  return Factor::bytes() + (source_ ? source_->bytes() : 0) + diagonal_.bytes() + findings_.bytes();
}

PivotSummary Cholesky::summary() const {
  long double sum = 0;
  for (const double pivot : readAside(pivots_)) sum += std::log(pivot);
  const int rows = matrix_.shape().rows;
  const int negative = readAside(findings_)[0].sign < 0 ? rows : 0;
  return {std::isfinite(sum) ? static_cast<double>(sum) : NAN, Inertia{rows - negative, negative}};
}

}  // namespace spgpu::direct
