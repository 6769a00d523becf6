#pragma once

#include "runtime/portable.hpp"

namespace spgpu {

enum class Order { columnMajor, rowMajor };

enum class Operation { plain, transposed, adjoint };

struct ProductShape {
  Operation operation;
  Order order;
  int64_t count;
};

}  // namespace spgpu
