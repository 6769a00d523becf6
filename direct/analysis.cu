#include "direct/analysis.hpp"
#include "direct/schedule.hpp"
#include "runtime/phases.hpp"
#include "runtime/team.hpp"

namespace spgpu::direct {
namespace {

template <class Elements>
auto upload(const Queue& queue, const Elements& elements) {
  return Buffer<typename Elements::value_type>::copyOf(queue, elements.data(),
                                                       static_cast<int64_t>(elements.size()));
}

/// Of eliminating the first columns of a dense matrix: the sum of the squares of their lengths.
double flopsOf(double rows, double columns) {
  const auto squaresUpTo = [](double last) { return last * (last + 1) * (2 * last + 1) / 6; };
  return squaresUpTo(rows) - squaresUpTo(rows - columns);
}

Analysis::Sizes sizesOf(const AssemblyTree& tree, const TaskOrder& tasks) {
  Analysis::Sizes sizes;
  for (const Front& front : tree.fronts) {
    sizes.entries += trapezoid<int64_t>(front.order, front.pivots);
    sizes.flops += flopsOf(front.order, front.pivots);
    sizes.largestFront = greater(sizes.largestFront, front.order);
  }
  sizes.factor = tree.factorSize;
  sizes.ring = tasks.ringSize;
  sizes.updateRows = static_cast<int64_t>(tree.updateRows.size());
  sizes.depth = static_cast<int>(tree.levelStarts.size()) - 1;
  return sizes;
}

/// Fills the maps, which start as -1, and the placement's own arrays.
void findMaps(const Queue& queue, const Placement& placement, int* maps, int* columnOfRow,
              int* frontOfColumn) {
  const auto visit = [=] SPGPU_HOST_DEVICE(const Team& team, int64_t index) {
    const FrontsView& tree = placement.tree;
    const Front& front = tree.fronts[index];
    team.each(front.firstColumn, front.firstColumn + front.pivots, [&](int column) {
      columnOfRow[tree.rowOfColumn[column]] = column;
      frontOfColumn[column] = static_cast<int>(index);
    });
    for (int number = 0; number < front.children; ++number) {
      const Front& child = tree.fronts[front.firstChild + number];
      team.each(0, child.updateOrder(), [&](int row) {
        maps[child.map + placement.rowIn(front, tree.updateRows[child.firstRow + row])] = row;
      });
    }
  };
  forEachTeam(queue, placement.tree.count, {128}, visit);
}

}  // namespace

void requireRoomForFactor(int device, int64_t entries, double bytes) {
  requireRoom(device, bytes,
              text("the factor of A would have ", entries, " entries, and finding it"));
}

std::shared_ptr<Analysis> analyse(Context& context, int elementBytes,
                                  const std::function<OrderedGraph()>& order) {
  const Pool::Scope scope(context.pool(), context.queue());
  return std::make_shared<Analysis>(context.queue(), order(), elementBytes);
}

Analysis::Analysis(const Queue& queue, OrderedGraph ordered, int elementBytes)
    : order_(ordered.order) {
  AssemblyTree tree;
  {
    const Phase phase("fronts");
    // Even the lists of a factor that is far too large might not fit.
    const int64_t entries = ordered.tree.entries;
    requireRoomForFactor(queue.device, entries, static_cast<double>(entries) * elementBytes);
    tree = assemblyTreeOf(OrderedGraph(std::move(ordered)));
  }
  const Phase phase("schedule");
  const TaskOrder tasks = schedule(tree);
  sizes_ = sizesOf(tree, tasks);
  tiles_ = tree.tiles;
  fronts_ = upload(queue, tree.fronts);
  updateRows_ = upload(queue, tree.updateRows);
  rowOfColumn_ = upload(queue, tree.rowOfColumn);
  factorisation_ = upload(queue, tasks.factorisation);
  forward_ = upload(queue, tasks.forward);
  backward_ = upload(queue, tasks.backward);
  maps_ = Buffer<int>::filled(queue, tree.mapSize, 0xff);
  columnOfRow_ = {queue, rowOfColumn_.size()};
  frontOfColumn_ = {queue, rowOfColumn_.size()};
  findMaps(queue, placement(), maps_.data(), columnOfRow_.data(), frontOfColumn_.data());
}

FrontsView Analysis::tree() const {
  return {fronts_.data(),
          static_cast<int>(fronts_.size()),
          tiles_,
          static_cast<int>(rowOfColumn_.size()),
          updateRows_.data(),
          maps_.data(),
          rowOfColumn_.data()};
}

int64_t Analysis::bytes() const {
  return fronts_.bytes() + updateRows_.bytes() + maps_.bytes() + rowOfColumn_.bytes() +
         columnOfRow_.bytes() + frontOfColumn_.bytes() + factorisation_.bytes() + forward_.bytes() +
         backward_.bytes();
}

void Analysis::keepOnlySolves() {
  columnOfRow_ = {};
  frontOfColumn_ = {};
  factorisation_ = {};
}

}  // namespace spgpu::direct
