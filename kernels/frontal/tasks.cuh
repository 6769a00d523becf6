// Blocks that work through a list of tasks, within one kernel.
//
// They cannot hang, whichever of them the GPU runs and in whatever order: a block claims a task by
// a ticket once it is running, and waits only for tasks with earlier tickets.
#pragma once

#include "kernels/frontal/frontal.hpp"
#include "kernels/triangular/in_order.cuh"

namespace spgpu::cuda {

/// What the task at hand is about, in shared memory.
struct Claim {
  FrontTask task;
  Front front;
};

/// With the whole block, of which there is one for each task.
template <class Job>
__device__ __forceinline__ const Claim& claimTask(const Job& job) {
  __shared__ Claim claim;
  if (threadIdx.x == 0) {
    claim.task = job.tasks.tasks[atomicAdd(job.progress.ticket(), 1)];
    claim.front = job.tree.fronts[claim.task.front];
  }
  __syncthreads();
  return claim;
}

/// Returns the count once it is at least so high. This thread then sees what has been counted.
__device__ __forceinline__ int awaitCount(const int* counter, int least) {
  for (;;) {
    const int count = acquire(counter);
    if (count >= least) return count;
    while (load<Access::coherent>(counter) < least) __nanosleep(40);
  }
}

/// The threads share the fronts, so a barrier must follow. `tasksOf` gives the number for a front.
template <class Job, class Tasks>
__device__ __forceinline__ void awaitFronts(const Job& job, int first, int end, Tasks tasksOf) {
  for (int front = first + static_cast<int>(threadIdx.x); front < end; front += blockDim.x)
    awaitCount(job.progress.tasksOf(front), tasksOf(job.tree.fronts[front]));
}

/// Ends a task. One thread calls count(), once all that the block has written can be seen.
template <class Count>
__device__ __forceinline__ void finishTask(const Count& count) {
  __syncthreads();
  if (threadIdx.x != 0) return;
  __threadfence();
  count();
}

}  // namespace spgpu::cuda
