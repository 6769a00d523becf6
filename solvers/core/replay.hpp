// Work that comes round again is put into a CUDA graph, and replayed from then on.
#pragma once

#include <functional>
#include <map>

#include "runtime/context.hpp"
#include "runtime/owned.hpp"

namespace spgpu::solvers {

class Replay {
 public:
  using Work = std::function<void()>;

  /// Queues the work, which must be the same whenever the key is. The first time it runs
  /// directly, so that it can allocate, and a short solve makes no graph.
  void run(Context& context, Scratch& scratch, int key, const Work& work, bool hasCallbacks);

  void forget() { graphs_.clear(); }

 private:
  std::map<int, Owned<cudaGraphExec_t>> graphs_;
};

/// Goes through the work and queues none of it, to find out whether a capture can take it whole.
void rehearse(Context& context, const Replay::Work& work);

}  // namespace spgpu::solvers
