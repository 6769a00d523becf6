// The one way in which a kernel is queued: on a stream, or as a node of a graph.
#pragma once

#include <array>

#include "runtime/portable.hpp"
#include "runtime/queue.hpp"

namespace spgpu {

struct Grid {
  int64_t blocks;
  int threads;
  int sharedBytes = 0;
};

struct KernelCall {
  const void* kernel;
  Grid grid;
  void** arguments;
  bool startsEarly;  ///< While the kernel before it ends. It must then wait for that itself.
};

void enqueue(const Queue& queue, const KernelCall& call);

/// Keeps an argument out of the deduction, so that it is converted to the parameter's type.
template <class Parameter>
using ArgumentFor = std::enable_if_t<true, const Parameter&>;

template <class... Parameters>
void launchKernel(const Queue& queue, void (*kernel)(Parameters...), Grid grid, bool startsEarly,
                  ArgumentFor<Parameters>... arguments) {
  std::array<void*, sizeof...(Parameters)> addresses{
      const_cast<void*>(static_cast<const void*>(&arguments))...};
  enqueue(queue, {reinterpret_cast<const void*>(kernel), grid, addresses.data(), startsEarly});
}

/// Loads the kernel, and lets it have so much dynamic shared memory on the current GPU.
void loadKernel(int device, const void* kernel, int sharedBytes);

}  // namespace spgpu
