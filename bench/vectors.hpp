// The benchmark of the vector calls.
#pragma once

#include "bench/operation.hpp"

namespace spgpu::bench {

void measureVectors(const OperationBench& bench, Type type, int length);

}  // namespace spgpu::bench
