// Passes over a dense block.
#include "formats/ranking.hpp"
#include "kernels/common/access.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/product/product.hpp"

namespace spgpu::cuda {
namespace {

struct BlockPolicy {
  static constexpr int threads = 256;
  static constexpr int itemsPerThread = 4;
  static constexpr int tileItems = threads * itemsPerThread;
};

/// A block turns 2^rowBits rows around in shared memory, so that both its reads and its writes
/// are whole lines.
template <class T>
__global__ void __launch_bounds__(BlockPolicy::threads)
    packKernel(const Packing<T> packing, const int rowBits) {
  using Columns = Packet<T, widestPacket<T>>;
  extern __shared__ ulonglong2 shared[];
  auto* tile = reinterpret_cast<Columns*>(shared);
  const unsigned packets = packing.width / widestPacket<T>;
  const unsigned pitch = packets | 1;  // Odd, so that a column of the tile meets every bank.
  const int64_t top = int64_t{blockIdx.x} << rowBits;
  const bool byRow = packing.source.columnStride == 1;

  awaitEarlierKernels();
  Columns columns[BlockPolicy::itemsPerThread];
  unsigned places[BlockPolicy::itemsPerThread];
#pragma unroll
  for (int item = 0; item < BlockPolicy::itemsPerThread; ++item) {
    const unsigned index = item * BlockPolicy::threads + threadIdx.x;
    const unsigned row = byRow ? index / packets : index & ((1 << rowBits) - 1);
    const unsigned packet = byRow ? index % packets : index >> rowBits;
    const bool wanted = index < packets << rowBits && top + row < packing.rows;
    places[item] = wanted ? row * pitch + packet : ~0U;
#pragma unroll
    for (int element = 0; element < widestPacket<T>; ++element) {
      const int column = packet * widestPacket<T> + element;
      columns[item][element] = loadIf<Access::streamed>(wanted && column < packing.count,
                                                        packing.source.at(top + row, column));
    }
  }
#pragma unroll
  for (int item = 0; item < BlockPolicy::itemsPerThread; ++item) {
    if (places[item] != ~0U) store<Access::plain>(tile + places[item], columns[item]);
  }
  __syncthreads();
#pragma unroll
  for (int item = 0; item < BlockPolicy::itemsPerThread; ++item) {
    const unsigned index = item * BlockPolicy::threads + threadIdx.x;
    const unsigned row = index / packets;
    const unsigned packet = index % packets;
    if (row >> rowBits != 0 || top + row >= packing.rows) continue;
    const int64_t target = packing.targetOf(top + row);
    if (target == Ranking::unused) continue;
    store<Access::plain>(reinterpret_cast<Columns*>(packing.packed) + target * packets + packet,
                         load<Access::plain>(tile + row * pitch + packet));
  }
}

/// The reverse, into column-major blocks.
template <class T>
__global__ void __launch_bounds__(BlockPolicy::threads)
    unpackKernel(const Unpacking<T> unpacking, const int rowBits) {
  using Columns = Packet<T, widestPacket<T>>;
  constexpr int items = BlockPolicy::itemsPerThread;
  extern __shared__ ulonglong2 shared[];
  auto* tile = reinterpret_cast<Columns*>(shared);
  const unsigned packets = unpacking.width / widestPacket<T>;
  const unsigned pitch = packets | 1;
  const int64_t top = int64_t{blockIdx.x} << rowBits;
  const auto rows = static_cast<unsigned>(lesser<int64_t>(unpacking.rows - top, 1 << rowBits));
  const auto indexOf = [](int item) { return item * BlockPolicy::threads + threadIdx.x; };

  awaitEarlierKernels();
  const Columns* source = reinterpret_cast<const Columns*>(unpacking.packed) + top * packets;
  unrolled<items>([&](int item) {
    const unsigned row = indexOf(item) / packets;
    const unsigned packet = indexOf(item) % packets;
    if (row < rows && packet * widestPacket<T> < unpacking.count)
      startCopy(tile + row * pitch + packet, source + indexOf(item), true);
  });
  closeCopies();
  awaitCopies<0>();
  __syncthreads();
  const Epilogue<T>& epilogue = unpacking.epilogue;
  unrolled<items>([&](int item) {
    const unsigned row = indexOf(item) & ((1 << rowBits) - 1);
    const unsigned packet = indexOf(item) >> rowBits;
    if (row >= rows || packet * widestPacket<T> >= unpacking.count) return;
    const Columns sums = load<Access::plain>(tile + row * pitch + packet);
    const int64_t target = epilogue.targetOf(top + row);
    unrolled<widestPacket<T>>([&](int element) {
      const int column = packet * widestPacket<T> + element;
      if (column >= unpacking.count) return;
      const T old = loadIf<Access::streamed>(epilogue.readsY(), epilogue.y.at(target, column));
      store<Access::streamed>(epilogue.z.at(target, column), epilogue.combine(sums[element], old));
    });
  });
}

/// One column has nothing to turn around, and is only moved to its ranks.
template <class T>
__global__ void __launch_bounds__(BlockPolicy::threads) packVectorKernel(const Packing<T> packing) {
  constexpr int items = BlockPolicy::itemsPerThread;
  const int64_t first = int64_t{blockIdx.x} * BlockPolicy::tileItems + threadIdx.x;
  int targets[items];
  T elements[items];
  awaitEarlierKernels();
  unrolled<items>([&](int item) {
    const int64_t row = first + item * BlockPolicy::threads;
    targets[item] =
        loadIf<Access::streamed>(row < packing.rows, packing.ranks + row, Ranking::unused);
    elements[item] = loadIf<Access::streamed>(row < packing.rows, packing.source.at(row, 0));
  });
  unrolled<items>([&](int item) {
    if (targets[item] != Ranking::unused)
      store<Access::plain>(packing.packed + targets[item], elements[item]);
  });
}

template <class T>
__global__ void scaleKernel(const int64_t rows, const int64_t count, const Epilogue<T> epilogue) {
  awaitEarlierKernels();
  const bool byRow = epilogue.z.rowStride > epilogue.z.columnStride;
  for (int64_t index = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; index < rows * count;
       index += int64_t{gridDim.x} * blockDim.x) {
    const int64_t row = epilogue.targetOf(byRow ? index / count : index % rows);
    const int64_t column = byRow ? index % count : index / rows;
    const T old = loadIf<Access::updated>(epilogue.readsY(), epilogue.y.at(row, column));
    store<Access::plain>(epilogue.z.at(row, column), epilogue.combine(T{}, old));
  }
}

template <class T, class Job>
void launchTurning(Launcher launcher, void (*kernel)(Job, int), const Job& job) {
  const int packets = job.width / widestPacket<T>;
  const int rowBits = bitsFor(BlockPolicy::tileItems) - bitsFor(packets);
  launch(launcher, kernel,
         {divideUp(job.rows, 1 << rowBits), BlockPolicy::threads,
          ((packets | 1) << rowBits) * widestAccess},
         job, rowBits);
}

}  // namespace

template <class T>
void pack(Launcher launcher, const Packing<T>& packing) {
  if (packing.width == 1 && packing.ranks != nullptr) {
    return launch(launcher, packVectorKernel<T>,
                  {divideUp(packing.rows, BlockPolicy::tileItems), BlockPolicy::threads}, packing);
  }
  launchTurning<T>(launcher, packKernel<T>, packing);
}

template <class T>
void unpack(Launcher launcher, const Unpacking<T>& unpacking) {
  launchTurning<T>(launcher, unpackKernel<T>, unpacking);
}

template <class T>
void scale(Launcher launcher, int64_t rows, int64_t count, const Epilogue<T>& epilogue) {
  const int64_t blocks = divideUp(rows * count, BlockPolicy::threads);
  launch(launcher, scaleKernel<T>, {lesser(blocks, mostBlocks), BlockPolicy::threads}, rows, count,
         epilogue);
}

#define SPGPU_STAMP(T)                                 \
  template void pack(Launcher, const Packing<T>&);     \
  template void unpack(Launcher, const Unpacking<T>&); \
  template void scale(Launcher, int64_t, int64_t, const Epilogue<T>&);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)
template void scale(Launcher, int64_t, int64_t, const Epilogue<int>&);

}  // namespace spgpu::cuda
