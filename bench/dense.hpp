// The benchmark of the dense products.
#pragma once

#include "bench/operation.hpp"

namespace spgpu::bench {

/// XᴴY and Y += X·C.
void measureTall(const OperationBench& bench, Type type, int rows, int width);

/// GER on squares of about twice `size` and on thin blocks of `rows`, and GEMV on one of those.
void measureGerAndGemv(const OperationBench& bench, Type type, int rows, int size);

/// GEMM in every transposition.
void measureSquare(const OperationBench& bench, Type type, Narrowing narrowing, int size);

}  // namespace spgpu::bench
