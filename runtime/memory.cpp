#include "runtime/memory.hpp"

#include <cuda_runtime_api.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>

#include "runtime/cuda_driver.hpp"
#include "runtime/error.hpp"
#include "runtime/graph_builder.hpp"
#include "runtime/pool.hpp"
#include "runtime/staging.hpp"

namespace spgpu {
namespace {

constexpr int64_t hostAlignment = 64;
// Asking what is free costs more than an allocation smaller than this.
constexpr double bytesWorthAsking = 1e9;
constexpr double beyondAnyMemory = 1e15;  // In kB, and still countable in bytes.

std::optional<double> numberAfter(const char* key, const std::string& path) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  double number = 0;
  for (std::string word; file >> word;) {
    if (word == key && file >> number) return number;
  }
  return {};
}

// Linux grants nearly any allocation and kills the process later, so ask first.
double freeHostBytes() {
  double bytes = 1024 * numberAfter("MemAvailable:", "/proc/meminfo").value_or(beyondAnyMemory);
  // Of what a container holds, only the memory without a file behind it cannot be taken back.
  for (const auto& [limitFile, usageFile, key] :
       {std::array{"memory.max", "memory.stat", "anon"},
        {"memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"}}) {
    const std::string folder = "/sys/fs/cgroup/";
    double limit = 0;
    if (std::ifstream(folder + limitFile) >> limit) {
      bytes = lesser(bytes, limit - numberAfter(key, folder + usageFile).value_or(0));
    }
  }
  return bytes;
}

double freeBytes(int device) {
  if (device == hostDevice) return freeHostBytes();
  size_t free = 0;
  size_t total = 0;
  checkCuda(cudaMemGetInfo(&free, &total), "report the free memory");
  return static_cast<double>(free + spareBytesInPool());
}

/// What idle pools keep does not count as free, but the driver takes it back for an allocation.
bool isGrantedAnyway(int device, double bytes) {
  if (device == hostDevice || bytes > static_cast<double>(memoryBytesOf(device))) return false;
  void* trial = nullptr;
  if (cudaMalloc(&trial, static_cast<size_t>(bytes)) == cudaSuccess)
    return cudaFree(trial) == cudaSuccess;
  cudaGetLastError();
  return false;
}

void* allocateOnHost(int64_t bytes) {
  constexpr int64_t hugePage = 1 << 21;
  void* pointer = std::aligned_alloc(hostAlignment, roundUp(bytes, hostAlignment));
  if (pointer == nullptr || bytes < 2 * hugePage) return pointer;
  // The first touch of small pages costs more than most passes over the array.
  const int64_t head = -reinterpret_cast<intptr_t>(pointer) & (hugePage - 1);
  madvise(static_cast<char*>(pointer) + head, (bytes - head) / hugePage * hugePage, MADV_HUGEPAGE);
  return pointer;
}

int attributeOf(int device, cudaDeviceAttr attribute) {
  int value = 0;
  checkCuda(cudaDeviceGetAttribute(&value, attribute, device), "describe the device");
  return value;
}

}  // namespace

void* allocate(const Queue& queue, int64_t bytes) {
  if (bytes == 0) return nullptr;
  const int device = queue.device;
  void* pointer = nullptr;
  if (device == hostDevice) {
    requireRoom(device, static_cast<double>(bytes), "an array");
    pointer = allocateOnHost(bytes);
  } else if (const cudaError_t result = allocateOnGpu(queue, &pointer, bytes);
             result == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    pointer = nullptr;
  } else {
    checkCuda(result, "allocate memory");
  }
  if (pointer == nullptr) {
    fail(Status::outOfMemory, "cannot allocate ", describeBytes(static_cast<double>(bytes)), " on ",
         describeDevice(device));
  }
  return pointer;
}

void release(int device, void* pointer) noexcept {
  if (pointer == nullptr) return;
  if (device == hostDevice) {
    std::free(pointer);
    return;
  }
  const DeviceScope scope(device);
  if (releaseOnGpu(device, pointer) != cudaSuccess) cudaGetLastError();  // It may have been reset.
}

void requireRoom(int device, double bytes, std::string_view what) {
  if (bytes < bytesWorthAsking) return;
  const double free = freeBytes(device);
  if (bytes > free && !isGrantedAnyway(device, bytes)) {
    fail(Status::outOfMemory, what, " needs ", describeBytes(bytes), ", but ",
         describeDevice(device), " has ", describeBytes(free), " free");
  }
}

int sharedBytesPerBlock(int device) {
  return attributeOf(device, cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

int cacheBytesOf(int device) {
  return attributeOf(device, cudaDevAttrL2CacheSize);
}

int64_t memoryBytesOf(int device) {
  if (device == hostDevice) return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  size_t bytes = 0;
  checkCuda(static_cast<cudaError_t>(cudaDriver().totalMemory(&bytes, device)),
            "describe the device");
  return static_cast<int64_t>(bytes);
}

void queueCopy(const Queue& queue, void* destination, const void* source, int64_t bytes) {
  if (queue.onHost() || bytes == 0) return copyBytes(queue, destination, source, bytes);
  checkCuda(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDeviceToDevice, queue.stream),
            "copy");
}

void copyBytes(const Queue& queue, void* destination, const void* source, int64_t bytes) {
  if (bytes == 0) return;
  int device = queue.device;
  // The host has no GPU of its own, and the current one may be a GPU that the program never uses.
  if (device == hostDevice)
    device = greater(residenceOf(destination).device, residenceOf(source).device);
  if (device == hostDevice) {
    std::memmove(destination, source, bytes);
    return;
  }
  const DeviceScope scope(device);
  scope.check();
  const Queue onGpu{device, queue.stream, queue.graph};
  if (readBackInScope(onGpu, destination, source, bytes) ||
      copyByStaging(onGpu, destination, source, bytes))
    return;
  checkCuda(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, queue.stream), "copy");
  onGpu.wait();
}

void fillBytes(const Queue& queue, void* destination, int byte, int64_t bytes) {
  if (bytes == 0) return;
  if (queue.graph != nullptr) return queue.graph->addFill(destination, byte, bytes);
  if (!queue.onHost()) {
    checkCuda(cudaMemsetAsync(destination, byte, bytes, queue.stream), "fill memory");
    return;
  }
  constexpr int64_t chunk = 1 << 20;
#pragma omp parallel for if (bytes > chunk)
  for (int64_t first = 0; first < bytes; first += chunk) {
    std::memset(static_cast<char*>(destination) + first, byte, lesser(chunk, bytes - first));
  }
}

MemoryTally& memoryTally() {
  thread_local MemoryTally tally;
  return tally;
}

}  // namespace spgpu
