#include "kernels/common/access.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/vector/update.hpp"

namespace spgpu::cuda {
namespace {

template <class Formula>
struct UpdatePolicy {
  static constexpr int threads = 256;
  static constexpr int bytesPerThread = Formula::operands == 1 ? 64 : 32;  ///< Of each operand.
  static constexpr int perThread = bytesPerThread / sizeof(typename Formula::Value);
  static constexpr int tileLength = threads * perThread;
};

/// The first `length` elements from `top` on, `Count` at a time.
template <class Policy, int Count, class Formula, class T, size_t Operands>
__device__ __forceinline__ void updateTile(const Formula& formula,
                                           const std::array<Stream<T>, Operands>& streams,
                                           int64_t top, int length) {
  using Elements = Packet<T, Count>;
  constexpr int rounds = Policy::perThread / Count;
  const auto offsetOf = [](int round) {
    return static_cast<int>(round * Policy::threads + threadIdx.x) * Count;
  };
  Elements packets[rounds][Operands];
  unrolled<rounds>([&](int round) {
    unrolled<Operands>([&](int operand) {
      const T* source = streams[operand].read;
      packets[round][operand] = loadIf<Access::updated>(
          source != nullptr && offsetOf(round) < length,
          reinterpret_cast<const Elements*>(source + top + offsetOf(round)));
    });
  });
  unrolled<rounds>([&](int round) {
    unrolled<Count>([&](int element) {
      std::array<T, Operands> values;
      unrolled<Operands>([&](int operand) { values[operand] = packets[round][operand][element]; });
      formula(values);
      unrolled<Operands>([&](int operand) { packets[round][operand][element] = values[operand]; });
    });
    unrolled<Operands>([&](int operand) {
      T* target = streams[operand].written;
      if (target == nullptr || offsetOf(round) >= length) return;
      store<Access::reused>(reinterpret_cast<Elements*>(target + top + offsetOf(round)),
                            packets[round][operand]);
    });
  });
}

template <class Formula>
__global__ void __launch_bounds__(UpdatePolicy<Formula>::threads)
    updateKernel(const Update<Formula> job, const unsigned tiles) {
  using Policy = UpdatePolicy<Formula>;
  using T = typename Formula::Value;
  const int64_t column = blockIdx.x / tiles;
  const int64_t first = int64_t{blockIdx.x % tiles} * Policy::tileLength;
  const int64_t top = column * job.extent.pitch + first;
  const auto length =
      static_cast<int>(lesser<int64_t>(job.extent.length - first, Policy::tileLength));
  bool wide = length % widestPacket<T> == 0;
  auto streams = job.streams;
  unrolled<Formula::operands>([&](int operand) {
    wide = wide && rowsAreAligned(streams[operand].read, top) &&
           rowsAreAligned(streams[operand].written, top);
  });

  awaitEarlierKernels();
  const auto formula = settle(job.formula, column, streams);
  if (wide || widestPacket<T> == 1) {
    updateTile<Policy, widestPacket<T>>(formula, streams, top, length);
  } else {
    updateTile<Policy, 1>(formula, streams, top, length);
  }
}

}  // namespace

template <class Formula>
void update(Launcher launcher, const Update<Formula>& job) {
  using Policy = UpdatePolicy<Formula>;
  const auto tiles = static_cast<unsigned>(divideUp(job.extent.length, Policy::tileLength));
  launch(launcher, updateKernel<Formula>, {tiles * job.extent.count, Policy::threads}, job, tiles);
}

#define SPGPU_STAMP_FORMULA(...) template void update(Launcher, const Update<__VA_ARGS__>&);
#define SPGPU_STAMP(T) SPGPU_FOR_EACH_FORMULA(SPGPU_STAMP_FORMULA, T)
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)
SPGPU_STAMP_FORMULA(Constant<int>)

}  // namespace spgpu::cuda
