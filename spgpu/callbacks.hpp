// The functions that a solver can call. Include <spgpu/spgpu.hpp> for them.
#ifndef SPGPU_CALLBACKS_HPP
#define SPGPU_CALLBACKS_HPP

#include <exception>
#include <functional>
#include <memory>
#include <utility>

#include "detail.hpp"

namespace spgpu {
inline namespace v1 {

/// Queues Y = A * X, or a preconditioner's Y = inverse(M) * X, as spgpuSolverApply_t does.
template <class T>
using Apply =
    std::function<void(std::int64_t count, const T* X, std::int64_t ldx, T* Y, std::int64_t ldy)>;

/// An iteration of one column, or of one eigenpair.
struct Progress {
  std::int64_t column;
  std::int64_t iteration;
  double residual;
  double relativeResidual;
};

/// Returns true to end the solve.
using Monitor = std::function<bool(const Progress&)>;

namespace detail {

/// A solver's functions, and their forms for C. An exception cannot pass through C, so it ends the
/// call and waits here.
template <class T>
class Callbacks {
 public:
  Apply<T> a;
  Apply<T> b;
  Apply<T> preconditioner;
  Monitor monitor;

  template <Apply<T> Callbacks::*function>
  static spgpuStatus_t apply(void* data, spgpuHandle_t /*handle*/, std::int64_t count,
                             const void* X, std::int64_t ldx, void* Y, std::int64_t ldy) noexcept {
    auto& self = *static_cast<Callbacks*>(data);
    const bool hasRun = self.run(
        [&] { (self.*function)(count, static_cast<const T*>(X), ldx, static_cast<T*>(Y), ldy); });
    return hasRun ? SPGPU_SUCCESS : SPGPU_UNSPECIFIED;
  }

  static int hear(void* data, std::int64_t column, std::int64_t iteration, double residual,
                  double relativeResidual) noexcept {
    auto& self = *static_cast<Callbacks*>(data);
    bool ends = true;
    self.run([&] { ends = self.monitor({column, iteration, residual, relativeResidual}); });
    return ends ? 1 : 0;
  }

  void rethrow() {
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  }

 private:
  template <class Work>
  bool run(const Work& work) noexcept {
    try {
      if (!thrown_) work();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    return !thrown_;
  }

  std::exception_ptr thrown_;
};

/// Owns them once there are any, at an address that a move of the solver does not change.
template <class T>
class CallbackStore {
 public:
  Callbacks<T>* operator->() { return get(); }
  Callbacks<T>* get() {
    if (!callbacks_) callbacks_ = std::make_unique<Callbacks<T>>();
    return callbacks_.get();
  }

  /// As spgpu::check, for a call that may have run the functions.
  void finish(spgpuStatus_t status) {
    if (callbacks_) callbacks_->rethrow();
    check(status);
  }

 private:
  std::unique_ptr<Callbacks<T>> callbacks_;
};

}  // namespace detail

}  // namespace v1
}  // namespace spgpu

#endif
