// The blocks X and Y of a timed product, and the check of Y.
#pragma once

#include "bench/reference.hpp"
#include "bench/timer.hpp"

namespace spgpu::bench {

class Operands {
 public:
  Operands(const client::UploadedCsr& workload, const client::Form& form);

  [[nodiscard]] const client::Call& call() const { return call_; }
  [[nodiscard]] int64_t bytes() const { return x_.bytes() + y_.bytes(); }

  /// Fills Y with NaN, runs the product, and compares every element with what is expected.
  [[nodiscard]] bool verify(const Work& product, const Buffer<Expected>& expected) const;

 private:
  Queue queue_;
  Type type_;
  Bytes x_;
  Bytes y_;
  client::Call call_;
};

}  // namespace spgpu::bench
