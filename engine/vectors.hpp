// Vector work on the context's back end.
#pragma once

#include <algorithm>

#include "kernels/vector/reduction.hpp"

namespace spgpu {

template <class Formula>
void update(const Context& context, const Update<Formula>& job) {
  if (context.queue().onHost()) return host::update(job);
  cuda::update(cuda::Launcher(context), job);
}

/// Queues it. The results are left on the device.
template <class Fold>
void reduce(Context& context, const Reduction<Fold>& job) {
  if (context.queue().onHost()) return host::reduce(job);
  cuda::reduce(context, job);
}

/// Waits for it. The kernel writes straight into the host's memory, which saves a copy's latency.
template <class Fold>
void reduceToHost(Context& context, Reduction<Fold> job) {
  if (context.queue().onHost()) return host::reduce(job);
  using Result = typename Fold::Result;
  Result* wanted = job.results;
  job.results =
      static_cast<Result*>(context.pinnedBuffer().reserve(job.resultCount() * sizeof(Result)));
  cuda::reduce(context, job);
  context.queue().wait();
  std::copy_n(job.results, job.resultCount(), wanted);
}

}  // namespace spgpu
