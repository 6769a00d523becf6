// Chosen rows of a block, to and from a packed copy in which each row's columns lie side by side.
#pragma once

#include "runtime/queue.hpp"
#include "runtime/scalar.hpp"

namespace spgpu::mpi {

/// A block of any type, on the queue's device.
struct Strided {
  void* data;
  int64_t rowStride;
  int64_t columnStride;
  int64_t count;
};

struct RowList {
  const int64_t* rows;
  int64_t size;
};

void gatherRows(const Queue& queue, Type type, const RowList& list, const Strided& block,
                void* packed);

/// No row may be listed twice.
void addRows(const Queue& queue, Type type, const RowList& list, const void* packed,
             const Strided& block);

}  // namespace spgpu::mpi
