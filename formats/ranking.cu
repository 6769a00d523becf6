#include "formats/ranking.hpp"

#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

constexpr int classBits = 5;
constexpr uint64_t unusedClass = (1 << classBits) - 1;

/// Columns whose counts have as many binary digits form a class, the busiest first. Within one they
/// keep their order, so that copying x to the ranks writes a few steady streams.
Buffer<uint64_t> classesOfColumns(const Queue& queue, const PatternView& pattern) {
  const auto counts = Buffer<int64_t>::filled(queue, pattern.cols, 0);
  int64_t* count = counts.data();
  forEach(queue, pattern.entries, [=] SPGPU_HOST_DEVICE(int64_t entry) {
    atomicIncrease(&count[pattern.columns[entry]], 1);
  });
  Buffer<uint64_t> classes(queue, pattern.cols);
  uint64_t* classOf = classes.data();
  forEach(queue, pattern.cols, [=] SPGPU_HOST_DEVICE(int64_t column) {
    classOf[column] = unusedClass - bitsFor(count[column] + 1);
  });
  return classes;
}

void renumber(const Queue& queue, const int* numbers, Pattern& pattern) {
  int* columns = pattern.columns.data();
  forEach(queue, pattern.columns.size(),
          [=] SPGPU_HOST_DEVICE(int64_t entry) { columns[entry] = numbers[columns[entry]]; });
}

}  // namespace

Ranking rankColumns(const Queue& queue, Pattern& pattern) {
  Buffer<uint64_t> classes = classesOfColumns(queue, pattern.view());
  const Buffer<int64_t> order = sortKeys(queue, classes, classBits);
  const uint64_t* sorted = classes.data();
  const int64_t* columnAt = order.data();
  const int64_t count = findFirst(queue, pattern.cols, [=] SPGPU_HOST_DEVICE(int64_t rank) {
    return sorted[rank] == unusedClass;
  });

  static_assert(Ranking::unused == -1);
  Ranking ranking{Buffer<int>::filled(queue, pattern.cols, 0xff), static_cast<int>(count)};
  int* ranks = ranking.ranks.data();
  forEach(queue, count,
          [=] SPGPU_HOST_DEVICE(int64_t rank) { ranks[columnAt[rank]] = static_cast<int>(rank); });
  renumber(queue, ranks, pattern);
  return ranking;
}

void restoreColumns(const Queue& queue, const Ranking& ranking, Pattern& pattern) {
  renumber(queue, columnsByRank(queue, ranking).data(), pattern);
}

Buffer<int> columnsByRank(const Queue& queue, const Ranking& ranking) {
  Buffer<int> columns(queue, ranking.count);
  int* columnAt = columns.data();
  const int* ranks = ranking.ranks.data();
  forEach(queue, ranking.ranks.size(), [=] SPGPU_HOST_DEVICE(int64_t column) {
    if (ranks[column] != Ranking::unused) columnAt[ranks[column]] = static_cast<int>(column);
  });
  return columns;
}

}  // namespace spgpu
