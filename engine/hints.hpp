// What a caller can say about a matrix's unknowns, for solvers and preconditioners to go by.
#pragma once

#include <memory>

#include "runtime/buffer.hpp"
#include "runtime/scalar.hpp"

namespace spgpu {

constexpr int mostUnknownsPerNode = 32;
constexpr int mostNearNullVectors = 32;

/// In double precision, row-major and without gaps.
struct DenseRows {
  int rows = 0;
  int cols = 0;
  Bytes values{};
};

using Hint = std::shared_ptr<const DenseRows>;

/// Any may be null.
struct Hints {
  Hint coordinates;  ///< A row for each node.
  Hint nearNullSpace;
  Hint nullSpace;
  Hint constraints;  ///< A real column, with 1 in the rows of a saddle point's second block.

  /// Whether a preconditioner would be built in the same way.
  bool operator==(const Hints& other) const {
    return coordinates == other.coordinates && nearNullSpace == other.nearNullSpace &&
           constraints == other.constraints;
  }
};

struct GivenRows {
  const char* name;
  int rows;
  int cols;
  Type type;
  const void* data;  ///< On the host or any GPU.
  int64_t rowStride = 0;
  int64_t columnStride = 0;
};

/// Refuses a value that is not finite. It has finished on return.
Hint importHint(const Queue& queue, const GivenRows& given);

}  // namespace spgpu
