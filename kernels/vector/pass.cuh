// One pass over several vectors, which updates them and takes sums at once, on either back end.
// A step says how:
//   begin(): reads its scalars, which lie on the device, and says whether there is work to do;
//   operator()(sums, element...): gets one element of each vector, and may change it;
//   Sums: a struct of doubles with a +, or NoSums;
//   conclude(sums): gets the totals, on one thread.
// The length alone decides the order of the sums.
#pragma once

#include <utility>
#include <vector>

#include "kernels/common/launch.cuh"
#include "kernels/common/merge.cuh"
#include "kernels/vector/update.hpp"

namespace spgpu {

struct NoSums {};

template <class Step>
constexpr bool takesSums = !std::is_same_v<typename Step::Sums, NoSums>;

/// Every vector is aligned to the widest access, and padded to a multiple of it.
template <class Step, class T, size_t Operands>
struct Pass {
  int64_t length;
  std::array<Stream<T>, Operands> streams;
  Step step;
  /// Ranks must add up their sums before a step concludes. So one pass leaves its totals here,
  typename Step::Sums* deferred = nullptr;
  /// and a second, of no length, concludes from those here. One kernel serves for all three.
  const typename Step::Sums* resumed = nullptr;

  SPGPU_INLINE void finish(const Step& begun, typename Step::Sums sums) const {
    if (resumed != nullptr) sums = *resumed;
    if (deferred != nullptr) {
      *deferred = sums;
    } else {
      begun.conclude(sums);
    }
  }
};

template <class Step, class Values, size_t... Operand>
SPGPU_INLINE void applyStep(const Step& step, typename Step::Sums& sums, Values& values,
                            std::index_sequence<Operand...> /*operands*/) {
  step(sums, values[Operand]...);
}

namespace host {

template <class Step, class T, size_t Operands>
void runPass(Pass<Step, T, Operands> job) {
  using Sums = typename Step::Sums;
  constexpr int64_t chunkLength = 4096;
  if (!job.step.begin()) return;
  const int64_t chunks = divideUp(job.length, chunkLength);
  std::vector<Sums> parts(chunks);
#pragma omp parallel for firstprivate(job) if (chunks > 4)
  for (int64_t chunk = 0; chunk < chunks; ++chunk) {
    Sums sums{};
    const int64_t end = lesser((chunk + 1) * chunkLength, job.length);
    for (int64_t index = chunk * chunkLength; index < end; ++index) {
      std::array<T, Operands> values{};
      for (size_t operand = 0; operand < Operands; ++operand) {
        if (const T* source = job.streams[operand].read) values[operand] = source[index];
      }
      applyStep(job.step, sums, values, std::make_index_sequence<Operands>());
      for (size_t operand = 0; operand < Operands; ++operand) {
        if (T* target = job.streams[operand].written) target[index] = values[operand];
      }
    }
    parts[chunk] = sums;
  }
  if constexpr (takesSums<Step>) {
    Sums total{};
    for (const Sums& part : parts) total = total + part;
    job.finish(job.step, total);
  }
}

}  // namespace host

namespace cuda {

template <class T, size_t Operands>
struct PassPolicy {
  static constexpr int threads = 256;
  static constexpr int packet = widestPacket<T>;
  static constexpr int rounds = Operands <= 3 ? 2 : 1;  ///< Packets in flight from each vector.
  static constexpr int tileLength = threads * rounds * packet;
  /// Of a pass that takes sums, since one block must merge those of all.
  static constexpr int blocksPerMultiprocessor = 4;
};

template <class Step, class T, size_t Operands, class Policy = PassPolicy<T, Operands>>
__global__ void __launch_bounds__(Policy::threads)
    passKernel(const Pass<Step, T, Operands> job,
               const GridReduction<typename Step::Sums> reduction) {
  using Elements = Packet<T, Policy::packet>;
  using Sums = typename Step::Sums;
  awaitEarlierKernels();
  Step step = job.step;
  const bool works = step.begin();
  Sums sums{};
#pragma unroll 1
  for (int64_t top = int64_t{blockIdx.x} * Policy::tileLength; top < job.length;
       top += int64_t{gridDim.x} * Policy::tileLength) {
    const auto length = static_cast<int>(lesser<int64_t>(job.length - top, Policy::tileLength));
    const auto offsetOf = [](int round) {
      return static_cast<int>(round * Policy::threads + threadIdx.x) * Policy::packet;
    };
    Elements packets[Policy::rounds][Operands];
    unrolled<Policy::rounds * Operands>([&](int index) {
      const int round = index / Operands;
      const T* source = job.streams[index % Operands].read;
      packets[round][index % Operands] = loadIf<Access::updated>(
          source != nullptr && offsetOf(round) < length,
          reinterpret_cast<const Elements*>(source + top + offsetOf(round)));
    });
    if (!works) return;  // Only now, so that the scalars and the vectors are awaited together.
    unrolled<Policy::rounds>([&](int round) {
      unrolled<Policy::packet>([&](int element) {
        if (offsetOf(round) + element >= length) return;
        std::array<T, Operands> values;
        unrolled<Operands>(
            [&](int operand) { values[operand] = packets[round][operand][element]; });
        applyStep(step, sums, values, std::make_index_sequence<Operands>());
        unrolled<Operands>(
            [&](int operand) { packets[round][operand][element] = values[operand]; });
      });
      unrolled<Operands>([&](int operand) {
        T* target = job.streams[operand].written;
        if (target == nullptr || offsetOf(round) >= length) return;
        store<Access::reused>(reinterpret_cast<Elements*>(target + top + offsetOf(round)),
                              packets[round][operand]);
      });
    });
  }
  if constexpr (takesSums<Step>) {
    const auto merge = [](Sums left, Sums right) { return left + right; };
    if (works && mergeBlocks<Policy::threads>(sums, blockIdx.x, reduction, merge))
      job.finish(step, sums);
  }
}

/// Grows the stream's scratch if it must.
template <class Step, class T, size_t Operands>
void runPass(Context& context, const Pass<Step, T, Operands>& job) {
  using Policy = PassPolicy<T, Operands>;
  using Sums = typename Step::Sums;
  const Launcher launcher(context);
  const int64_t blocks = blocksForTiles(
      divideUp(job.length, Policy::tileLength),
      takesSums<Step> ? launcher.multiprocessors * Policy::blocksPerMultiprocessor : mostBlocks);
  Scratch& scratch = context.scratch();
  if (takesSums<Step>) scratch.reserve(context.queue(), {blocks * int64_t{sizeof(Sums)}, 1});
  launch(launcher, passKernel<Step, T, Operands>, {blocks, Policy::threads}, job,
         GridReduction<Sums>{static_cast<unsigned>(blocks),
                             reinterpret_cast<Sums*>(scratch.bytes()), scratch.counters()});
}

}  // namespace cuda
}  // namespace spgpu
