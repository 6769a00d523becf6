#include "bench/direct.hpp"

#include "bench/peers/peer_direct.hpp"
#include "bench/timer.hpp"
#include "engine/options.hpp"
#include "interfaces/calls.hpp"
#include "runtime/error.hpp"

namespace spgpu::bench {
namespace {

using Structure = PeerDirect::Structure;
using Solve = std::function<void(int count)>;

/// An ordering whose factor is so many times as large as the other's is not timed further.
constexpr double hopelessFill = 2;

/// Returns whether the solutions were right. B is A times moderate numbers, so a stable solve
/// leaves a residual near the rounding of the matrix's values, however ill-conditioned that is.
bool timeSolves(const client::UploadedCsr& workload, const client::LinearSystem& system,
                const Solve& solve, Type storedType, DirectSteps& steps) {
  const auto timeWith = [&](int count) {
    return timeRuns(
        workload.queue, [] {}, [&] { solve(count); });
  };
  steps.blockSolve = timeWith(DirectSteps::blockColumns);
  steps.solve = timeWith(1);
  return system.worstResidual() <= std::sqrt(epsilonOfType(storedType));
}

/// Returns what the factor has shown the matrix to be.
Structure timeOurs(const client::Handle& handle, const client::UploadedCsr& workload,
                   const std::string& matrixOptions, const client::LinearSystem& system,
                   DirectResult& result) {
  client::OwnedMatrix matrix;
  client::OwnedPreconditioner factor;
  const auto create = [&](const std::string& options) {
    matrix = workload.create(handle, options);
    MemoryTally& tally = memoryTally();
    const int64_t before = tally.peak = tally.current;
    factor = client::createPreconditioner(handle, matrix.get(), "preconditioner=direct");
    return tally.peak - before;
  };
  const auto destroy = [&] {
    factor.reset();
    matrix.reset();
  };
  const Solve solve = [&](int count) {
    client::check(client::withCalls(workload.type, [&](auto calls) {
      return calls.precondition(handle, factor.get(), SPGPU_OP_N, count,
                                client::Untyped{system.b()}, workload.host.rows,
                                client::Untyped{system.x()}, workload.host.rows);
    }));
  };
  result.ours.total = timeRuns(workload.queue, destroy, [&] {
    result.peakBytes = create(matrixOptions);
    solve(1);
  });
  std::string kind;
  bool hasInertia = false;
  for (const auto& [key, value] : client::factsOf(factor.get())) {
    if (key == "factor-kind") kind = value;
    if (key == "inertia") hasInertia = true;
    if (key == "factor-entries") result.ours.entries = std::stoll(value);
  }
  destroy();
  create(matrixOptions + " updatable=yes");
  result.ours.refactoring = timeRuns(
      workload.queue, [] {},
      [&] {
        client::check(spgpuMatrixSetValues(handle, matrix.get(), workload.values.data()));
        client::check(spgpuPreconditionerRefresh(handle, factor.get()));
      });
  const bool isRounded = parseMatrixOptions(matrixOptions).singleStorage;
  result.correct = timeSolves(workload, system, solve,
                              isRounded ? singleOf(workload.type) : workload.type, result.ours);
  if (kind == "cholesky") return Structure::definite;
  if (kind == "lu") return Structure::general;
  return hasInertia ? Structure::hermitian : Structure::symmetric;
}

/// Nothing if its factor would have more entries than that, or its solutions are wrong.
std::optional<DirectSteps> timePeer(const client::UploadedCsr& workload,
                                    const client::LinearSystem& system, Structure structure,
                                    PeerDirect::Ordering ordering, double mostEntries) {
  std::unique_ptr<PeerDirect> peer;
  const Solve solve = [&](int count) { peer->solve(count, system.b(), system.x()); };
  DirectSteps steps{INFINITY};
  // Its first run may compile kernels, and that is one with its default ordering.
  for (int run = ordering == PeerDirect::Ordering::byDefault ? 0 : 1; run < 2; ++run) {
    peer.reset();
    peer = makePeerDirect(workload, structure, ordering);
    const double analysis = timeOnce(workload.queue, [&] { steps.entries = peer->analyse(); });
    if (static_cast<double>(steps.entries) > mostEntries) return {};
    steps.total = lesser(steps.total, analysis + timeOnce(workload.queue, [&] {
                                        peer->factor();
                                        solve(1);
                                      }));
  }
  steps.refactoring = timeRuns(
      workload.queue, [] {}, [&] { peer->factor(); });
  system.clearSolution();
  if (!timeSolves(workload, system, solve, workload.type, steps)) return {};
  return steps;
}

DirectSteps bestOf(const DirectSteps& one, const DirectSteps& other) {
  return {lesser(one.total, other.total), lesser(one.refactoring, other.refactoring),
          lesser(one.solve, other.solve), lesser(one.blockSolve, other.blockSolve),
          lesser(one.entries, other.entries)};
}

}  // namespace

DirectResult measureDirect(const client::Handle& handle, const client::UploadedCsr& workload,
                           const std::string& matrixOptions, bool withPeer) {
  using Ordering = PeerDirect::Ordering;
  const client::LinearSystem system(workload,
                                    client::knownRightSides(workload, DirectSteps::blockColumns));
  DirectResult result;
  const Structure structure = timeOurs(handle, workload, matrixOptions, system, result);
  if (!withPeer || workload.type == singleOf(workload.type) || workload.wideOffsets ||
      workload.host.rows == 0)
    return result;
  const std::unique_ptr<PeerDirect> peer = makePeerDirect(workload, structure, Ordering::byDefault);
  if (!peer) return result;
  result.peerVersion = peer->version();
  for (const Ordering ordering : {Ordering::byDefault, Ordering::minimumDegree}) {
    try {
      const double most =
          result.peer ? hopelessFill * static_cast<double>(result.peer->entries) : INFINITY;
      if (const auto steps = timePeer(workload, system, structure, ordering, most))
        result.peer = bestOf(result.peer.value_or(*steps), *steps);
    } catch (const Error& error) {
      if (error.status() != Status::outOfMemory) throw;
    }
  }
  return result;
}

}  // namespace spgpu::bench
