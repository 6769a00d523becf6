#include "runtime/primitives.hpp"

#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

__global__ void probeKernel() {}

__global__ void copyToPage(const unsigned char* source, Readback::Page* page) {
  page->bytes[threadIdx.x] = source[threadIdx.x];
  __threadfence_system();
  __syncthreads();
  if (threadIdx.x == 0) *static_cast<volatile int*>(&page->isFull) = 1;
}

/// For few sizes one block is sooner done than CUB's two launches.
struct SmallScan {
  static constexpr int threads = 512;
  static constexpr int each = 8;
  static constexpr int most = 4 * threads * each;
};

__global__ void __launch_bounds__(SmallScan::threads) scanKernel(int64_t* sizes, int count) {
  using Scan = cub::BlockScan<int64_t, SmallScan::threads>;
  __shared__ Scan::TempStorage storage;
  int64_t before = 0;
  for (int top = 0; top <= count; top += SmallScan::threads * SmallScan::each) {
    const int first = top + static_cast<int>(threadIdx.x) * SmallScan::each;
    int64_t own[SmallScan::each];
    for (int rank = 0; rank < SmallScan::each; ++rank)
      own[rank] = first + rank < count ? sizes[first + rank] : 0;
    int64_t total = 0;
    Scan(storage).ExclusiveSum(own, own, total);
    for (int rank = 0; rank < SmallScan::each; ++rank) {
      if (first + rank <= count) sizes[first + rank] = before + own[rank];
    }
    before += total;
    __syncthreads();
  }
}

/// CUB is called twice: to size its workspace, then to work.
template <class Algorithm>
void runWithWorkspace(const Queue& queue, const char* action, const Algorithm& algorithm) {
  size_t bytes = 0;
  checkCuda(algorithm(nullptr, bytes), action);
  const Bytes workspace(queue, greater<int64_t>(bytes, 1));
  checkCuda(algorithm(workspace.data(), bytes), action);
}

void sortOnDevice(const Queue& queue, Buffer<uint64_t>& keys, Buffer<int64_t>& origins,
                  int firstBit, int endBit) {
  Buffer<uint64_t> spareKeys(queue, keys.size());
  Buffer<int64_t> spareOrigins(queue, keys.size());
  cub::DoubleBuffer<uint64_t> keyPair(keys.data(), spareKeys.data());
  cub::DoubleBuffer<int64_t> originPair(origins.data(), spareOrigins.data());
  runWithWorkspace(queue, "sort", [&](void* workspace, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(workspace, bytes, keyPair, originPair, keys.size(),
                                           firstBit, endBit, queue.stream);
  });
  if (keyPair.selector != 0) keys = std::move(spareKeys);
  if (originPair.selector != 0) origins = std::move(spareOrigins);
}

}  // namespace

int64_t sizesToOffsets(const Queue& queue, int64_t* sizes, int64_t count, int longestPiece) {
  if (!queue.onHost() && count < lesser(SmallScan::most, longestPiece)) {
    launchKernel(queue, scanKernel, {1, SmallScan::threads}, false, sizes, static_cast<int>(count));
    return fetch(queue, sizes + count);
  }
  fillBytes(queue, sizes + count, 0, sizeof *sizes);
  if (queue.onHost()) {
    host::scan(sizes, count + 1);
    return sizes[count];
  }
  int64_t total = 0;
  for (int64_t first = 0; first <= count; first += longestPiece) {
    const auto length = static_cast<int>(lesser<int64_t>(longestPiece, count + 1 - first));
    int64_t* piece = sizes + first;
    const int64_t lastSize = first + length <= count ? fetch(queue, piece + length - 1) : 0;
    runWithWorkspace(queue, "scan", [&](void* workspace, size_t& bytes) {
      return cub::DeviceScan::ExclusiveScan(workspace, bytes, piece, piece, std::plus<int64_t>(),
                                            total, length, queue.stream);
    });
    total = fetch(queue, piece + length - 1) + lastSize;
  }
  return total;
}

Buffer<int64_t> sortKeys(const Queue& queue, Buffer<uint64_t>& keys, int bits, int sortedBits) {
  Buffer<int64_t> origins(queue, keys.size());
  int64_t* origin = origins.data();
  forEach(queue, keys.size(), [=] SPGPU_HOST_DEVICE(int64_t index) { origin[index] = index; });
  if (keys.size() < 2 || bits == sortedBits) return origins;
  if (queue.onHost()) {
    host::sort(keys, origins, sortedBits, bits);
  } else {
    sortOnDevice(queue, keys, origins, sortedBits, bits);
  }
  return origins;
}

Readback::Kernel readbackKernel() {
  return copyToPage;
}

cudaError_t probeDeviceCode(int& architecture) {
  cudaFuncAttributes attributes{};
  const cudaError_t result = cudaFuncGetAttributes(&attributes, probeKernel);
  architecture = attributes.ptxVersion;
  return result;
}

}  // namespace spgpu
