// Which elements of x travel, and between which ranks.
#pragma once

#include "mpi/communicator.hpp"

namespace spgpu::mpi {

/// A neighbour's stretch of a list.
struct Link {
  int rank;
  int64_t first;
  int64_t size;
};

inline int64_t sizeOfAll(const std::vector<Link>& links) {
  return links.empty() ? 0 : links.back().first + links.back().size;
}

struct HaloPlan {
  std::vector<Link> owners;     ///< Of this rank's ghosts.
  std::vector<Link> borrowers;  ///< Of the elements that it lends,
  std::vector<int64_t> lent;    ///< which are counted among its own.
};

/// Collective, and begun with an agreement. Beyond the halo itself, it holds a few numbers for each
/// rank.
HaloPlan planHalo(Communicator& ranks, const std::vector<int64_t>& columnBounds,
                  const std::vector<int64_t>& ghosts);

}  // namespace spgpu::mpi
