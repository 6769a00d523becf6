// The named phases of a set-up. Each is a range in a profiler's timeline, and a fact with its time.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "runtime/owned.hpp"
#include "runtime/queue.hpp"

namespace spgpu {

/// Without a profiler it costs two tests of a pointer.
class ProfilerRange {
 public:
  explicit ProfilerRange(const char* name) noexcept;
  ~ProfilerRange();
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
};

/// Times the phases that this thread begins while it lives. On a GPU it goes by events in the
/// stream, so the host need not wait between them.
class Timeline {
 public:
  /// Waits for the queue.
  explicit Timeline(const Queue& queue);
  ~Timeline();
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;

  struct Times {
    double microseconds = 0;
    std::string facts;  ///< How that divides among the names, in the order of their first use.
  };
  /// Waits too. A phase counts until the next one begins.
  [[nodiscard]] Times finish();

 private:
  friend class Phase;
  using Clock = std::chrono::steady_clock;

  struct Mark {
    const char* name;
    Clock::time_point time;
    Owned<cudaEvent_t> event;
  };

  void mark(const char* name);
  [[nodiscard]] static double between(const Mark& first, const Mark& second);

  Queue queue_;
  Timeline* outer_;
  Clock::time_point start_;
  std::vector<Mark> marks_;
  int openPhases_ = 0;
};

/// The name is a literal. Within another phase of the same timeline, only a profiler sees it.
class Phase {
 public:
  explicit Phase(const char* name);
  ~Phase();
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;

 private:
  ProfilerRange range_;
  Timeline* timeline_;
};

/// While it lives, it hears of the phases that this thread begins on a timeline.
class PhaseListener {
 public:
  explicit PhaseListener(std::function<void(const char* name)> hear);
  ~PhaseListener();
  PhaseListener(const PhaseListener&) = delete;
  PhaseListener& operator=(const PhaseListener&) = delete;

 private:
  friend class Timeline;

  std::function<void(const char* name)> hear_;
  const PhaseListener* outer_;
};

/// The result of work(), which is a phase.
template <class Work>
decltype(auto) inPhase(const char* name, const Work& work) {
  const Phase phase(name);
  return work();
}

}  // namespace spgpu
