// Work that comes round again is captured in a CUDA graph, and replayed from then on.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "runtime/context.hpp"

namespace spgpu::solvers {

class Replay {
 public:
  /// Queues the work, which must be the same whenever the key is. The first time it runs
  /// directly, so that it can allocate, and a short solve captures nothing.
  void run(Context& context, Scratch& scratch, int key, const std::function<void()>& work);

  void forget() { graphs_.clear(); }

 private:
  struct Release {
    int device;
    void operator()(cudaGraphExec_t graph) const noexcept;
    void operator()(cudaStream_t stream) const noexcept;
  };
  using Graph = std::unique_ptr<CUgraphExec_st, Release>;

  Graph capture(Context& context, Scratch& scratch, const std::function<void()>& work);

  std::map<int, Graph> graphs_;
  /// The caller's stream may be one that cannot be captured, or whose capture other threads' work
  /// on CUDA's legacy stream would ruin.
  std::unique_ptr<CUstream_st, Release> stream_{nullptr, {}};
};

}  // namespace spgpu::solvers
