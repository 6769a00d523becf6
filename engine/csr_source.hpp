// op(A) as CSR, for those who compute with a matrix's entries. The pattern is found once, and the
// values are read whenever they are needed. What A already holds in that form is not copied.
#pragma once

#include "engine/matrix.hpp"
#include "engine/product_shape.hpp"

namespace spgpu {

class CsrSource {
 public:
  /// The matrix must outlive it.
  CsrSource(const Queue& queue, const Matrix& matrix, Operation operation = Operation::plain);

  [[nodiscard]] const PatternView& pattern() const { return view_; }

  /// From the entries to the matrix's stored values.
  [[nodiscard]] const Feed& feed() const { return feed_; }

  struct Reading : CsrRef {
    Bytes copy;  ///< Empty if the values are the matrix's own.
  };
  /// Queues the reading of the present values, in the matrix's type or its other precision.
  [[nodiscard]] Reading read(const Queue& queue, Type type) const;
  /// The same into a caller's array.
  void readInto(const Queue& queue, Type type, void* values) const;
  /// Frees what only further readings would need.
  void stopReading() { feed_ = {}; }

  [[nodiscard]] int64_t bytes() const { return own_.bytes() + feed_.bytes(); }

 private:
  const Matrix& matrix_;
  Operation operation_;
  Pattern own_;
  PatternView view_;
  Feed feed_;
};

}  // namespace spgpu
