// Work for the host's threads that may allocate, and so throw. No exception may leave an OpenMP
// region, so the first is kept and thrown again after it.
#pragma once

#include <omp.h>

#include <atomic>
#include <exception>
#include <optional>

#include "runtime/portable.hpp"

namespace spgpu {

class FirstFailure {
 public:
  /// Does nothing once something has failed.
  template <class Work>
  void attempt(const Work& work) noexcept {
    try {
      if (!hasFailed_) work();
    } catch (...) {
      if (!hasFailed_.exchange(true)) failure_ = std::current_exception();
    }
  }
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::atomic<bool> hasFailed_{false};
  std::exception_ptr failure_;
};

/// The result of work(), on this thread. Meanwhile the others take the tasks that it makes. They
/// meet at a barrier only once, which matters on a busy machine: there each barrier costs a time
/// slice.
template <class Work>
auto withHostThreads(const Work& work) {
  if (omp_get_level() > 0) return work();
  std::optional<decltype(work())> result;
  FirstFailure failure;
#pragma omp parallel
#pragma omp master
  failure.attempt([&] { result.emplace(work()); });
  failure.rethrow();
  return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): or it has thrown.
}

/// Calls body(first, end) for the stretches of that length below `count`, in no order. Within
/// `withHostThreads`, idle threads help.
template <class Body>
void forEachStretch(int count, int64_t length, const Body& body) {
  if (count == 0) return;
  if (count <= length) return body(0, count);
  FirstFailure failure;
  std::atomic<int64_t> next{0};
  const auto work = [&] {
    for (int64_t first = 0; (first = next.fetch_add(length)) < count;)
      failure.attempt([&] {
        body(static_cast<int>(first), static_cast<int>(lesser<int64_t>(first + length, count)));
      });
  };
  const int64_t helpers = lesser<int64_t>(omp_get_num_threads(), divideUp(count, length)) - 1;
#pragma omp taskgroup
  {
    for (int64_t helper = 0; helper < helpers; ++helper) {
#pragma omp task shared(work)
      work();
    }
    work();
  }
  failure.rethrow();
}

/// Calls body(index) in the same way.
template <class Body>
void forEachInStretches(int count, int64_t length, const Body& body) {
  forEachStretch(count, length, [&](int first, int end) {
    for (int index = first; index < end; ++index) body(index);
  });
}

}  // namespace spgpu
