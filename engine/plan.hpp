// How a product of some shape is carried out. It depends on the shape alone, never on pointers or
// leading dimensions, so that equal shapes give equal bits and need equal scratch.
#pragma once

#include "engine/product_shape.hpp"
#include "runtime/context.hpp"

namespace spgpu {

struct StoredMatrix;

struct ProductPlan {
  int passColumns = 1;       ///< Served by one pass over the matrix.
  bool interleaved = false;  ///< Whether the kernel finds a row's columns side by side.
  bool packs = false;        ///< Whether X is first copied into scratch.
  bool gainsFromClusters = false;
  int64_t packedBytes = 0;  ///< At the start of the scratch; the partial sums follow.
  std::optional<int64_t>
      packedResult;  ///< Where in the scratch the sums are collected, if they are.
  ScratchSize scratch;
};

ProductPlan planProduct(const StoredMatrix& matrix, int valueBytes, Order order, int64_t count);

/// A clustered copy would scatter single elements over a column-major result.
ProductPlan withPackedResult(ProductPlan plan, const StoredMatrix& matrix, int valueBytes);

/// For a block that is not packed.
int columnsPerColumnMajorPass(int64_t count, int valueBytes);

/// The elements in a row of packed X, in a pass of `count` columns.
int packedWidth(const ProductPlan& plan, int count, int valueBytes);

}  // namespace spgpu
