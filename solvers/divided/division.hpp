// Unknowns that are divided among ranks, as one rank numbers them: its own first, and then its
// ghosts, which are those of other ranks that it has come across.
#pragma once

#include <unordered_map>

#include "solvers/core/collectives.hpp"

namespace spgpu::solvers {

class Division {
 public:
  /// Collective.
  Division(Ranks& ranks, int own);

  [[nodiscard]] Ranks& ranks() const { return ranks_; }
  /// Where each rank's share starts, and where the last ends.
  [[nodiscard]] const std::vector<int64_t>& bounds() const { return bounds_; }
  [[nodiscard]] int64_t first() const { return bounds_[ranks_.rank()]; }
  [[nodiscard]] int64_t all() const { return bounds_.back(); }
  [[nodiscard]] int own() const { return own_; }
  [[nodiscard]] const std::vector<int64_t>& ghosts() const { return ghosts_; }
  [[nodiscard]] int size() const { return own_ + static_cast<int>(ghosts_.size()); }

  [[nodiscard]] int ownerOf(int64_t global) const;
  [[nodiscard]] int64_t globalOf(int64_t local) const {
    return local < own_ ? first() + local : ghosts_[local - own_];
  }
  /// One that is new becomes the next ghost.
  int localOf(int64_t global);
  /// Among the ghosts.
  [[nodiscard]] int placeOfGhost(int64_t global) const { return places_.at(global) - own_; }

  // The rest is collective. Arrays lie on the queue's device, with `width` elements an unknown.

  /// The own unknowns that each rank has as ghosts, in its order.
  [[nodiscard]] PerRank<int> findBorrowers() const;

  /// Gives the ghosts their owners' elements.
  template <class T>
  void fill(const Queue& queue, T* array, int width = 1) const {
    fillGhosts(queue, reinterpret_cast<unsigned char*>(array), width * int{sizeof(T)});
  }

  /// The same, after making room for them.
  template <class T>
  void extend(const Queue& queue, Buffer<T>& array, int width = 1) const {
    Buffer<T> longer(queue, int64_t{size()} * width);
    copyBytes(queue, longer.data(), array.data(), int64_t{own_} * width * sizeof(T));
    fill(queue, longer.data(), width);
    array = std::move(longer);
  }

  /// Replaces it by the own elements of all ranks.
  template <class T>
  void gather(const Queue& queue, Buffer<T>& array, int width = 1) const {
    array = toDevice(queue, gatherAll(ranks_, toHost(queue, array.data(), int64_t{own_} * width)));
  }

 private:
  void fillGhosts(const Queue& queue, unsigned char* array, int bytes) const;

  Ranks& ranks_;
  int own_;
  std::vector<int64_t> bounds_;
  std::vector<int64_t> ghosts_;
  std::unordered_map<int64_t, int> places_;  ///< Of the ghosts.
};

}  // namespace spgpu::solvers
