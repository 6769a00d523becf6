// A prepared triangular solve: a layout with its values, and the same for its transpose once
// needed.
#pragma once

#include <memory>
#include <mutex>

#include "algebra/levels.hpp"
#include "engine/product_shape.hpp"
#include "kernels/common/block.hpp"
#include "runtime/context.hpp"

namespace spgpu {

struct TriangularSolve {
  Operation operation = Operation::plain;
  bool hasUnitDiagonal = false;
  bool conjugates = false;  ///< The triangle, before the operation.
  ComplexDouble alpha{1, 0};
  int sweeps = 0;  ///< Of Jacobi's method. 0 solves exactly.
};

class Triangle {
 public:
  /// It has no values yet. `map` leads to those that it will be given, and is kept only if they
  /// may change.
  Triangle(const Queue& queue, TriangleLayout layout, SlotMap map, Type type, bool isUpdatable);

  [[nodiscard]] TriangleView view() const { return layout_.view(); }
  [[nodiscard]] int levels() const { return layout_.levels(); }
  /// With its transpose. Those for updates are apart.
  [[nodiscard]] int64_t bytes() const;
  [[nodiscard]] int64_t updateBytes() const;

  /// Queues the taking of values in its own type or the other precision. It keeps its addresses.
  void setValues(const Queue& queue, ValuesView values);
  /// Waits for the queue. The number of rows if there is none.
  [[nodiscard]] int firstZeroOnDiagonal(const Queue& queue) const;

  [[nodiscard]] bool isPreparedFor(Operation operation) const;
  /// Several threads may ask at once.
  const Triangle& prepare(const Queue& queue, Operation operation);

  /// Queues X = alpha·op(T)⁻¹·B for column-major blocks of its type. X may be B.
  void solve(Context& context, const TriangularSolve& how, int64_t count, const void* b,
             int64_t bPitch, void* x, int64_t xPitch);

 private:
  [[nodiscard]] ValuesView values() const { return {type_, values_.data()}; }
  void place(const Queue& queue, ValuesView values);

  TriangleLayout layout_;
  Feed feed_;
  Type type_;
  bool isUpdatable_;
  DiagonalSlots diagonal_;
  Bytes values_;

  mutable std::mutex mutex_;  ///< For the transpose.
  std::unique_ptr<Triangle> transpose_;
};

}  // namespace spgpu
