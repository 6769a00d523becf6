// Messages of a set-up. All are collective, and may stand within `collectively`.
#pragma once

#include <cstring>
#include <functional>
#include <numeric>

#include "solvers/core/ranks.hpp"

namespace spgpu::solvers {

/// A list for each rank.
template <class T>
using PerRank = std::vector<std::vector<T>>;

template <class T>
std::string_view messageOf(const std::vector<T>& list) {
  return {reinterpret_cast<const char*>(list.data()), list.size() * sizeof(T)};
}

template <class T>
void appendMessage(std::vector<T>& list, const std::string& message) {
  if (message.empty()) return;
  const size_t before = list.size();
  list.resize(before + message.size() / sizeof(T));
  std::memcpy(list.data() + before, message.data(), message.size());
}

/// Returns what each rank has sent to this one.
template <class T>
PerRank<T> allToAll(Ranks& ranks, const PerRank<T>& outgoing) {
  std::vector<std::string_view> messages;
  for (const std::vector<T>& list : outgoing) messages.push_back(messageOf(list));
  PerRank<T> incoming;
  for (const std::string& message : ranks.exchange(messages))
    appendMessage(incoming.emplace_back(), message);
  return incoming;
}

/// The lists of all ranks, one after another.
template <class T>
std::vector<T> gatherAll(Ranks& ranks, const std::vector<T>& own) {
  std::vector<T> all;
  for (const std::string& message : ranks.exchange(std::vector(ranks.size(), messageOf(own))))
    appendMessage(all, message);
  return all;
}

// For the rest, null stands for a single process.

/// In the order of the ranks, so that all get the same bits.
template <class T, class Join = std::plus<T>>
T joinOver(Ranks* ranks, const T& own, const Join& join = {}) {
  if (ranks == nullptr) return own;
  const std::vector<T> all = gatherAll(*ranks, std::vector{own});
  return std::accumulate(all.begin() + 1, all.end(), all.front(), join);
}

inline int64_t greatestOver(Ranks* ranks, int64_t own) {
  return joinOver(ranks, own, [](int64_t one, int64_t other) { return greater(one, other); });
}

inline bool holdsAnywhere(Ranks* ranks, bool holds) {
  return greatestOver(ranks, holds ? 1 : 0) != 0;
}

}  // namespace spgpu::solvers
