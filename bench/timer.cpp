#include "bench/timer.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "runtime/buffer.hpp"
#include "runtime/error.hpp"

namespace spgpu::bench {
namespace {

struct TimingPolicy {
  static constexpr int batches = 5;
  static constexpr double batchMicroseconds = 3000;
  /// Short calls wait for the host, whose other work can slow it for tens of milliseconds.
  static constexpr double shortMicroseconds = 40;
  static constexpr int batchesOfShortCalls = 21;
  static constexpr double runsMicroseconds = 150000;
  static constexpr int64_t deviceCopyBytes = int64_t{1} << 30;
  static constexpr int64_t hostCopyBytes = int64_t{1} << 27;
};

using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

Event createEvent() {
  cudaEvent_t event = nullptr;
  checkCuda(cudaEventCreate(&event), "create an event");
  return {event, cudaEventDestroy};
}

double timeBatch(const Queue& queue, const Work& work, int calls) {
  const Work batch = [&] {
    for (int call = 0; call < calls; ++call) work();
  };
  if (queue.onHost()) return timeOnce(queue, batch) / calls;
  const Event start = createEvent();
  const Event stop = createEvent();
  checkCuda(cudaEventRecord(start.get(), queue.stream), "record an event");
  batch();
  checkCuda(cudaEventRecord(stop.get(), queue.stream), "record an event");
  queue.wait();
  float milliseconds = 0;
  checkCuda(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "read an event");
  return 1000.0 * milliseconds / calls;
}

/// Warms up, and returns how many calls make a batch.
int callsInBatch(const Queue& queue, const Work& work) {
  const auto callsFor = [](double each) {
    return 1 + static_cast<int>(TimingPolicy::batchMicroseconds / std::max(each, 1.0));
  };
  // A lone short call is mostly latency, so a second, longer warm-up corrects the estimate.
  const int calls = callsFor(timeBatch(queue, work, 1));
  return calls > 1 ? callsFor(timeBatch(queue, work, calls)) : calls;
}

void copyWithThreads(const Bytes& destination, const Bytes& source) {
  constexpr int64_t chunk = 1 << 20;
#pragma omp parallel for
  for (int64_t first = 0; first < source.size(); first += chunk) {
    std::memcpy(destination.data() + first, source.data() + first, chunk);
  }
}

}  // namespace

double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return samples.at(samples.size() / 2);
}

double timeRuns(const Queue& queue, const Work& reset, const Work& work) {
  const auto run = [&] {
    reset();
    return timeOnce(queue, work);
  };
  const double fitting = TimingPolicy::runsMicroseconds / run();
  std::vector<double> samples(
      static_cast<int>(lesser<double>(fitting, TimingPolicy::batchesOfShortCalls)) | 1);
  std::generate(samples.begin(), samples.end(), run);
  return median(samples);
}

std::vector<double> timeInTurns(const Queue& queue, const std::vector<Work>& works) {
  std::vector<int> calls(works.size());
  std::transform(works.begin(), works.end(), calls.begin(),
                 [&](const Work& work) { return callsInBatch(queue, work); });
  const bool isShort = calls[0] * TimingPolicy::shortMicroseconds > TimingPolicy::batchMicroseconds;
  const int batches =
      isShort && !queue.onHost() ? TimingPolicy::batchesOfShortCalls : TimingPolicy::batches;
  std::vector<std::vector<double>> samples(works.size());
  for (int batch = 0; batch < batches; ++batch) {
    for (size_t turn = 0; turn < works.size(); ++turn) {
      samples[turn].push_back(timeBatch(queue, works[turn], calls[turn]));
    }
  }
  std::vector<double> times(works.size());
  std::transform(samples.begin(), samples.end(), times.begin(), median);
  return times;
}

double timeRepeated(const Queue& queue, const Work& work) {
  return timeInTurns(queue, {work})[0];
}

double measureCopySpeed(const Queue& queue) {
  const int64_t bytes =
      queue.onHost() ? TimingPolicy::hostCopyBytes : TimingPolicy::deviceCopyBytes;
  const auto source = Bytes::filled(queue, bytes, 0x5a);
  const auto destination = Bytes::filled(queue, bytes, 0);
  const double time = timeRepeated(queue, [&] {
    if (queue.onHost()) return copyWithThreads(destination, source);
    checkCuda(cudaMemcpyAsync(destination.data(), source.data(), bytes, cudaMemcpyDeviceToDevice,
                              queue.stream),
              "copy");
  });
  return 2 * static_cast<double>(bytes) / time;
}

}  // namespace spgpu::bench
