#include <omp.h>

#include "direct/band_system.hpp"
#include "formats/csr.hpp"
#include "graph/bandwidth.hpp"

namespace spgpu::direct {
namespace {

struct BandPolicy {
  /// Beyond these, one system after another goes through the fronts.
  static constexpr double mostFlops = 4e7;
  static constexpr int mostRows = 20000;
  static constexpr int teamsOnMultiprocessor = 32;
  static int64_t mostWorkspaceBytes(const Queue& queue) {
    return queue.onHost() ? int64_t{1} << 30 : memoryBytesOf(queue.device) / 16;
  }
};

BandShape shapeOf(const PatternView& a, const graph::Array<int>& positions) {
  BandShape shape{a.rows, 0, 0};
  for (int row = 0; row < a.rows; ++row) {
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      shape.lower = greater(shape.lower, positions[row] - positions[a.columns[entry]]);
      shape.upper = greater(shape.upper, positions[a.columns[entry]] - positions[row]);
    }
  }
  return shape;
}

graph::Array<int> positionsByGraph(const PatternView& onHost) {
  const graph::CompressedGraph compressed = graph::compress({}, onHost);
  graph::Array<int> positions(onHost.rows);
  int next = 0;
  for (const int vertex : graph::orderByCuthillMcKee(compressed.graph)) {
    for (const int row : compressed.rows[vertex]) positions[row] = next++;
  }
  return positions;
}

}  // namespace

std::optional<BandBatch> BandBatch::of(const Queue& queue, const PatternView& pattern) {
  if (pattern.rows > BandPolicy::mostRows) return {};
  const std::vector<int64_t> offsets = toHost(queue, pattern.offsets, int64_t{pattern.rows} + 1);
  const std::vector<int> columns = toHost(queue, pattern.columns, pattern.entries);
  const PatternView onHost{pattern, offsets.data(), columns.data()};
  graph::Array<int> positions = graph::identity(pattern.rows);
  graph::Array<int> others = positionsByGraph(onHost);
  if (shapeOf(onHost, others).mostFlops() < shapeOf(onHost, positions).mostFlops())
    positions.swap(others);
  const BandShape shape = shapeOf(onHost, positions);
  if (shape.mostFlops() > BandPolicy::mostFlops ||
      static_cast<double>(shape.size()) > BandPolicy::mostFlops / 8)
    return {};
  return BandBatch(pattern, shape, Buffer<int>::copyOf(queue, positions.data(), pattern.rows));
}

std::vector<BandResult> BandBatch::solve(Context& context, const BatchColumns& columns) const {
  const Queue& queue = context.queue();
  const SolveColumns& sides = columns.sides;
  const bool isSingle = singleOf(sides.type) == sides.type;
  const int mostTeams =
      queue.onHost() ? omp_get_max_threads()
                     : BandPolicy::teamsOnMultiprocessor * context.properties().multiProcessorCount;
  const Pool::Scope scope(context.pool(), queue);
  const Buffer<BandResult> results(queue, sides.count);
  return withWorkType(sides.type, [&](auto zero) {
    using T = decltype(zero);
    BandJob<T> job{pattern_,
                   shape_,
                   positions_.data(),
                   EntryReader({columns.order, {sides.type, columns.values}}),
                   columns.valuePitch * sizeOf(sides.type),
                   {sides.r, sides.rPitch, isSingle, false},
                   {sides.z, sides.zPitch, isSingle, false},
                   sides.count,
                   lesser(sides.count, mostTeams),
                   nullptr,
                   results.data()};
    const int64_t room = BandPolicy::mostWorkspaceBytes(queue) / (job.elementsOfTeam() * sizeof(T));
    job.teams = static_cast<int>(lesser<int64_t>(job.teams, room));
    const Buffer<T> workspaces(queue, job.teams * job.elementsOfTeam());
    job.workspaces = workspaces.data();
    queue.onHost() ? runOnHost(job) : forEachTeam(queue, job.teams, {warpLanes}, job);
    return toHost(queue, results.data(), results.size());
  });
}

}  // namespace spgpu::direct
