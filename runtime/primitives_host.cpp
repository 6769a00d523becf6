// Scan and sort with OpenMP, in linear time. Thrust's own OpenMP scan is serial, and its sort
// compares.
#include <omp.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "runtime/primitives.hpp"

namespace spgpu::host {
namespace {

/// One range of the elements for each thread worth starting.
struct Shares {
  explicit Shares(int64_t elements)
      : elements(elements),
        count(std::clamp<int64_t>(elements / 32768, 1, omp_get_max_threads())) {}
  [[nodiscard]] int64_t first(int64_t share) const { return elements * share / count; }

  template <class Body>
  void forEach(const Body& body) const {
#pragma omp parallel for if (count > 1)
    for (int64_t share = 0; share < count; ++share) body(share, first(share), first(share + 1));
  }

  int64_t elements;
  int64_t count;
};

constexpr int maxDigitBits = 11;
using Buckets = std::array<int64_t, size_t{1} << maxDigitBits>;

/// Turns each share's counts into the place of its first key of each digit. False if all keys
/// have the same digit, so that moving them would change nothing.
bool placeBuckets(std::vector<Buckets>& shares, int64_t keys) {
  int64_t place = 0;
  for (size_t digit = 0; digit < Buckets().size(); ++digit) {
    const int64_t first = place;
    for (Buckets& buckets : shares) place += std::exchange(buckets[digit], place);
    if (place - first == keys) return false;
  }
  return true;
}

}  // namespace

void scan(int64_t* values, int64_t count) {
  const Shares shares(count);
  std::vector<int64_t> totals(shares.count);
  shares.forEach([&](int64_t share, int64_t first, int64_t last) {
    totals[share] = std::accumulate(values + first, values + last, int64_t{0});
  });
  shares.forEach([&](int64_t share, int64_t first, int64_t last) {
    int64_t sum = std::accumulate(totals.begin(), totals.begin() + share, int64_t{0});
    for (int64_t index = first; index < last; ++index) sum += std::exchange(values[index], sum);
  });
}

void sort(Buffer<uint64_t>& keys, Buffer<int64_t>& origins, int firstBit, int endBit) {
  if (std::is_sorted(keys.data(), keys.data() + keys.size())) return;
  const Shares shares(keys.size());
  Buffer<uint64_t> movedKeys(Queue{}, keys.size());
  Buffer<int64_t> movedOrigins(Queue{}, keys.size());
  std::vector<Buckets> buckets(shares.count);
  const int bits = endBit - firstBit;
  const auto digitBits = static_cast<int>(divideUp(bits, divideUp(bits, maxDigitBits)));
  for (int shift = firstBit; shift < endBit; shift += digitBits) {
    const auto digitOf = [=](uint64_t key) { return (key >> shift) & ((1U << digitBits) - 1); };
    shares.forEach([&](int64_t share, int64_t first, int64_t last) {
      buckets[share].fill(0);
      for (int64_t index = first; index < last; ++index) ++buckets[share][digitOf(keys[index])];
    });
    if (!placeBuckets(buckets, keys.size())) continue;
    shares.forEach([&](int64_t share, int64_t first, int64_t last) {
      for (int64_t index = first; index < last; ++index) {
        const int64_t place = buckets[share][digitOf(keys[index])]++;
        movedKeys[place] = keys[index];
        movedOrigins[place] = origins[index];
      }
    });
    std::swap(keys, movedKeys);
    std::swap(origins, movedOrigins);
  }
}

}  // namespace spgpu::host
