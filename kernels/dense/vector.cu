// GEMV. A block takes some outputs, and its threads share each sum. Where outputs are few, the sums
// are split among blocks too, and the same kernel then multiplies the parts by a vector of ones.
#include "kernels/common/access.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/dense/shapes.hpp"

namespace spgpu::cuda {
namespace {

struct VectorPolicy {
  static constexpr int threadBits = 8;
  static constexpr int threads = 1 << threadBits;
  static constexpr int unroll = 8;
  static constexpr int blocksWantedPerMultiprocessor = 32;
  static constexpr int fewestRoundsInPart = 4;
  static constexpr int mostShareBitsAlong = 5;  ///< More would leave no outputs to share x in L1.
  static constexpr int mostShareBitsForParts = 6;
};

template <class T>
struct Division {
  int64_t outputs;  ///< C's elements, column by column.
  int shareBits;
  int64_t partLength;
  T* parts;  ///< Null if there is only one.

  [[nodiscard]] SPGPU_INLINE int outputBits() const { return VectorPolicy::threadBits - shareBits; }
  [[nodiscard]] SPGPU_INLINE int64_t groups() const { return ((outputs - 1) >> outputBits()) + 1; }
};

/// Without data, B is all ones.
template <class T>
__device__ __forceinline__ T sumShare(const Gemm<T>& job, int64_t output, int64_t first,
                                      int64_t end, int shares) {
  constexpr int unroll = VectorPolicy::unroll;
  T sum{};
  for (int64_t inner = first; inner < end; inner += unroll * shares) {
    T values[unroll];
    T factors[unroll];
    unrolled<unroll>([&](int index) {
      const int64_t place = inner + index * shares;
      values[index] = loadIf<Access::reused>(place < end, job.a.at(output, place));
      factors[index] =
          loadIf<Access::reused>(place < end && job.b.data != nullptr, job.b.at(0, place));
    });
    unrolled<unroll>([&](int index) {
      const T value = conjugateIf(job.a.conjugate, values[index]);
      sum = job.b.data == nullptr
                ? sum + value
                : multiplyAdd(value, conjugateIf(job.b.conjugate, factors[index]), sum);
    });
  }
  return sum;
}

template <class T>
__global__ void __launch_bounds__(VectorPolicy::threads)
    vectorKernel(const Gemm<T> job, const Division<T> division, const int64_t tasks) {
  __shared__ T sums[VectorPolicy::threads];
  const int shares = 1 << division.shareBits;
  const int outputs = 1 << division.outputBits();
  // Neighbouring threads read neighbouring elements of A.
  const int share =
      job.a.alongInner ? threadIdx.x & (shares - 1) : threadIdx.x >> division.outputBits();
  const int own =
      job.a.alongInner ? threadIdx.x >> division.shareBits : threadIdx.x & (outputs - 1);
  const int shareStep = job.a.alongInner ? 1 : outputs;

  awaitEarlierKernels();
  for (int64_t task = blockIdx.x; task < tasks; task += gridDim.x) {
    const int64_t part = division.parts != nullptr ? task / division.groups() : 0;
    const int64_t output = (task - part * division.groups()) * outputs + own;
    const int64_t first = part * division.partLength;
    const int64_t end = output < division.outputs ? lesser(first + division.partLength, job.k) : 0;
    T sum = sumShare(job, output, first + share, end, shares);
    for (int gap = shares / 2; gap > 0; gap /= 2) {
      if (share >= gap && share < 2 * gap) sums[threadIdx.x] = sum;
      __syncthreads();
      if (share < gap) sum = sum + sums[threadIdx.x + gap * shareStep];
    }
    if (share == 0 && output < division.outputs) {
      if (division.parts != nullptr) {
        division.parts[part * division.outputs + output] = sum;
      } else {
        const int64_t column = job.n > 1 ? output / job.m : 0;
        job.finish(output - column * job.m, column, sum);
      }
    }
    if (shares > 1) __syncthreads();
  }
}

template <class T>
void launchVector(Context& context, const Gemm<T>& job, const Division<T>& division) {
  const int64_t tasks = division.groups() * divideUp(job.k, division.partLength);
  launch(Launcher(context), vectorKernel<T>, {lesser(tasks, mostBlocks), VectorPolicy::threads},
         job, division, tasks);
}

/// Enough for one round of loads each, up to `most`; and all threads that have no output.
int shareBitsFor(int64_t outputs, int64_t length, int most) {
  return greater(lesser(bitsFor(divideUp(length, VectorPolicy::unroll)), most),
                 VectorPolicy::threadBits - bitsFor(outputs));
}

}  // namespace

template <class T>
void finishParts(Context& context, const Gemm<T>& job, const T* sums, int64_t parts) {
  const int64_t outputs = job.m * job.n;
  const Gemm<T> adding{job.m, job.n,     parts,    {sums, 1, outputs, false},
                       {},    job.alpha, job.beta, job.c};
  launchVector<T>(
      context, adding,
      {outputs, shareBitsFor(outputs, parts, VectorPolicy::mostShareBitsForParts), parts, nullptr});
}

template <class T>
void multiplyVector(Context& context, const Gemm<T>& job) {
  using Policy = VectorPolicy;
  Division<T> division{
      job.m, shareBitsFor(job.m, job.k, job.a.alongInner ? Policy::mostShareBitsAlong : 0), 0,
      nullptr};
  const int64_t round = Policy::unroll << division.shareBits;
  const int64_t wanted =
      divideUp(context.properties().multiProcessorCount * Policy::blocksWantedPerMultiprocessor,
               division.groups());
  division.partLength =
      greater(roundUp(divideUp(job.k, wanted), round), Policy::fewestRoundsInPart * round);
  const int64_t parts = divideUp(job.k, division.partLength);
  if (parts > 1) division.parts = reserveParts(context, job, parts);
  launchVector(context, job, division);
  if (parts > 1) finishParts(context, job, division.parts, parts);
}

#define SPGPU_STAMP(T)                                                    \
  template void finishParts(Context&, const Gemm<T>&, const T*, int64_t); \
  template void multiplyVector(Context&, const Gemm<T>&);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu::cuda
