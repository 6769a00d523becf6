// Chunks of a fixed length are summed apart and then in order, whatever the number of threads.
#include "kernels/vector/reduction.hpp"

#include <vector>

namespace spgpu::host {
namespace {

struct ReductionPolicy {
  static constexpr int64_t chunkLength = 8192;
  static constexpr int lanes = 8;  ///< Independent sums, so that additions overlap.
};

template <class Fold, class T>
typename Fold::Sum sumChunk(const Fold& fold, const T* first, const T* second, int64_t length) {
  constexpr int lanes = ReductionPolicy::lanes;
  std::array<typename Fold::Sum, lanes> sums{};
  int64_t index = 0;
  for (; index + lanes <= length; index += lanes) {
    for (int lane = 0; lane < lanes; ++lane) {
      sums[lane] = fold.add(sums[lane], first[index + lane], second[index + lane]);
    }
  }
  for (; index < length; ++index) sums[0] = fold.add(sums[0], first[index], second[index]);
  for (int lane = 1; lane < lanes; ++lane) sums[0] = Fold::merge(sums[0], sums[lane]);
  return sums[0];
}

}  // namespace

template <class Fold>
void reduce(const Reduction<Fold>& job) {
  constexpr int64_t chunkLength = ReductionPolicy::chunkLength;
  const int64_t length = job.extent.length;
  const int64_t chunks = divideUp(length, chunkLength);
  const int64_t tasks = chunks * job.resultCount();
  std::vector<typename Fold::Sum> sums(tasks);
#pragma omp parallel for if (length * job.resultCount() > 2 * chunkLength)
  for (int64_t task = 0; task < tasks; ++task) {
    const int64_t top = task % chunks * chunkLength;
    sums[task] = sumChunk(job.fold, job.firstOf(task / chunks) + top,
                          job.secondOf(task / chunks) + top, lesser(chunkLength, length - top));
  }
  for (int64_t result = 0; result < job.resultCount(); ++result) {
    // In pairs, so that the rounding error grows only with the logarithm of the length.
    auto* own = sums.data() + result * chunks;
    for (int64_t gap = 1; gap < chunks; gap *= 2) {
      for (int64_t chunk = 0; chunk + gap < chunks; chunk += 2 * gap) {
        own[chunk] = Fold::merge(own[chunk], own[chunk + gap]);
      }
    }
    job.results[result] = Fold::finish(chunks > 0 ? own[0] : typename Fold::Sum{});
  }
}

#define SPGPU_STAMP_FOLD(Fold) template void reduce(const Reduction<Fold>&);
#define SPGPU_STAMP(T) SPGPU_FOR_EACH_FOLD(SPGPU_STAMP_FOLD, T)
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::host
