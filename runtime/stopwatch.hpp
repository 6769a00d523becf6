#pragma once

#include <chrono>

#include "runtime/queue.hpp"

namespace spgpu {

/// In microseconds by the host's clock, from an idle queue to an idle queue.
template <class Work>
double timeOnce(const Queue& queue, const Work& work) {
  queue.wait();
  const auto start = std::chrono::steady_clock::now();
  work();
  queue.wait();
  const auto elapsed = std::chrono::steady_clock::now() - start;
  return std::chrono::duration<double, std::micro>(elapsed).count();
}

}  // namespace spgpu
