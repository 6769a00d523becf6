// Work that comes round again is captured in a CUDA graph, and replayed from then on.
#pragma once

#include <functional>
#include <map>

#include "runtime/context.hpp"
#include "runtime/owned.hpp"

namespace spgpu::solvers {

class Replay {
 public:
  /// Queues the work, which must be the same whenever the key is. The first time it runs
  /// directly, so that it can allocate, and a short solve captures nothing.
  void run(Context& context, Scratch& scratch, int key, const std::function<void()>& work);

  void forget() { graphs_.clear(); }

 private:
  using Graph = Owned<cudaGraphExec_t>;

  Graph capture(Context& context, Scratch& scratch, const std::function<void()>& work);

  std::map<int, Graph> graphs_;
  /// The caller's stream may be one that cannot be captured, or whose capture other threads' work
  /// on CUDA's legacy stream would ruin.
  Owned<cudaStream_t> stream_;
};

}  // namespace spgpu::solvers
