// Handles, arrays and matrices. Include <spgpu/spgpu.hpp> for them.
#ifndef SPGPU_MATRIX_HPP
#define SPGPU_MATRIX_HPP

#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

#include "detail.hpp"

namespace spgpu {
inline namespace v1 {

/// Copies share one handle, which goes with the last of them.
class Handle {
 public:
  explicit Handle(int device = SPGPU_DEVICE_AUTO) {
    spgpuHandle_t handle = nullptr;
    check(spgpuCreate(&handle, device));
    handle_.reset(handle, spgpuDestroy);
  }

  [[nodiscard]] spgpuHandle_t get() const noexcept { return handle_.get(); }
  [[nodiscard]] std::string deviceName() const {
    const char* name = nullptr;
    check(spgpuGetDeviceName(get(), &name, nullptr));
    return name;
  }
  void setStream(cudaStream_t stream) const { spgpuSetStream(get(), stream); }
  void synchronize() const { check(spgpuSynchronize(get())); }

 private:
  std::shared_ptr<const SpgpuHandleStruct> handle_;
};

/// Elements of any plain type, on a handle's device. It keeps that handle alive.
template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  /// Uninitialised.
  Array(const Handle& handle, std::int64_t size) : elements_(nullptr, Free{handle}), size_(size) {
    constexpr auto most = static_cast<std::int64_t>(INT64_MAX / sizeof(T));
    void* memory = nullptr;
    check(spgpuMalloc(handle.get(), &memory,
                      size < 0      ? size
                      : size > most ? INT64_MAX
                                    : size * elementBytes));
    elements_.reset(static_cast<T*>(memory));
  }
  Array(const Handle& handle, const std::vector<T>& elements)
      : Array(handle, static_cast<std::int64_t>(elements.size())) {
    upload(elements.data());
  }
  Array(const Handle& handle, std::initializer_list<T> elements)
      : Array(handle, static_cast<std::int64_t>(elements.size())) {
    upload(elements.begin());
  }
  /// A size is a whole number.
  template <class Size, class = std::enable_if_t<std::is_floating_point_v<Size>>>
  Array(const Handle& handle, Size size) = delete;

  [[nodiscard]] T* data() noexcept { return elements_.get(); }
  [[nodiscard]] const T* data() const noexcept { return elements_.get(); }
  [[nodiscard]] std::int64_t size() const noexcept { return elements_ ? size_ : 0; }

  /// Both copy all elements, and have finished on return.
  void upload(const T* source) { copy(data(), source); }
  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> elements(static_cast<std::size_t>(size()));
    copy(elements.data(), data());
    return elements;
  }

 private:
  static constexpr std::int64_t elementBytes = sizeof(T);
  struct Free {
    Handle handle;
    void operator()(T* elements) const noexcept { spgpuFree(handle.get(), elements); }
  };

  void copy(T* destination, const T* source) const {
    if (elements_)
      check(spgpuMemcpy(elements_.get_deleter().handle.get(), destination, source,
                        size_ * elementBytes));
  }

  std::unique_ptr<T, Free> elements_;
  std::int64_t size_;
};

template <class T>
class Matrix {
 public:
  /// Takes over one that a C call has made. One of another type is destroyed, and refused.
  explicit Matrix(spgpuMatrix_t matrix) : matrix_(matrix) {
    spgpuType_t type = detail::typeOf<T>();
    if (matrix != nullptr) check(spgpuMatrixGetType(matrix, &type));
    if (type != detail::typeOf<T>())
      detail::refuse("spgpu::Matrix", "matrix has values of another type");
  }

  template <class Offset, class Index>
  static Matrix fromCsr(const Handle& handle, std::int64_t rows, std::int64_t cols,
                        std::int64_t nnz, const Offset* rowOffsets, const Index* colIndices,
                        const T* values, int baseIndex = 0, detail::Text options = {}) {
    spgpuMatrix_t matrix = nullptr;
    check(spgpuMatrixCreateCsr(handle.get(), &matrix, detail::typeOf<T>(), rows, cols, nnz,
                               detail::indexOf<Offset>(), rowOffsets, detail::indexOf<Index>(),
                               colIndices, values, baseIndex, options.get()));
    return Matrix(matrix);
  }

  template <class Index>
  static Matrix fromCoo(const Handle& handle, std::int64_t rows, std::int64_t cols,
                        std::int64_t nnz, const Index* rowIndices, const Index* colIndices,
                        const T* values, int baseIndex = 0, detail::Text options = {}) {
    spgpuMatrix_t matrix = nullptr;
    check(spgpuMatrixCreateCoo(handle.get(), &matrix, detail::typeOf<T>(), rows, cols, nnz,
                               detail::indexOf<Index>(), rowIndices, colIndices, values, baseIndex,
                               options.get()));
    return Matrix(matrix);
  }

  static Matrix read(const Handle& handle, const std::string& path, detail::Text options = {}) {
    spgpuMatrix_t matrix = nullptr;
    check(spgpuMatrixRead(handle.get(), &matrix, detail::typeOf<T>(), path.c_str(), options.get()));
    return Matrix(matrix);
  }

  [[nodiscard]] spgpuMatrix_t get() const noexcept { return matrix_.get(); }
  [[nodiscard]] std::int64_t rows() const { return std::get<0>(sizes()); }
  [[nodiscard]] std::int64_t cols() const { return std::get<1>(sizes()); }
  [[nodiscard]] std::int64_t nnz() const { return std::get<2>(sizes()); }
  [[nodiscard]] std::string format() const {
    const char* name = nullptr;
    check(spgpuMatrixGetFormat(get(), &name, nullptr));
    return name;
  }

  void setValues(const Handle& handle, const T* values) {
    check(spgpuMatrixSetValues(handle.get(), get(), values));
  }
  void recompute(const Handle& handle) { check(spgpuMatrixRecompute(handle.get(), get())); }
  void setCoordinates(const Handle& handle, spgpuLayout_t layout, std::int64_t nodes,
                      std::int64_t dimensions, const double* coordinates, std::int64_t ld) {
    check(
        spgpuMatrixSetCoordinates(handle.get(), get(), layout, nodes, dimensions, coordinates, ld));
  }
  void setNearNullSpace(const Handle& handle, spgpuLayout_t layout, std::int64_t count,
                        const T* vectors, std::int64_t ld) {
    check(spgpuMatrixSetNearNullSpace(handle.get(), get(), layout, count, vectors, ld));
  }
  void setNullSpace(const Handle& handle, spgpuLayout_t layout, std::int64_t count,
                    const T* vectors, std::int64_t ld) {
    check(spgpuMatrixSetNullSpace(handle.get(), get(), layout, count, vectors, ld));
  }
  void setConstraintRows(const Handle& handle, std::int64_t count, const int* rows,
                         int baseIndex = 0) {
    check(spgpuMatrixSetConstraintRows(handle.get(), get(), count, rows, baseIndex));
  }
  void prepare(const Handle& handle, spgpuOperation_t op = SPGPU_OP_N,
               spgpuLayout_t layout = SPGPU_COL_MAJOR, std::int64_t count = 1) const {
    check(spgpuMatrixPrepare(handle.get(), get(), op, layout, count));
  }
  void write(const Handle& handle, const std::string& path) const {
    check(spgpuMatrixWrite(handle.get(), get(), path.c_str()));
  }

 private:
  [[nodiscard]] auto sizes() const {
    std::int64_t height = 0;
    std::int64_t width = 0;
    std::int64_t entries = 0;
    check(spgpuMatrixGetSize(get(), &height, &width, &entries));
    return std::tuple(height, width, entries);
  }

  std::unique_ptr<spgpuMatrixStruct, detail::Destroy> matrix_;
};

}  // namespace v1
}  // namespace spgpu

#endif
