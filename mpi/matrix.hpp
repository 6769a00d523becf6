// A rank's rows as two ordinary matrices: one for its own columns, and a small one for the halo.
#pragma once

#include <optional>

#include "mpi/halo.hpp"
#include "mpi/split.hpp"
#include "solvers/divided/product.hpp"
#include "spgpu/boundary/boundary.hpp"
#include "spgpu/boundary/relay.hpp"

namespace spgpu::mpi {

inline Queue queueOf(spgpuHandle_t handle) {
  return {handle->device, handle->currentStream};
}

/// Y = alpha·op(A)·X + beta·Y
struct Product {
  spgpuOperation_t op;
  spgpuLayout_t layout;
  ComplexDouble alpha;
  ComplexDouble beta;
  Strided x;
  Strided y;
};

struct Range {
  int64_t first = 0;
  int64_t all = 0;
};

/// Arguments have been checked, and the device is current.
class DistributedMatrix {
 public:
  /// Collective. `given` has global columns, and counts only the rank's own in its shape.
  DistributedMatrix(spgpuHandle_t handle, std::unique_ptr<Communicator> ranks,
                    const InputPattern& given, ValuesView values, const char* options);

  [[nodiscard]] Communicator& ranks() const { return *ranks_; }
  [[nodiscard]] spgpuMatrix_t local() const { return local_.matrix.get(); }
  [[nodiscard]] spgpuMatrix_t remote() const { return remote_.matrix.get(); }
  /// The rows and the global columns of that.
  [[nodiscard]] const std::vector<int64_t>& boundaryRows() const { return boundaryRows_; }
  [[nodiscard]] const std::vector<int64_t>& ghosts() const { return ghosts_; }
  /// On every rank.
  [[nodiscard]] bool isSquare() const { return isSquare_; }
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] bool isUpdatable() const { return options_.matrix.updatable; }
  /// Of this rank's own rows and columns.
  [[nodiscard]] const Shape& localShape() const { return local_.shape; }
  [[nodiscard]] const Range& rows() const { return rows_; }
  [[nodiscard]] const Range& cols() const { return cols_; }
  [[nodiscard]] int64_t allEntries() const { return allEntries_; }
  [[nodiscard]] int64_t inputCount() const { return inputCount_; }
  [[nodiscard]] const std::vector<Link>& borrowers() const { return halo_->borrowers(); }
  [[nodiscard]] bool isStaged() const { return halo_->isStaged(); }

  void setValues(spgpuHandle_t handle, const void* values);
  /// All that a product could fail at on this rank alone.
  void prepare(spgpuHandle_t handle, spgpuOperation_t op, spgpuLayout_t layout, int64_t count);
  /// Collective, and prepared.
  void multiply(spgpuHandle_t handle, const Product& product);

 private:
  struct Stored {
    std::unique_ptr<spgpuMatrixStruct, spgpuStatus_t (*)(spgpuMatrix_t)> matrix{nullptr,
                                                                                spgpuMatrixDestroy};
    Shape shape;
    Buffer<int64_t> sources;  ///< Kept if the values may change, and are not all this part's.
  };

  void store(spgpuHandle_t handle, const Split& parts, int cols, ValuesView values);

  std::unique_ptr<Communicator> ranks_;
  int device_;
  Type type_;
  DistributedOptions options_;
  Range rows_;
  Range cols_;
  bool isSquare_ = false;
  int64_t allEntries_ = 0;
  int64_t inputCount_;
  Stored local_;
  Stored remote_;
  std::vector<int64_t> ghosts_;
  std::vector<int64_t> boundaryRows_;
  std::unique_ptr<solvers::DividedProduct> product_;
  const Halo* halo_ = nullptr;  ///< That one's.
};

}  // namespace spgpu::mpi
