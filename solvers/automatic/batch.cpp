#include "solvers/automatic/batch.hpp"

#include "direct/solver.hpp"
#include "engine/csr_source.hpp"
#include "engine/stored_matrix.hpp"
#include "solvers/automatic/solver.hpp"
#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

ColumnResult failure(Outcome outcome) {
  ColumnResult result;
  result.outcome = outcome;
  result.residual = result.rightSide = NAN;
  return result;
}

ColumnResult judge(const direct::BandResult& found, const SolverOptions& options, Type type) {
  if (!std::isfinite(found.rightSide)) return failure(Outcome::notFinite);
  ColumnResult result;
  result.rightSide = found.rightSide;
  result.residual = found.residual;
  result.errorEstimate = greater(found.errorEstimate, epsilonOfType(type));
  if (!(found.errorEstimate <= mostErrorWithDigit)) {
    result.outcome = Outcome::singular;
  } else if (!std::isfinite(found.residual)) {
    result.outcome = Outcome::notFinite;
  } else if (found.residual <= options.targetFor(found.rightSide)) {
    result.outcome = Outcome::converged;
  } else {
    const bool isAccurate = found.errorEstimate < mostAcceptedError(type);
    result.outcome = isAccurate && !options.isToleranceGiven ? Outcome::rounding : Outcome::atFloor;
  }
  return result;
}

/// For systems that are too large for a band: one solver follows their values.
std::vector<ColumnResult> solveInTurn(const Space& space, const Matrix& pattern,
                                      const Columns& values, const Columns& b, const Columns& x,
                                      const SolverOptions& options) {
  const Queue& queue = space.queue();
  MatrixOptions updatable;
  updatable.updatable = true;
  const auto matrix = std::make_shared<Matrix>(queue, pattern.toCsr(queue), updatable);
  const InputMap& order = pattern.stored().feed.inputMap;
  const auto copyOf = [&](const Buffer<int64_t>& map) {
    return map.size() > 0 ? Buffer<int64_t>::copyOf(queue, map.data(), map.size())
                          : Buffer<int64_t>();
  };
  const Feed feed{{pattern.shape().entries, {}}, {copyOf(order.order), copyOf(order.groupStarts)}};
  AutomaticSolver solver(space, makeOperator(matrix), options);
  std::vector<ColumnResult> results;
  for (int system = 0; system < b.count; ++system) {
    matrix->computeValues(queue, space.type, [&](void* entries) {
      gatherValues(queue, feed, {space.type, space.columnOf(values, system).data}, space.type,
                   entries);
    });
    combine(space, 0, {}, 0, space.columnOf(x, system));
    try {
      solver.solve(space.context, Operation::plain, space.columnOf(b, system),
                   space.columnOf(x, system));
      ColumnResult& result = results.emplace_back(solver.results()[0]);
      if (result.errorEstimate > mostErrorWithDigit) result.outcome = Outcome::singular;
    } catch (const direct::SingularMatrix&) {
      results.push_back(failure(Outcome::singular));
    } catch (const Error& error) {
      if (error.status() != Status::invalidArgument) throw;
      results.push_back(failure(Outcome::notFinite));
    }
  }
  return results;
}

}  // namespace

SolverOptions parseBatchOptions(const char* words, Type type) {
  const std::string given = words != nullptr ? words : "";
  static_cast<void>(splitOptions(given, {"rtol", "atol"}));
  // With a method named, a constant null vector counts as singular, as it does in a band.
  return parseSolverOptions(given + " method=fgmres preconditioner=direct", type);
}

std::vector<ColumnResult> solveBatch(Context& context, const Matrix& pattern, const Columns& values,
                                     const Columns& b, const Columns& x,
                                     const SolverOptions& options) {
  const Space space{context, pattern.type(), pattern.shape().rows, nullptr};
  const Queue& queue = space.queue();
  std::vector<ColumnResult> results;
  if (space.rows == 0 || b.count == 0) {
    results.assign(b.count, judge({0, 0, 0}, options, space.type));
    return results;
  }
  const CsrSource source(queue, pattern);
  if (const std::optional<direct::BandBatch> band =
          direct::BandBatch::of(queue, source.pattern())) {
    const direct::BatchColumns columns{{space.type, b.count, b.data, b.pitch, x.data, x.pitch},
                                       pattern.stored().feed.inputMap,
                                       values.data,
                                       values.pitch};
    results.reserve(b.count);
    for (const direct::BandResult& found : band->solve(context, columns))
      results.push_back(judge(found, options, space.type));
  } else {
    results = solveInTurn(space, pattern, values, b, x, options);
  }
  for (int system = 0; system < b.count; ++system) {
    const Outcome outcome = results[system].outcome;
    if (outcome != Outcome::singular && outcome != Outcome::notFinite) continue;
    results[system] = failure(outcome);
    fillBytes(queue, space.columnOf(x, system).data, 0xff, space.rows * sizeOf(space.type));
  }
  queue.wait();
  return results;
}

}  // namespace spgpu::solvers
