// One call of the library from Python: its handle, the GIL, and its failure as an exception.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include <memory>

#include "interfaces/calls.hpp"

namespace spgpu::python {

namespace nb = nanobind;

/// Python's side passes arrays and streams as these, and keeps them alive.
using Address = uintptr_t;

inline client::Untyped at(Address address) {
  return {reinterpret_cast<void*>(address)};  // NOLINT(performance-no-int-to-ptr)
}

/// Raises the exception that fits, with the library's message.
void check(spgpuStatus_t status);

/// Borrows one of the device's handles. Those are never destroyed, since a captured graph may point
/// into their scratch. It is made and destroyed with the GIL held.
class Call {
 public:
  Call(int device, Address stream);
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// work(handle), without the GIL.
  template <class Work>
  [[nodiscard]] spgpuStatus_t attempt(const Work& work) const {
    const nb::gil_scoped_release release;
    return work(handle_);
  }
  template <class Work>
  void run(const Work& work) const {
    check(attempt(work));
  }
  /// work(handle, calls), with the calls of that type.
  template <class Work>
  void run(int type, const Work& work) const {
    run([&](spgpuHandle_t handle) {
      return client::withCalls(static_cast<Type>(type),
                               [&](auto calls) { return work(handle, calls); });
    });
  }

 private:
  spgpuHandle_t handle_;
};

/// Raises Ctrl-C, and ends a thread that would outlive the interpreter.
void checkInterruptions();
/// Raises unless this process may use the device's objects.
void requireUsable(int device);
/// A forked child must leave them alone.
bool isUsable(int device) noexcept;

template <class Object>
using Owned = std::shared_ptr<std::remove_pointer_t<Object>>;

template <class Object>
Owned<Object> own(int device, Object object, spgpuStatus_t (*destroy)(Object)) {
  return {object, [=](Object owned) {
            if (isUsable(device)) destroy(owned);
          }};
}

struct Matrix {
  int device;
  Owned<spgpuMatrix_t> owned;
  int type = 0;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t entries = 0;

  operator spgpuMatrix_t() const { return owned.get(); }  // NOLINT(google-explicit-constructor)
};

void bindDevices(nb::module_& module);
void bindMemory(nb::module_& module);
void bindMatrices(nb::module_& module);
void bindSolvers(nb::module_& module);

}  // namespace spgpu::python
