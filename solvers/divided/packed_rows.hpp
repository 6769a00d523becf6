// Chosen rows of a block, to and from a packed copy in which each row's columns lie side by side.
#pragma once

#include "solvers/core/halo.hpp"

namespace spgpu::solvers {

struct RowList {
  const int64_t* rows;
  int64_t size;
};

void gatherRows(const Queue& queue, Type type, const RowList& list, const Strided& block,
                void* packed);

/// No row may be listed twice.
void addRows(const Queue& queue, Type type, const RowList& list, const void* packed,
             const Strided& block);

}  // namespace spgpu::solvers
