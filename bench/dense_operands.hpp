// The arrays of a timed dense product. Every element is a function of its position, so the host can
// work out any element of the result without a copy of them.
#pragma once

#include "bench/timer.hpp"
#include "runtime/buffer.hpp"
#include "runtime/scalar.hpp"

namespace spgpu::bench {

/// What the factors are made of, if not of the result's type.
enum class Narrowing { none, int8, fp16, bf16 };

/// C = op(A)·op(B) + beta·C, without gaps. With int8, C holds integers in place of floats.
struct DenseShape {
  Type type;
  Narrowing narrowing;
  bool transposesA;  ///< Into its conjugate transpose.
  bool transposesB;
  int m;
  int n;
  int k;
  int beta;

  [[nodiscard]] int lda() const { return transposesA ? k : m; }
  [[nodiscard]] int ldb() const { return transposesB ? n : k; }
};

class DenseOperands {
 public:
  DenseOperands(const Queue& queue, const DenseShape& shape);

  /// Those that the product must read and write.
  [[nodiscard]] int64_t bytes() const {
    return a.bytes() + b.bytes() + c.bytes() * (shape_.beta != 0 ? 2 : 1);
  }

  /// Sets C, to NaN if beta is 0, and runs the product. Every element must then be finite, and
  /// the corners and a sample of the rest must be right.
  [[nodiscard]] bool verify(const Work& product) const;

  Bytes a;
  Bytes b;
  Bytes c;

 private:
  [[nodiscard]] bool isRightAt(int64_t row, int64_t column) const;

  Queue queue_;
  DenseShape shape_;
};

}  // namespace spgpu::bench
