// The fronts with their rows, on the host.
#pragma once

#include "direct/ordering.hpp"

namespace spgpu::direct {

struct AssemblyTree {
  /// All but what belongs to the schedule is set.
  std::vector<Front> fronts;
  Array<int> parents;
  std::vector<int> levelStarts;  ///< The first front of each depth, and the end.
  Array<int> updateRows;
  Array<int> rowOfColumn;
  int tiles = 0;
  int64_t mapSize = 0;
  int64_t factorSize = 0;  ///< In elements, with the padding.
};

AssemblyTree assemblyTreeOf(const OrderedGraph& ordered);

}  // namespace spgpu::direct
