// A matrix put into a classic layout by its definition, with none of the library's converters.
// Every slot that a product must not use holds NaN, or a column far outside x.
#pragma once

#include "client/arrays.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {

struct Arrangement {
  Format format;
  int hackSize = 0;
  bool hasLengths = true;
  int base = 1;
  bool wideOffsets = false;
};

class LaidOut {
 public:
  /// The entries must be distinct.
  LaidOut(const Queue& queue, Type type, const Triplets& triplets, const Arrangement& arrangement);

  client::Arrays arrays;

 private:
  Bytes values_;
  Buffer<int> indices_;
  Buffer<int> starts_;
  Buffer<int64_t> wideStarts_;
  Buffer<int> lengths_;
};

}  // namespace spgpu::test
