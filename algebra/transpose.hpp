#pragma once

#include "formats/csr.hpp"

namespace spgpu {

/// With sorted rows. The arrays lie on the queue's device, as the result will.
Csr transpose(const Queue& queue, const PatternView& pattern, ValuesView values, bool conjugates);

/// Queues its numeric half. `order` is the input map of the transposed pattern.
Bytes transposeValues(const Queue& queue, const Buffer<int64_t>& order, ValuesView values,
                      bool conjugates);

/// Queues it.
void conjugate(const Queue& queue, Type type, void* values, int64_t count);

}  // namespace spgpu
