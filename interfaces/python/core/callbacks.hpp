// Python's callables during one solve. No object keeps them longer, where the garbage collector
// could not see them.
#pragma once

#include <chrono>
#include <exception>

#include "interfaces/python/core/call.hpp"

namespace spgpu::python {

class Callbacks {
 public:
  enum Role : uint8_t { matrix, mass, preconditioner, monitor };

  /// A spgpuSolverApply_t.
  template <Role role>
  static spgpuStatus_t apply(void* data, spgpuHandle_t /*handle*/, int64_t count, const void* x,
                             int64_t ldx, void* y, int64_t ldy) {
    auto& self = *static_cast<Callbacks*>(data);
    const bool hasFailed = self.stops([&] {
      self.callables_[size_t{role}](count, reinterpret_cast<Address>(x), ldx,
                                    reinterpret_cast<Address>(y), ldy);
      return false;
    });
    return hasFailed ? SPGPU_UNSPECIFIED : SPGPU_SUCCESS;
  }

  /// A spgpuSolverMonitor_t. Even without a callable it listens for Ctrl-C, but seldom, since it
  /// must wait for the GIL.
  static int hear(void* data, int64_t column, int64_t iteration, double /*residual*/,
                  double relativeResidual) {
    auto& self = *static_cast<Callbacks*>(data);
    if (!self.hasMonitor_ && Clock::now() < self.nextCheck_) return 0;
    self.nextCheck_ = Clock::now() + std::chrono::milliseconds(100);
    return self.stops([&] {
      checkInterruptions();
      return self.hasMonitor_ &&
             nb::cast<bool>(self.callables_[size_t{monitor}](column, iteration, relativeResidual));
    });
  }

  /// Runs solve(handle) with a callable or None for each role. Returns why it has not converged,
  /// which is empty if it has. `alsoEnds` is a further status that leaves results.
  template <class Solve>
  std::string during(const Call& call, const nb::tuple& callables, spgpuStatus_t alsoEnds,
                     const Solve& solve) {
    requireIdle();
    callables_ = callables;
    hasMonitor_ = !callables[size_t{monitor}].is_none();
    const spgpuStatus_t status = call.attempt(solve);
    callables_ = {};
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    if (status == SPGPU_NOT_CONVERGED || status == alsoEnds) return spgpuErrorMessage();
    check(status);
    return {};
  }

  void requireIdle() const {
    if (callables_.is_valid())
      throw std::runtime_error("this solver is in the middle of a solve; it takes one at a time");
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// An exception must not pass through the library, so it waits here.
  template <class Body>
  bool stops(const Body& body) {
    if (failure_) return true;
    const nb::gil_scoped_acquire gil;
    try {
      return body();
    } catch (...) {
      failure_ = std::current_exception();
      return true;
    }
  }

  nb::handle callables_;
  bool hasMonitor_ = false;
  Clock::time_point nextCheck_;
  std::exception_ptr failure_;
};

}  // namespace spgpu::python
