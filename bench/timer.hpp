// All times are in microseconds.
#pragma once

#include <functional>
#include <vector>

#include "runtime/stopwatch.hpp"

namespace spgpu::bench {

using Work = std::function<void()>;

double median(std::vector<double> samples);

/// The median of several of timeOnce after a warm-up, with `reset` before each. Long work runs
/// once.
double timeRuns(const Queue& queue, const Work& reset, const Work& work);

/// The time of one call among many queued back to back: the median of several warm batches.
double timeRepeated(const Queue& queue, const Work& work);

/// The same for rivals, whose batches alternate so that all meet the same conditions.
std::vector<double> timeInTurns(const Queue& queue, const std::vector<Work>& works);

/// Bytes read plus bytes written in a microsecond, by a copy much larger than any cache.
double measureCopySpeed(const Queue& queue);

}  // namespace spgpu::bench
