// The host's threads work through a list of tasks as a GPU's blocks do: each claims the next by a
// ticket, and waits only for earlier ones.
#pragma once

#include <omp.h>

#include <thread>

#include "kernels/frontal/frontal.hpp"
#include "runtime/host_vectors.hpp"

namespace spgpu::host {

inline int threadsFor(const FrontsView& tree) {
  constexpr int fewestColumnsForThreads = 2000;
  return tree.columns < fewestColumnsForThreads ? 1 : omp_get_max_threads();
}

/// Calls body(lanes, thread, task, side), as `withWidestVectors` does.
template <class Job, class Body>
void forEachTask(const Job& job, int threads, const Body& body) {
#pragma omp parallel num_threads(threads)
  withWidestVectors([&](auto lanes) {
    for (;;) {
      const int ticket = __atomic_fetch_add(job.progress.ticket(), 1, __ATOMIC_RELAXED);
      if (ticket / job.sides() >= job.tasks.count) return;
      body(lanes, omp_get_thread_num(), job.tasks.tasks[ticket / job.sides()],
           ticket % job.sides());
    }
  });
}

inline void awaitCount(const int* counter, int least) {
  constexpr int looksBeforeYielding = 20000;
  for (int looks = 0; __atomic_load_n(counter, __ATOMIC_ACQUIRE) < least;) {
    if (looks < looksBeforeYielding) {
      ++looks;
    } else {
      std::this_thread::yield();
    }
  }
}

inline void countOne(int* counter) {
  __atomic_fetch_add(counter, 1, __ATOMIC_ACQ_REL);
}

}  // namespace spgpu::host
