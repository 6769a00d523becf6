#include "mpi/plan.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

#include "runtime/error.hpp"

namespace spgpu::mpi {
namespace {

/// A list's stretches for all ranks, as MPI_Alltoallv takes them.
struct Stretches {
  explicit Stretches(int ranks = 0) : sizes(ranks), firsts(ranks) {}

  /// Fills in `firsts`, and gives those that are not empty.
  std::vector<Link> link() {
    std::vector<Link> links;
    for (size_t rank = 0; rank < sizes.size(); ++rank) {
      const int64_t first = sizeOfAll(links);
      require(first + sizes[rank] <= INT_MAX, "the halo has more than ", INT_MAX, " elements");
      firsts[rank] = static_cast<int>(first);
      if (sizes[rank] > 0) links.push_back({static_cast<int>(rank), first, sizes[rank]});
    }
    return links;
  }

  std::vector<int> sizes;
  std::vector<int> firsts;
};

}  // namespace

HaloPlan planHalo(Communicator& ranks, const std::vector<int64_t>& columnBounds,
                  const std::vector<int64_t>& ghosts) {
  Stretches asked;
  Stretches askedOfUs;
  collectively(&ranks, [&] { asked = askedOfUs = Stretches(ranks.size()); });
  const auto ghostsBelow = [&](int rank) {
    return std::lower_bound(ghosts.begin(), ghosts.end(), columnBounds[rank]);
  };
  for (int rank = 0; rank < ranks.size(); ++rank)
    asked.sizes[rank] = static_cast<int>(ghostsBelow(rank + 1) - ghostsBelow(rank));
  checkMpi(
      MPI_Alltoall(asked.sizes.data(), 1, MPI_INT, askedOfUs.sizes.data(), 1, MPI_INT, ranks.get()),
      "find the neighbours");

  HaloPlan plan;
  collectively(&ranks, [&] {
    plan.owners = asked.link();
    plan.borrowers = askedOfUs.link();
    plan.lent.resize(sizeOfAll(plan.borrowers));
  });
  checkMpi(MPI_Alltoallv(ghosts.data(), asked.sizes.data(), asked.firsts.data(), MPI_INT64_T,
                         plan.lent.data(), askedOfUs.sizes.data(), askedOfUs.firsts.data(),
                         MPI_INT64_T, ranks.get()),
           "exchange the halo's indices");
  for (int64_t& element : plan.lent) element -= columnBounds[ranks.rank()];
  return plan;
}

}  // namespace spgpu::mpi
