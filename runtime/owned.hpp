// CUDA's streams, events, graphs, pools and pinned memory, released with their owner whichever
// device is current.
#pragma once

#include <driver_types.h>

#include <memory>
#include <type_traits>

namespace spgpu {

struct ReleaseOn {
  int device = 0;

  void operator()(void* pinned) const noexcept;
  void operator()(cudaStream_t stream) const noexcept;
  void operator()(cudaEvent_t event) const noexcept;
  void operator()(cudaGraph_t graph) const noexcept;
  void operator()(cudaGraphExec_t graph) const noexcept;
  void operator()(cudaMemPool_t pool) const noexcept;
};

template <class Object>
using Owned = std::unique_ptr<std::remove_pointer_t<Object>, ReleaseOn>;

/// One that does not wait for CUDA's legacy stream. The device must be current.
Owned<cudaStream_t> createSideStream(int device);

}  // namespace spgpu
