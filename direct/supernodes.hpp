// Which nodes of the elimination tree share a front.
#pragma once

#include "direct/elimination_tree.hpp"

namespace spgpu::direct {

/// In no order. A supernode may have no nodes: it then only adds up its children.
struct Supernodes {
  Array<int> ofNode;
  Array<int> pivots;
  Array<int> parents;  ///< noVertex for a root.
};

/// Relaxed supernodes (Ashcraft and Grimes, 1989), none of which has very many children.
Supernodes amalgamate(const EliminationTree& tree);

}  // namespace spgpu::direct
