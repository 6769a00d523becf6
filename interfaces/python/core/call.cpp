#include "interfaces/python/core/call.hpp"

#include <omp.h>

#include <chrono>
#include <map>
#include <thread>
#include <vector>

namespace spgpu::python {
namespace {

/// The GIL guards it.
struct Process {
  std::map<int, std::vector<spgpuHandle_t>> idleHandles;
  spgpuStatus_t (*enableKlu)(spgpuHandle_t) = nullptr;
  int calls = 0;  ///< That are under way.
  bool hasUsedGpu = false;
  bool hasLostGpu = false;    ///< By a fork,
  bool hasLostLocks = false;  ///< or by one in the middle of a call.
  std::thread::id exitingThread;
};

/// Never destroyed, since objects may be collected after the static destructors.
Process& process() {
  static Process& only = *new Process;
  return only;
}

[[noreturn]] void raise(PyObject* type, const std::string& message) {
  // A message may quote from a file in any encoding.
  const nb::object words = nb::steal(
      PyUnicode_DecodeUTF8(message.data(), static_cast<Py_ssize_t>(message.size()), "replace"));
  if (words.is_valid()) PyErr_SetObject(type, words.ptr());
  throw nb::python_error();
}

void endThreadAtExit() {
  const std::thread::id exiting = process().exitingThread;
  if (exiting != std::thread::id() && exiting != std::this_thread::get_id())
    raise(PyExc_SystemExit, "");
}

spgpuHandle_t createHandle(int device) {
  spgpuHandle_t handle = nullptr;
  check(spgpuCreate(&handle, device));
  if (handle->device != SPGPU_DEVICE_HOST) process().hasUsedGpu = true;
  if (process().enableKlu != nullptr) process().enableKlu(handle);
  return handle;
}

std::tuple<int, std::string, std::string> describeDevice(int device) {
  const bool fallsBack = device == SPGPU_DEVICE_AUTO && process().hasLostGpu;
  if (fallsBack) device = SPGPU_DEVICE_HOST;
  requireUsable(device);
  const std::unique_ptr<const SpgpuHandleStruct, decltype(&spgpuDestroy)> handle(
      createHandle(device), spgpuDestroy);
  const char* name = nullptr;
  const char* reason = nullptr;
  check(spgpuGetDeviceName(handle.get(), &name, &reason));
  return {handle->device, name,
          fallsBack ? "a forked process cannot use its parent's GPU" : reason};
}

void afterFork() {
  // The library does this only once it has been called, but PyTorch may have started the threads.
  omp_set_num_threads(1);
  process().hasLostGpu = process().hasUsedGpu;
  process().hasLostLocks = process().hasLostLocks || process().calls > 0;
}

/// A daemon thread that came back from a call to a finished interpreter would abort the process.
void beforeExit() {
  constexpr int mostMilliseconds = 10000;
  process().exitingThread = std::this_thread::get_id();
  if (process().hasLostLocks) return;
  for (int waited = 0; process().calls > 0 && waited < mostMilliseconds; ++waited) {
    const nb::gil_scoped_release release;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

void check(spgpuStatus_t status) {
  if (status == SPGPU_SUCCESS) return;
  const std::string message = spgpuErrorMessage();
  if (status == SPGPU_INVALID_ARGUMENT) raise(PyExc_ValueError, message);
  if (status == SPGPU_OUTOFMEMORY) raise(PyExc_MemoryError, message);
  if (status == SPGPU_IO_ERROR) raise(PyExc_OSError, message);
  if (status == SPGPU_UNSUPPORTED) raise(PyExc_NotImplementedError, message);
  if (status == SPGPU_BREAKDOWN) raise(PyExc_FloatingPointError, message);
  if (status != SPGPU_NOT_PREPARED) raise(PyExc_RuntimeError, message);
  raise(PyExc_RuntimeError,
        message + ". In Python, make the same call once on the stream that you will capture");
}

bool isUsable(int device) noexcept {
  return !process().hasLostLocks && (device == SPGPU_DEVICE_HOST || !process().hasLostGpu);
}

void requireUsable(int device) {
  if (isUsable(device)) return;
  raise(PyExc_RuntimeError, std::string("this process was forked ") +
                                (process().hasLostLocks ? "in the middle of a call of spgpu"
                                                        : "after its parent had used the GPU") +
                                "; start it with multiprocessing's method 'spawn'");
}

void checkInterruptions() {
  endThreadAtExit();
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

Call::Call(int device, Address stream) {
  endThreadAtExit();
  requireUsable(device);
  std::vector<spgpuHandle_t>& idle = process().idleHandles[device];
  idle.reserve(idle.size() + process().calls + 1);  // So that every call can give its handle back.
  if (idle.empty()) idle.push_back(createHandle(device));
  handle_ = idle.back();
  idle.pop_back();
  spgpuSetStream(handle_, at(stream));
  ++process().calls;
}

Call::~Call() {
  process().idleHandles[handle_->device].push_back(handle_);
  --process().calls;
}

void bindDevices(nb::module_& module) {
  module.def("describe_device", describeDevice);
  module.def("after_fork", afterFork);
  module.def("before_exit", beforeExit);
  module.def("enable_klu", [](Address call) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    process().enableKlu = reinterpret_cast<decltype(Process::enableKlu)>(call);
  });
}

}  // namespace spgpu::python
