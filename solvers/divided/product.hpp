// The product with a matrix whose rows are divided among ranks. Each rank has an ordinary matrix
// for its own columns, and the border: a small one, of only those rows that have entries in
// others'.
#pragma once

#include <memory>
#include <vector>

#include "runtime/buffer.hpp"
#include "solvers/divided/packed_rows.hpp"

namespace spgpu::solvers {

class DividedProduct {
 public:
  DividedProduct(const Queue& queue, Type type, const std::vector<int64_t>& borderRows,
                 std::unique_ptr<Halo> halo);

  /// Each queues a product with op of its matrix.
  struct Parts {
    std::function<void()> own;  ///< y = alpha·op·x + beta·z
    /// to = alpha·op·from, for packed rows.
    std::function<void(const Strided& from, const Strided& to)> border;
  };

  /// All that can fail on this rank alone.
  void reserve(const Queue& queue, int64_t count);
  /// Collective. The messages travel during the product with the own columns.
  void multiply(const Queue& queue, bool isTransposed, const Strided& x, const Strided& y,
                const Parts& parts);

  [[nodiscard]] int64_t bytes() const { return borderRows_.bytes(); }

 private:
  Type type_;
  Buffer<int64_t> borderRows_;
  Bytes packed_;  ///< Those rows of a block.
  std::unique_ptr<Halo> halo_;
};

}  // namespace spgpu::solvers
