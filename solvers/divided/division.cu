#include "solvers/divided/division.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"

namespace spgpu::solvers {
namespace {

/// The listed elements, each of so many bytes, on the host.
std::vector<unsigned char> pick(const Queue& queue, const unsigned char* array, int bytes,
                                const std::vector<int>& places) {
  const Buffer<int> list = toDevice(queue, places);
  const Bytes picked(queue, list.size() * bytes);
  const int* place = list.data();
  unsigned char* result = picked.data();
  forEach(queue, picked.size(), [=] SPGPU_HOST_DEVICE(int64_t byte) {
    result[byte] = array[int64_t{place[byte / bytes]} * bytes + byte % bytes];
  });
  return toHost(queue, result, picked.size());
}

}  // namespace

Division::Division(Ranks& ranks, int own)
    : ranks_(ranks), own_(own), bounds_(gatherAll(ranks, std::vector<int64_t>{own})) {
  bounds_.insert(bounds_.begin(), 0);
  std::partial_sum(bounds_.begin(), bounds_.end(), bounds_.begin());
}

int Division::ownerOf(int64_t global) const {
  const auto next = std::upper_bound(bounds_.begin(), bounds_.end(), global);
  return static_cast<int>(next - bounds_.begin()) - 1;
}

int Division::localOf(int64_t global) {
  if (global >= first() && global < first() + own_) return static_cast<int>(global - first());
  const auto [place, isNew] = places_.try_emplace(global, size());
  if (isNew) {
    require(size() < INT32_MAX, "a rank's own unknowns and its ghosts are more than ", INT32_MAX);
    ghosts_.push_back(global);
  }
  return place->second;
}

PerRank<int> Division::findBorrowers() const {
  PerRank<int> requests(ranks_.size());
  for (const int64_t ghost : ghosts_) {
    const int owner = ownerOf(ghost);
    requests[owner].push_back(static_cast<int>(ghost - bounds_[owner]));
  }
  return allToAll(ranks_, requests);
}

void Division::fillGhosts(const Queue& queue, unsigned char* array, int bytes) const {
  PerRank<unsigned char> replies;
  for (const std::vector<int>& lent : findBorrowers())
    replies.push_back(pick(queue, array, bytes, lent));
  replies = allToAll(ranks_, replies);

  std::vector<unsigned char> elements(ghosts_.size() * bytes);
  std::vector<int64_t> taken(replies.size());
  for (size_t ghost = 0; ghost < ghosts_.size(); ++ghost) {
    const int owner = ownerOf(ghosts_[ghost]);
    std::copy_n(&replies[owner][taken[owner]++ * bytes], bytes, &elements[ghost * bytes]);
  }
  copyBytes(queue, array + int64_t{own_} * bytes, elements.data(),
            static_cast<int64_t>(elements.size()));
}

}  // namespace spgpu::solvers
