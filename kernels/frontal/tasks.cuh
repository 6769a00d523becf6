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

/// Of the task at hand, in a job that may have two.
__device__ __forceinline__ int& claimedSide() {
  __shared__ int side;
  return side;
}

template <class Job>
__device__ __forceinline__ int drawTask(const Job& job) {
  const int ticket = atomicAdd(job.progress.ticket(), 1);
  if constexpr (Job::isPivoted) claimedSide() = ticket % job.sides();
  return ticket / job.sides();
}

/// With the whole block, of which there is one for each task and side.
template <class Job>
__device__ __forceinline__ const Claim& claimTask(const Job& job) {
  __shared__ Claim claim;
  if (threadIdx.x == 0) {
    claim.task = job.tasks.tasks[drawTask(job)];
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

/// The threads share the fronts, so a barrier must follow.
template <class Job>
__device__ __forceinline__ void awaitFronts(const Job& job, int first, int end) {
  for (int front = first + static_cast<int>(threadIdx.x); front < end; front += blockDim.x)
    awaitCount(job.progress.tasksOf(front), job.sides() * job.tree.fronts[front].tasks);
}

/// Polls until none of the wanted elements is pending. The others become zeros.
template <class T, int Count, class IsWanted, class Address>
__device__ __forceinline__ void awaitElements(T (&elements)[Count], const IsWanted& isWanted,
                                              const Address& addressOf) {
  for (;;) {
    unrolled<Count>([&](int index) {
      elements[index] = loadIf<Access::coherent>(isWanted(index), addressOf(index));
    });
    bool isLate = false;
    unrolled<Count>([&](int index) { isLate = isLate || isPending(elements[index]); });
    if (!isLate) return;
    __nanosleep(20);
  }
}

}  // namespace spgpu::cuda
