#include "runtime/context.hpp"

#include <cuda_runtime_api.h>
#include <omp.h>

#include "runtime/error.hpp"
#include "runtime/owned.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

/// Why the GPU cannot be used; empty if it can.
std::string whyUnusable(int device) {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "no CUDA driver is installed";
  }
  int count = 0;
  cudaError_t result = cudaGetDeviceCount(&count);
  if (result == cudaSuccess && device >= count) return text("this machine has ", count, " GPU(s)");
  if (result == cudaSuccess) {
    const DeviceScope scope(device);
    int architecture = 0;
    result = probeDeviceCode(architecture);
  }
  if (result == cudaSuccess) return {};
  cudaGetLastError();
  return cudaGetErrorString(result);
}

/// The static library runs on the runtime of the program, which may come from another toolkit.
void requireOwnRuntime() {
  int linked = 0;
  if (cudaRuntimeGetVersion(&linked) != cudaSuccess) {
    cudaGetLastError();
  } else if (linked / 1000 != CUDART_VERSION / 1000) {
    fail(Status::unsupported, "libspgpu.a was built with CUDA ", CUDART_VERSION / 1000,
         ", but is linked with the runtime of CUDA ", linked / 1000,
         "; use one toolkit for both, or the shared library");
  }
}

int currentDevice() {
  int device = 0;
  if (cudaGetDevice(&device) == cudaSuccess) return device;
  cudaGetLastError();
  return 0;
}

DeviceProperties hostProperties() {
  DeviceProperties host;
  host.multiProcessorCount = omp_get_max_threads();
  host.name = text("host, ", host.multiProcessorCount, " thread(s)");
  return host;
}

DeviceProperties gpuProperties(int device) {
  cudaDeviceProp gpu{};
  checkCuda(cudaGetDeviceProperties(&gpu, device), "describe the device");
  int architecture = 0;
  checkCuda(probeDeviceCode(architecture), "load a kernel");
  int floatsPerDouble = 0;
  checkCuda(
      cudaDeviceGetAttribute(&floatsPerDouble, cudaDevAttrSingleToDoublePrecisionPerfRatio, device),
      "describe the device");
  int driver = 0;
  checkCuda(cudaDriverGetVersion(&driver), "describe the driver");
  // Graphs have it since CUDA 12.3, and a newer toolkit still runs on the drivers of 12.0.
  const bool overlapsLaunches = architecture >= 90 && lesser(CUDART_VERSION, driver) >= 12030;
  return {gpu.name,
          gpu.warpSize,
          gpu.maxThreadsPerBlock,
          {gpu.maxGridSize[0], gpu.maxGridSize[1], gpu.maxGridSize[2]},
          gpu.multiProcessorCount,
          gpu.major,
          gpu.minor,
          gpu.l2CacheSize,
          static_cast<int>(gpu.sharedMemPerBlockOptin),
          architecture,
          floatsPerDouble,
          overlapsLaunches,
          gpu.pageableMemoryAccess != 0};
}

}  // namespace

Context::Context(int device) {
  if (device < automaticDevice) {
    fail(Status::unspecified, "device is ", device,
         "; use a GPU's number, SPGPU_DEVICE_AUTO or SPGPU_DEVICE_HOST");
  }
  if (device != hostDevice) requireOwnRuntime();
  if (device == automaticDevice) {
    device = currentDevice();
    const std::string cause = whyUnusable(device);
    reason_ = cause.empty() ? "it is the current GPU" : "no usable GPU: " + cause;
    if (!cause.empty()) device = hostDevice;
  } else if (device != hostDevice) {
    const std::string cause = whyUnusable(device);
    if (!cause.empty()) fail(Status::unspecified, "cannot use GPU ", device, ": ", cause);
  }
  const DeviceScope scope(device);
  scope.check();
  properties_ = device == hostDevice ? hostProperties() : gpuProperties(device);
  if (device == hostDevice) return;
  defaultStream_ = createStream();
  queue_ = {device, defaultStream_};
}

Context::~Context() {
  if (!queue_.onHost()) ReleaseOn{queue_.device}(defaultStream_);
}

Scratch& Context::scratch() {
  if (borrowed_.second != nullptr && borrowed_.first == queue_.stream) return *borrowed_.second;
  return queue_.stream == defaultStream_ ? defaultScratch_ : otherScratch_.of(queue_);
}

const Pool& Context::pool() {
  return pool_ ? *pool_ : pool_.emplace(queue_.device, readbackKernel());
}

const Pool& Context::poolFor(int64_t elements) {
  constexpr int64_t manyElements = 1000000;
  static const Pool none(hostDevice);
  return pool_ || elements >= manyElements ? pool() : none;
}

cudaStream_t createStream() {
  cudaStream_t stream = nullptr;
  checkCuda(cudaStreamCreate(&stream), "create a stream");
  return stream;
}

}  // namespace spgpu
