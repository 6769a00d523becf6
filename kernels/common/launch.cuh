#pragma once

#include "kernels/common/launcher.hpp"
#include "runtime/error.hpp"
#include "runtime/launch.hpp"

namespace spgpu::cuda {

/// Kernels whose work has no such bound loop over their grid.
constexpr int64_t mostBlocks = int64_t{1} << 24;
constexpr int sharedBytesWithoutAsking = 48 * 1024;

/// How many blocks to ask a multiprocessor to hold, which caps the registers of each thread.
constexpr int residentBlocks(int threads, int registers) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
  constexpr int mostThreads = 1024;
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 800 && __CUDA_ARCH__ / 100 != 9 && \
    __CUDA_ARCH__ / 100 != 10
  constexpr int mostThreads = 1536;
#else
  constexpr int mostThreads = 2048;
#endif
  return lesser(65536 / registers, mostThreads) / threads;
}

/// Every kernel calls this before it touches a vector or a value. It may have been started early,
/// which hides the latency of its launch.
__device__ __forceinline__ void awaitEarlierKernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <class... Parameters, class... Arguments>
void launch(Launcher launcher, void (*kernel)(Parameters...), Grid grid,
            const Arguments&... arguments) {
  if (launcher.mode == Mode::load || grid.sharedBytes > sharedBytesWithoutAsking)
    loadKernel(launcher.queue.device, reinterpret_cast<const void*>(kernel), grid.sharedBytes);
  if (launcher.mode == Mode::run && grid.blocks > 0)
    launchKernel(launcher.queue, kernel, grid, launcher.overlaps, arguments...);
}

}  // namespace spgpu::cuda
