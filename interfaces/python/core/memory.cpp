// A device's memory, and DLPack for the arrays of libraries that the package does not know.
#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include "interfaces/python/core/call.hpp"

namespace spgpu::python {
namespace {

class Memory {
 public:
  Memory(int device, int64_t bytes) : device_(device) {
    Call(device, 0).run(
        [&](spgpuHandle_t handle) { return spgpuMalloc(handle_ = handle, &data_, bytes); });
  }
  ~Memory() {
    if (isUsable(device_)) spgpuFree(handle_, data_);
  }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  [[nodiscard]] Address address() const { return reinterpret_cast<Address>(data_); }

  /// A capsule of a dense array, which keeps this alive.
  [[nodiscard]] nb::ndarray<> toDlpack(const std::vector<size_t>& shape, bool isByRow, int code,
                                       int bits) const {
    return {data_,
            shape.size(),
            shape.data(),
            nb::find(this),
            nullptr,
            {static_cast<uint8_t>(code), static_cast<uint8_t>(bits), 1},
            nb::device::cuda::value,
            device_,
            isByRow ? 'C' : 'F'};
  }

 private:
  int device_;
  spgpuHandle_t handle_ = nullptr;  ///< Freeing reads only its device, so it may be in use.
  void* data_ = nullptr;
};

/// It keeps the producer's array alive.
struct Borrowed {
  nb::ndarray<nb::ro> array;

  [[nodiscard]] auto describe() const {
    const auto listOf = [&](const int64_t* first) {
      return std::vector<int64_t>(first, first + array.ndim());
    };
    return std::tuple{reinterpret_cast<Address>(array.data()), listOf(array.shape_ptr()),
                      listOf(array.stride_ptr()), array.dtype().code, array.dtype().bits};
  }
};

void copy(int device, Address stream, Address destination, Address source, int64_t bytes) {
  Call(device, stream).run([&](spgpuHandle_t handle) {
    return spgpuMemcpy(handle, at(destination), at(source), bytes);
  });
}

/// Under capture nothing has run yet, and nothing is waited for.
void synchronize(int device, Address stream) {
  const spgpuStatus_t status = Call(device, stream).attempt(spgpuSynchronize);
  if (status == SPGPU_CUDA_ERROR) check(status);
}

}  // namespace

void bindMemory(nb::module_& module) {
  nb::class_<Memory>(module, "Memory")
      .def(nb::init<int, int64_t>())
      .def_prop_ro("address", &Memory::address)
      .def("to_dlpack", &Memory::toDlpack);
  nb::class_<Borrowed>(module, "Borrowed")
      .def(nb::init<nb::ndarray<nb::ro>>())
      .def("describe", &Borrowed::describe);
  module.def("copy", copy);
  module.def("synchronize", synchronize);
}

}  // namespace spgpu::python
