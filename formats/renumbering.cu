#include "formats/renumbering.hpp"

#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

struct PopularityPolicy {
  static constexpr int64_t popularOneIn = 16;
  // Columns are ranked by the logarithm of their count alone. Those of one class keep their
  // order, so that copying x writes in runs.
  static constexpr int classBits = 6;
  static constexpr uint64_t unusedClass = (1 << classBits) - 1;
};

}  // namespace

Renumbering renumberByPopularity(const Queue& queue, const PatternView& pattern) {
  const auto counts = Buffer<int64_t>::filled(queue, pattern.cols, 0);
  int64_t* count = counts.data();
  forEach(queue, pattern.entries, [=] SPGPU_HOST_DEVICE(int64_t entry) {
    atomicIncrease(&count[pattern.columns[entry]], 1);
  });

  Buffer<uint64_t> classes(queue, pattern.cols);
  uint64_t* classOf = classes.data();
  forEach(queue, pattern.cols, [=] SPGPU_HOST_DEVICE(int64_t column) {
    classOf[column] = PopularityPolicy::unusedClass - bitsFor(count[column] + 1);
  });
  const Buffer<int64_t> ranking = sortKeys(queue, classes, PopularityPolicy::classBits);
  const int64_t* ranked = ranking.data();

  const auto popularEntries = tally<int64_t>(queue, pattern.cols / PopularityPolicy::popularOneIn,
                                             [=] SPGPU_HOST_DEVICE(int64_t rank, int64_t & sum) {
                                               atomicIncrease(&sum, count[ranked[rank]]);
                                             });
  if (2 * popularEntries < pattern.entries) return {};

  Renumbering renumbering{{queue, pattern.cols}};
  int* newColumns = renumbering.newColumns.data();
  const auto rename = [=] SPGPU_HOST_DEVICE(int64_t rank) {
    const bool unused = count[ranked[rank]] == 0;
    newColumns[ranked[rank]] = unused ? -1 : static_cast<int>(rank);
    return unused;
  };
  renumbering.usedColumns = static_cast<int>(findFirst(queue, pattern.cols, rename));
  return renumbering;
}

}  // namespace spgpu
