// Work for the host's threads that may allocate, and so throw. No exception may leave an OpenMP
// region, so the first is kept and thrown again after it.
#pragma once

#include <omp.h>

#include <atomic>
#include <exception>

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

/// Calls body(first, end) for the stretches of that length below `count`, in no order. Within a
/// parallel region they are tasks for its idle threads.
template <class Index, class Body>
void forEachStretch(Index count, int64_t length, const Body& body) {
  if (count == 0) return;
  if (count <= length) return body(Index{0}, count);
  FirstFailure failure;
  const auto run = [&](int64_t first) {
    failure.attempt([&] {
      body(static_cast<Index>(first), static_cast<Index>(lesser<int64_t>(first + length, count)));
    });
  };
  if (omp_in_parallel() != 0) {
#pragma omp taskloop grainsize(1) shared(run)
    for (int64_t first = 0; first < count; first += length) run(first);
  } else {
#pragma omp parallel for schedule(dynamic)
    for (int64_t first = 0; first < count; first += length) run(first);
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
