#include "bench/solves.hpp"

#include "bench/peers/peer_cg.hpp"
#include "bench/timer.hpp"
#include "client/system.hpp"
#include "runtime/error.hpp"

namespace spgpu::bench {
namespace {

constexpr int blockColumns = 8;

double toleranceOf(Type type) {
  return singleOf(type) == type ? 1e-5 : 1e-8;
}

/// The two computations of a residual round differently. NaN agrees with nothing.
bool agrees(double found, double reported, Type type) {
  return std::fabs(found - reported) <= 0.1 * greater(reported, toleranceOf(type));
}

SolveResult measure(const client::Handle& handle, const client::UploadedCsr& workload,
                    spgpuMatrix_t matrix, const client::LinearSystem& system, SolveResult result) {
  const client::OwnedSolver solver =
      client::createSolver(handle, matrix,
                           text("method=", result.method, " preconditioner=", result.preconditioner,
                                " rtol=", toleranceOf(workload.type)));
  result.columns = system.count();
  result.microseconds = timeRuns(
      handle.queue(), [&] { system.clearSolution(); }, [&] { system.solve(handle, solver.get()); });
  const client::SolveSummary summary = client::summarize(solver.get(), system.count());
  const bool isBlock = result.method.rfind("block", 0) == 0;
  result.iterations = isBlock ? summary.worst.iterations : summary.allIterations;
  result.stop = summary.worst.stop;
  result.correct = agrees(system.worstResidual(), summary.worst.relativeResidual, workload.type);
  return result;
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

}  // namespace

std::vector<std::string> solverSuiteNames(const Queue& queue) {
  if (queue.onHost()) return {"stencil7:32:spd"};
  return {"stencil7:32:spd", "stencil7:120:spd", "stencil7:200:spd", "stencil27:128:spd"};
}

void measureSolves(const client::Handle& handle, const client::UploadedCsr& workload,
                   const std::string& matrixOptions, bool withPeer,
                   const std::function<void(const SolveResult&)>& report) {
  const client::OwnedMatrix matrix = workload.create(handle, matrixOptions);
  const client::LinearSystem single(workload, client::knownRightSides(workload, 1));
  SolveResult plain = measure(handle, workload, matrix.get(), single, {"cg", "none"});
  const bool suitsCg = plain.stop == SPGPU_STOP_CONVERGED;
  if (withPeer && suitsCg && plain.iterations > 0 && workload.type == Type::realDouble &&
      !workload.wideOffsets) {
    addPeers(workload, single, plain);
  }
  report(plain);
  for (const char* method : {"cg", "bicgstab", "gmres"}) {
    report(measure(handle, workload, matrix.get(), single, {method, "jacobi"}));
  }
  if (!suitsCg) return;
  report(measure(handle, workload, matrix.get(), single, {"cg", "chebyshev"}));
  const client::LinearSystem block(workload, client::knownRightSides(workload, blockColumns));
  for (const char* method : {"cg", "block-cg"}) {
    report(measure(handle, workload, matrix.get(), block, {method, "none"}));
  }
}

}  // namespace spgpu::bench
