#include "engine/clustering.hpp"

#include "algebra/product_blocks.hpp"
#include "graph/clusters.hpp"
#include "runtime/parallel.hpp"
#include "runtime/phases.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

struct ClusteringPolicy {
  static constexpr int64_t fewestEntries = 2000000;
  static constexpr double leastRoom = 6;  ///< Free memory, over the matrix's. Building takes half.
  /// Within so many groups, the longest go first. With 32, a solid's slices take 5% more time.
  static constexpr int window = 128;
  static constexpr double mostRowPadding = 1.15;
  static constexpr double mostSlotsPerEntry = 1.3;
  /// With fewer remote entries, the given order does as well as clusters.
  static constexpr double leastRemoteShare = 0.15;
  /// Of the entries, about half stay within a window on a mesh, and next to none on a random graph.
  static constexpr double leastShareInWindow = 0.25;
};

constexpr int sliceGroups = ClusteredView::sliceGroups;
constexpr int lengthBits = 10;
static_assert(Hack::mostRuns * Run::longest < 1 << lengthBits);

struct GroupCounts {
  int64_t ofSide[ClusteredView::mostSide + 1];
};

int chooseSide(const Queue& queue, int rows, const uint8_t* ranks) {
  const auto count = [=] SPGPU_HOST_DEVICE(int64_t row, GroupCounts & groups) {
    for (int side = 2; side <= ClusteredView::mostSide; ++side) {
      if (ranks[row] % side == 0) atomicIncrease(groups.ofSide + side, 1);
    }
  };
  const auto groups = tally<GroupCounts>(queue, rows, count);
  int side = ClusteredView::mostSide;
  while (side > 1 && side * groups.ofSide[side] > ClusteringPolicy::mostRowPadding * rows) --side;
  return side;
}

struct GroupedRows {
  PatternView pattern;
  int side;
  RowGroup* groups;

  /// Calls visit(step, run, the rank of its first entry in the row).
  template <class Visit>
  SPGPU_INLINE int forEachRun(RowGroup group, const Visit& visit) const {
    const int* columns = pattern.columns + pattern.offsets[group.first];
    const int length = group.rows != 0 ? static_cast<int>(pattern.length(group.first)) : 0;
    int step = 0;
    for (int rank = 0, end = 1; rank < length; rank = end++) {
      while (end < lesser(length, rank + side) && columns[end] == columns[end - 1] + 1) ++end;
      visit(step++, Run::of(columns[rank], end - rank), rank);
    }
    return step;
  }
  [[nodiscard]] SPGPU_INLINE int stepsOf(RowGroup group) const {
    return forEachRun(group, [](int /*step*/, Run /*run*/, int /*rank*/) {});
  }
};

/// The groups, and their graph, which has an arc for each run.
struct Grouping {
  int side;
  Buffer<RowGroup> groups;
  Pattern graph;
};

Grouping groupRows(const Queue& queue, const PatternView& pattern, const MixedView& mixed) {
  const Buffer<uint8_t> repeats = findRepeatedRows(queue, pattern);
  const uint8_t* ranks = repeats.data();
  const int side = chooseSide(queue, pattern.rows, ranks);
  const Buffer<int64_t> numbers(queue, int64_t{pattern.rows} + 1);
  int64_t* before = numbers.data();
  forEach(queue, pattern.rows,
          [=] SPGPU_HOST_DEVICE(int64_t row) { before[row] = ranks[row] % side == 0 ? 1 : 0; });
  const auto count = static_cast<int>(sizesToOffsets(queue, before, pattern.rows));

  Grouping grouping{side, {queue, count}, {count, count, {queue, int64_t{count} + 1}, {}}};
  const GroupedRows grouped{pattern, side, grouping.groups.data()};
  int64_t* offsets = grouping.graph.offsets.data();
  forEach(queue, pattern.rows, [=] SPGPU_HOST_DEVICE(int64_t row) {
    if (ranks[row] % side != 0) return;
    RowGroup group{static_cast<int>(row), 0};
    for (int within = 0; within == 0 || ranks[row + within] % side != 0; ++within)
      group.rows |= mixed.isLong(row + within) ? 0 : 1U << within;
    grouped.groups[before[row]] = group;
    offsets[before[row]] = grouped.stepsOf(group);
  });
  grouping.graph.columns = {queue, sizesToOffsets(queue, offsets, count)};
  int* arcs = grouping.graph.columns.data();
  forEach(queue, count, [=] SPGPU_HOST_DEVICE(int64_t index) {
    grouped.forEachRun(grouped.groups[index], [&](int step, Run run, int /*rank*/) {
      const int row = lesser(run.first(), pattern.rows - 1);  // It may have more columns.
      arcs[offsets[index] + step] = static_cast<int>(before[row + 1] - 1);
    });
  });
  return grouping;
}

/// Empty if the graph has none.
Buffer<int64_t> findClusters(const Queue& queue, const PatternView& graph) {
  Buffer<int64_t> order = graph::orderByClusters(queue, graph);
  const double share = graph::shareWithinWindows(queue, graph, order, ClusteringPolicy::window);
  return share >= ClusteringPolicy::leastShareInWindow ? std::move(order) : Buffer<int64_t>();
}

/// Leaves the runs for `fillSlices`.
ClusteredLayout cutSlices(const Queue& queue, const Grouping& grouping, const int64_t* order) {
  const PatternView graph = grouping.graph.view();
  const auto groupAt = [=] SPGPU_HOST_DEVICE(int64_t position) {
    return order != nullptr ? order[position] : position;
  };
  Buffer<uint64_t> keys(queue, graph.rows);
  uint64_t* keyOf = keys.data();
  forEach(queue, graph.rows, [=] SPGPU_HOST_DEVICE(int64_t position) {
    keyOf[position] = ((position / ClusteringPolicy::window + 1) << lengthBits) - 1 -
                      graph.length(groupAt(position));
  });
  const Buffer<int64_t> sorted =
      sortKeys(queue, keys, lengthBits + bitsFor(divideUp(graph.rows, ClusteringPolicy::window)));

  const int64_t slices = divideUp(graph.rows, sliceGroups);
  ClusteredLayout layout{
      grouping.side, {queue, slices + 1}, Buffer<RowGroup>::filled(queue, slices * sliceGroups, 0)};
  const int64_t* origins = sorted.data();
  const RowGroup* source = grouping.groups.data();
  RowGroup* groups = layout.groups.data();
  int64_t* steps = layout.firstSteps.data();
  forEach(queue, graph.rows, [=] SPGPU_HOST_DEVICE(int64_t position) {
    const int64_t group = groupAt(origins[position]);
    groups[position] = source[group];
    if (position % sliceGroups == 0) steps[position / sliceGroups] = graph.length(group);
  });
  layout.runs = Buffer<Run>::filled(queue, sizesToOffsets(queue, steps, slices) * sliceGroups, 0);
  return layout;
}

void fillSlices(const Queue& queue, const PatternView& pattern, const ClusteredLayout& layout,
                SlotMap& map) {
  map = {layout.slots(), Buffer<int64_t>::filled(queue, layout.slots(), 0xff)};
  const GroupedRows grouped{pattern, layout.side, layout.groups.data()};
  const int64_t* firstSteps = layout.firstSteps.data();
  Run* runs = layout.runs.data();
  int64_t* entries = map.entries.data();
  forEach(queue, layout.groups.size(), [=] SPGPU_HOST_DEVICE(int64_t position) {
    const RowGroup group = grouped.groups[position];
    const auto lane = static_cast<int>(position % sliceGroups);
    grouped.forEachRun(group, [&](int own, Run run, int rank) {
      const int64_t step = firstSteps[position / sliceGroups] + own;
      runs[ClusteredView::runOf(step, lane)] = run;
      for (int row = 0; row < grouped.side; ++row) {
        for (int column = 0; column < run.length() && hasBit(group.rows, row); ++column)
          entries[ClusteredView::slotOf(grouped.side, step, lane, row, column)] =
              pattern.offsets[group.first + row] + rank + column;
      }
    });
  });
}

/// Why a copy may pay.
struct Prospects {
  bool ofClusters = false;
  bool ofBlocks = false;
  bool isForced = false;
};

Prospects prospectsOf(const Queue& queue, const StoredMatrix& matrix, const MixedView& mixed,
                      Clustering wish) {
  if (wish == Clustering::always) return {true, true, true};
  const Shape& shape = matrix.shape;
  if (wish == Clustering::none || queue.onHost() ||
      shape.entries < ClusteringPolicy::fewestEntries || mixed.isSkewed())
    return {};
  const Locality& locality = matrix.choice.locality;
  return {shape.rows == shape.cols && locality.remote >= ClusteringPolicy::leastRemoteShare &&
              2 * (mixed.census.diagonal + mixed.census.blockDiagonal) < shape.entries,
          2 * (mixed.census.blocks + mixed.census.blockDiagonal) > shape.entries};
}

std::optional<ClusteredLayout> buildLayout(const Queue& queue, const PatternView& pattern,
                                           const MixedView& mixed, Prospects prospects,
                                           SlotMap& map) {
  Grouping grouping = groupRows(queue, pattern, mixed);
  const Buffer<int64_t> order =
      prospects.ofClusters ? findClusters(queue, grouping.graph.view()) : Buffer<int64_t>();
  if (!prospects.isForced && order.size() == 0 && grouping.side == 1) return {};
  ClusteredLayout layout = cutSlices(queue, grouping, order.data());
  if (!prospects.isForced && layout.slots() > ClusteringPolicy::mostSlotsPerEntry * pattern.entries)
    return {};
  grouping = {};
  fillSlices(queue, pattern, layout, map);
  return layout;
}

void gatherCopy(const Queue& queue, const StoredMatrix& matrix, Type type,
                const ClusteredCopy& copy) {
  gatherValues(queue, copy.feed, {type, matrix.values.data()}, type, copy.values.data());
}

}  // namespace

std::unique_ptr<ClusteredCopy> makeClusteredCopy(const Queue& queue, const StoredMatrix& matrix,
                                                 Type storedType,
                                                 const MatrixOptions& options) try {
  if (matrix.choice.format != Format::mixed || matrix.choice.isUniform ||
      matrix.shape.cols > Run::mostColumns)
    return nullptr;
  const MixedView mixed = std::get<MixedLayout>(matrix.choice.layout).view();
  const Prospects prospects = prospectsOf(queue, matrix, mixed, options.clustering);
  if (!prospects.ofClusters && !prospects.ofBlocks) return nullptr;
  requireRoom(queue.device, ClusteringPolicy::leastRoom * static_cast<double>(matrix.bytes()),
              "a clustered copy");

  const Phase phase("clustering");
  Recovered recovered = recoverPattern(queue, matrix.shape, matrix.choice.layout);
  SlotMap map;
  std::optional<ClusteredLayout> layout =
      buildLayout(queue, recovered.pattern.view(), mixed, prospects, map);
  if (!layout) return nullptr;
  followFeed(queue, {{matrix.shape.entries, std::move(recovered.slots)}, {}}, map);
  recovered = {};
  auto copy = std::make_unique<ClusteredCopy>(ClusteredCopy{
      std::move(*layout), {queue, map.slots * sizeOf(storedType)}, {std::move(map), {}}});
  gatherCopy(queue, matrix, storedType, *copy);
  queue.wait();
  if (!options.updatable) copy->feed = {};
  return copy;
} catch (const Error& error) {
  if (error.status() != Status::outOfMemory) throw;
  return nullptr;
}

void updateClusteredCopy(const Queue& queue, const StoredMatrix& matrix, Type storedType) {
  gatherCopy(queue, matrix, storedType, *matrix.clustered);
}

}  // namespace spgpu
