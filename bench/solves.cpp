#include "bench/solves.hpp"

#include "bench/peers/peer_cg.hpp"
#include "bench/timer.hpp"
#include "client/traits.hpp"
#include "runtime/error.hpp"
#include "solvers/krylov/options.hpp"

namespace spgpu::bench {
namespace {

struct SolvePolicy {
  static constexpr int blockColumns = 8;
  static constexpr double roundingInAssembly = 1e-12;  ///< By which a matrix may miss its symmetry.
  /// A solve that takes longer is its own warm-up, and is run once.
  static constexpr double longMicroseconds = 1e6;
  static constexpr double microsecondsForRuns = 8e5;
  static constexpr int mostRuns = 21;
};

double toleranceOf(Type type) {
  return singleOf(type) == type ? 1e-5 : 1e-8;
}

/// The two computations of a residual round differently. NaN agrees with nothing.
bool agrees(double found, double reported, Type type) {
  return std::fabs(found - reported) <= 0.1 * greater(reported, toleranceOf(type));
}

using History = std::vector<std::pair<int64_t, double>>;

int record(void* data, int64_t column, int64_t iteration, double /*residual*/, double relative) {
  if (column == 0) static_cast<History*>(data)->emplace_back(iteration, relative);
  return 0;
}

/// All of the first, and then each a twentieth further on, as suits a logarithmic scale.
History thinned(const History& all) {
  History some;
  for (size_t point = 0; point + 1 < all.size(); point += 1 + point / 20)
    some.push_back(all[point]);
  if (!all.empty()) some.push_back(all.back());
  return some;
}

class SolveTimer {
 public:
  SolveTimer(const SolveSubject& subject, const client::LinearSystem& system,
             const SolveCase& solve)
      : subject_(subject),
        handle_(subject.handle),
        workload_(subject.workload),
        system_(system),
        case_(solve) {}

  SolveResult measure() {
    SolveResult result{case_};
    MemoryTally& tally = memoryTally();
    const int64_t before = tally.peak = tally.current;
    create();  // The first of its kind loads kernels.
    result.peakBytes = tally.peak - before;
    result.csrBytes = workload_.csrBytes();
    const double setup = create();
    History history;
    client::check(spgpuSolverSetMonitor(solver_.get(), record, &history));
    const double first = solve();
    client::check(spgpuSolverSetMonitor(solver_.get(), nullptr, nullptr));
    result.history = thinned(history);
    result.microseconds = first > SolvePolicy::longMicroseconds
                              ? SolveTimes{setup, setup + first, first}
                              : repeat(setup + 2 * first);

    const client::SolveSummary summary = client::summarize(solver_.get(), system_.count());
    const bool isBlock =
        solvers::methodNamed(case_.method).takes == solvers::MethodKind::Takes::blocks;
    result.iterations = isBlock ? summary.worst.iterations : summary.allIterations;
    result.stop = summary.worst.stop;
    result.residual = system_.worstResidual();
    // At the floor the residual is all rounding error, which the host's own product makes anew.
    result.correct = result.stop == SPGPU_STOP_ROUNDING
                         ? result.residual <= 4 * summary.worst.relativeResidual
                         : agrees(result.residual, summary.worst.relativeResidual, workload_.type);
    result.facts = client::factsOf(solver_.get());
    if (case_.preconditioner != "none") result.newValuesMicroseconds = timeNewValues();
    return result;
  }

 private:
  client::OwnedMatrix createWith(const std::string& matrixOptions) {
    client::OwnedMatrix matrix = workload_.create(handle_, matrixOptions);
    if (case_.preconditioner == "amg" || case_.preconditioner == "auto")
      subject_.geometry.giveTo(handle_, matrix.get());
    solver_ = client::createSolver(
        handle_, matrix.get(),
        text("method=", case_.method, " preconditioner=", case_.preconditioner));
    return matrix;
  }

  double create() {
    solver_.reset();
    return timeOnce(handle_.queue(), [&] { createWith(subject_.options); });
  }

  /// What an updatable matrix keeps may not fit where the solve itself did.
  std::optional<double> timeNewValues() try {
    solver_.reset();
    const client::OwnedMatrix matrix = createWith(subject_.options + " updatable=yes");
    const auto refresh = [&] {
      client::check(spgpuMatrixSetValues(handle_, matrix.get(), workload_.values.data()));
      client::check(spgpuSolverRefresh(handle_, solver_.get()));
    };
    if (case_.preconditioner == "auto") solve();  // It has none until then.
    refresh();                                    // The first one is a set-up.
    return timeRuns(
        handle_.queue(), [] {}, refresh);
  } catch (const Error& error) {
    if (error.status() != Status::outOfMemory) throw;
    return {};
  }

  double solve() {
    system_.clearSolution();
    return timeOnce(handle_.queue(), [&] { system_.solve(handle_, solver_.get()); });
  }

  /// The medians of as many runs of that length as fit.
  SolveTimes repeat(double length) {
    const int runs = static_cast<int>(lesser<double>(SolvePolicy::microsecondsForRuns / length,
                                                     SolvePolicy::mostRuns)) |
                     1;
    std::vector<double> setups;
    std::vector<double> totals;
    std::vector<double> solves;
    for (int run = 0; run < runs; ++run) {
      setups.push_back(create());
      totals.push_back(setups.back() + solve());
      solves.push_back(solve());
    }
    return {median(setups), median(totals), median(solves)};
  }

  const SolveSubject& subject_;
  const client::Handle& handle_;
  const client::UploadedCsr& workload_;
  const client::LinearSystem& system_;
  const SolveCase& case_;
  client::OwnedSolver solver_;
};

/// The others serve special systems, and are timed when they are named.
bool isUsual(std::string_view name) {
  const Names usual{"cg",           "bicgstab",  "gmres", "none", "jacobi",
                    "block-jacobi", "chebyshev", "amg",   "ilu",  "ic"};
  return std::count(usual.begin(), usual.end(), name) > 0;
}

bool hasPeer(const client::UploadedCsr& workload, const SolveResult& result) {
  return result.method == "cg" && result.preconditioner == "none" && result.columns == 1 &&
         result.stop == SPGPU_STOP_CONVERGED && result.iterations > 0 &&
         workload.type == Type::realDouble && !workload.wideOffsets;
}

/// A peer that does not reach the tolerance has no time.
void addPeers(const client::UploadedCsr& workload, const client::LinearSystem& system,
              SolveResult& result) {
  const double tolerance = toleranceOf(workload.type);
  for (const bool inGraph : {false, true}) {
    std::optional<double>& best = inGraph ? result.peerInGraph : result.peerWithHostScalars;
    for (const int algorithm : {1, 2}) {
      PeerCg peer(workload, system.b(), system.x(), algorithm);
      int64_t iterations = 0;
      const double time = timeRuns(
                              workload.queue, [&] { system.clearSolution(); },
                              [&] {
                                iterations = inGraph ? peer.replay(result.iterations)
                                                     : peer.solve(tolerance, 2 * result.iterations);
                              }) /
                          static_cast<double>(iterations);
      if (system.worstResidual() <= 2 * tolerance) best = lesser(best.value_or(time), time);
    }
  }
}

std::vector<SolveCase> withEachCount(const std::vector<SolveCase>& cases,
                                     const std::vector<int>& counts) {
  std::vector<SolveCase> all;
  for (const SolveCase& solve : cases) {
    for (const int count : counts) all.push_back({solve.method, solve.preconditioner, count});
  }
  return all;
}

}  // namespace

std::vector<std::string> solverSuiteNames(const Queue& queue) {
  if (queue.onHost()) return {"poisson7:24", "convection:24"};
  return {"poisson7:48", "anisotropic:64", "jumps:64", "convection:64", "solid:24"};
}

std::vector<SolveCase> solveCasesFor(const Csr& matrix, const std::vector<std::string>& methods,
                                     const std::vector<std::string>& preconditioners,
                                     const std::vector<int>& columns) {
  using solvers::MethodKind;
  using solvers::PreconditionerKind;
  const bool isDefinite = client::looksDefinite(matrix, SolvePolicy::roundingInAssembly);
  const auto isWanted = [](const std::vector<std::string>& named, std::string_view name,
                           bool suits) {
    return named.empty() ? suits : std::count(named.begin(), named.end(), name) > 0;
  };
  std::vector<SolveCase> cases;
  for (const MethodKind& method : solvers::methodKinds()) {
    const bool isBlock = method.takes == MethodKind::Takes::blocks;
    if (!isWanted(methods, method.name,
                  isUsual(method.name) && (isDefinite || !method.needsHermitian())))
      continue;
    for (const PreconditionerKind& kind : solvers::preconditionerKinds()) {
      if (kind.make == solvers::makeDirect && methods.empty()) continue;  // It needs no method.
      if (isWanted(preconditioners, kind.name,
                   isUsual(kind.name) && (isDefinite || !kind.needsDefinite())))
        cases.push_back({std::string(method.name), std::string(kind.name),
                         isBlock ? SolvePolicy::blockColumns : 1});
    }
  }
  if (methods.empty() && isWanted(preconditioners, "direct", true))
    cases.push_back({"auto", "direct"});
  if (methods.empty() && preconditioners.empty()) cases.push_back({"auto", "auto"});
  if (!columns.empty()) return withEachCount(cases, columns);
  // What a block gains over its columns side by side.
  if (isDefinite && methods.empty() && isWanted(preconditioners, "none", true)) {
    for (const char* method : {"cg", "block-cg"})
      cases.push_back({method, "none", SolvePolicy::blockColumns});
  }
  return cases;
}

void measureSolves(const SolveSubject& subject, HostArray b, const std::vector<SolveCase>& cases,
                   bool withPeer, SolveListener& listener) {
  const client::UploadedCsr& workload = subject.workload;
  // Its refusal would be that of all cases.
  static_cast<void>(workload.create(subject.handle, subject.options));
  const client::LinearSystem single(workload, std::move(b));
  std::optional<client::LinearSystem> block;
  for (const SolveCase& solve : cases) {
    try {
      if (solve.columns > 1 && (!block || block->count() != solve.columns))
        block.emplace(workload, client::knownRightSides(workload, solve.columns));
      SolveResult result =
          SolveTimer(subject, solve.columns > 1 ? block.value() : single, solve).measure();
      if (withPeer && hasPeer(workload, result)) addPeers(workload, single, result);
      if (solve.preconditioner == "direct") {
        result.direct = measureDirect(subject.handle, workload, subject.options, withPeer);
        result.correct = result.correct && result.direct->correct;
      }
      listener.measured(result);
    } catch (const Error& error) {
      if (error.status() == Status::cudaError) throw;
      listener.refused(solve, error.what());
    }
  }
}

}  // namespace spgpu::bench
