#include "formats/popular.hpp"

#include "runtime/hash.hpp"
#include "runtime/parallel.hpp"

namespace spgpu {
namespace {
constexpr int64_t mostSamples = 1 << 23;
}

PopularColumns findPopularColumns(const Queue& queue, const PatternView& pattern, int places) {
  const int64_t stride = greater<int64_t>(divideUp(pattern.entries, mostSamples), 1);
  const int64_t samples = pattern.entries / stride;
  const auto counts = Buffer<int64_t>::filled(queue, pattern.cols, 0);
  int64_t* count = counts.data();
  forEach(queue, samples, [=] SPGPU_HOST_DEVICE(int64_t sample) {
    atomicIncrease(&count[pattern.columns[sample * stride + scramble(sample) % stride]], 1);
  });

  PopularColumns popular{{queue, places}};
  const PopularView view = popular.view();
  const auto bids = Buffer<int64_t>::filled(queue, places, 0);
  int64_t* bid = bids.data();  // A count above a column, so that the greatest names the winner.
  forEach(queue, pattern.cols, [=] SPGPU_HOST_DEVICE(int64_t column) {
    if (count[column] == 0) return;
    atomicRaise(&bid[view.placeOf(static_cast<unsigned>(column))], count[column] << 32 | column);
  });

  int* columns = popular.columns.data();
  const auto award = [=] SPGPU_HOST_DEVICE(int64_t place, int64_t & covered) {
    columns[place] = bid[place] > 0 ? static_cast<int>(bid[place] & INT32_MAX) : -1;
    atomicIncrease(&covered, bid[place] >> 32);
  };
  popular.share = static_cast<double>(tally<int64_t>(queue, places, award)) /
                  static_cast<double>(greater<int64_t>(samples, 1));
  return popular;
}

}  // namespace spgpu
