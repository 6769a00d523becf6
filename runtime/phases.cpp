#include "runtime/phases.hpp"

#include <cuda_runtime_api.h>
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/error.hpp"

namespace spgpu {
namespace {

thread_local Timeline* current = nullptr;
thread_local const PhaseListener* listener = nullptr;

using Microseconds = std::chrono::duration<double, std::micro>;

}  // namespace

ProfilerRange::ProfilerRange(const char* name) noexcept {
  nvtxRangePushA(name);
}

ProfilerRange::~ProfilerRange() {
  nvtxRangePop();
}

Timeline::Timeline(const Queue& queue) : queue_(queue), outer_(current) {
  queue.wait();
  start_ = Clock::now();
  current = this;
}

Timeline::~Timeline() {
  current = outer_;
}

/// The first phase gets what the others leave of the whole, so one that is alone needs no event.
void Timeline::mark(const char* name) {
  if (!marks_.empty() && name == marks_.back().name) return;
  if (listener != nullptr && *name != 0) listener->hear_(name);
  Mark& made = marks_.emplace_back(Mark{name, Clock::now(), {}});
  if (queue_.onHost() || marks_.size() == 1) return;
  cudaEvent_t event = nullptr;
  checkCuda(cudaEventCreate(&event), "create an event");
  made.event = {event, ReleaseOn{queue_.device}};
  checkCuda(cudaEventRecord(event, queue_.stream), "record an event");
}

double Timeline::between(const Mark& first, const Mark& second) {
  if (!first.event) return Microseconds(second.time - first.time).count();
  float milliseconds = 0;
  checkCuda(cudaEventElapsedTime(&milliseconds, first.event.get(), second.event.get()),
            "time a phase");
  return 1000.0 * milliseconds;
}

Timeline::Times Timeline::finish() {
  if (marks_.size() > 1) mark("");
  queue_.wait();
  Times times{Microseconds(Clock::now() - start_).count(), {}};
  if (marks_.empty()) return times;
  std::vector<std::pair<std::string_view, double>> sums{{marks_.front().name, times.microseconds}};
  for (size_t index = 1; index + 1 < marks_.size(); ++index) {
    const std::string_view name = marks_[index].name;
    const double length = between(marks_[index], marks_[index + 1]);
    auto sum = std::find_if(sums.begin(), sums.end(), [&](auto& old) { return old.first == name; });
    if (sum == sums.end()) sum = sums.emplace(sum, name, 0);
    sum->second += length;
    sums.front().second -= length;
  }
  for (const auto& [name, sum] : sums)
    times.facts += text("phase-", name, "-microseconds=", std::llround(std::max(sum, 0.0)), '\n');
  return times;
}

PhaseListener::PhaseListener(std::function<void(const char* name)> hear)
    : hear_(std::move(hear)), outer_(std::exchange(listener, this)) {}

PhaseListener::~PhaseListener() {
  listener = outer_;
}

Phase::Phase(const char* name) : range_(name), timeline_(current) {
  if (timeline_ == nullptr) return;
  if (timeline_->openPhases_ == 0) timeline_->mark(name);
  ++timeline_->openPhases_;
}

Phase::~Phase() {
  if (timeline_ != nullptr) --timeline_->openPhases_;
}

}  // namespace spgpu
