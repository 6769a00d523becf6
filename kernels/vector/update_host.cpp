#include "kernels/vector/update.hpp"

namespace spgpu::host {
namespace {
constexpr int64_t chunkLength = 16384;
}

template <class Formula>
void update(const Update<Formula>& job) {
  using T = typename Formula::Value;
  const Extent& extent = job.extent;
  const int64_t chunks = divideUp(extent.length, chunkLength);
#pragma omp parallel for if (extent.length * extent.count > chunkLength)
  for (int64_t task = 0; task < chunks * extent.count; ++task) {
    const int64_t column = task / chunks;
    const int64_t first = task % chunks * chunkLength;
    auto streams = job.streams;
    const auto formula = settle(job.formula, column, streams);
    const int64_t top = column * extent.pitch;
    const int64_t end = top + lesser(first + chunkLength, extent.length);
    for (int64_t index = top + first; index < end; ++index) {
      std::array<T, Formula::operands> values{};
      for (int operand = 0; operand < Formula::operands; ++operand) {
        if (streams[operand].read != nullptr) values[operand] = streams[operand].read[index];
      }
      formula(values);
      for (int operand = 0; operand < Formula::operands; ++operand) {
        if (streams[operand].written != nullptr) streams[operand].written[index] = values[operand];
      }
    }
  }
}

#define SPGPU_STAMP_FORMULA(...) template void update(const Update<__VA_ARGS__>&);
#define SPGPU_STAMP(T) SPGPU_FOR_EACH_FORMULA(SPGPU_STAMP_FORMULA, T)
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)
SPGPU_STAMP_FORMULA(Constant<int>)

}  // namespace spgpu::host
