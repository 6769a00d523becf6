#include "mpi/halo.hpp"

namespace spgpu::mpi {

Halo::Halo(const Queue& queue, const Communicator& ranks, Type type, HaloPlan plan)
    : type_(type),
      lentRows_(toDevice(queue, plan.lent)),
      lent_{std::move(plan.borrowers)},
      ghosts_{std::move(plan.owners)},
      exchange_(ranks.get(), queue.device, type, ranks.transfer) {}

void Halo::reserve(const Queue& queue, int64_t count) {
  exchange_.reserve(queue, lent_, count);
  exchange_.reserve(queue, ghosts_, count);
}

void Halo::receive(const Queue& queue, const Strided& x, const std::function<void()>& meanwhile) {
  gatherRows(queue, type_, {lentRows_.data(), lentRows_.size()}, x, lent_.packed.data());
  exchange_.run(queue, lent_, ghosts_, x.count, meanwhile);
}

/// Several neighbours may add to one row, so they take turns.
void Halo::giveBack(const Queue& queue, const Strided& y, const std::function<void()>& meanwhile) {
  exchange_.run(queue, ghosts_, lent_, y.count, meanwhile);
  for (const Link& link : lent_.links) {
    addRows(queue, type_, {lentRows_.data() + link.first, link.size},
            lent_.packed.data() + link.first * y.count * sizeOf(type_), y);
  }
}

}  // namespace spgpu::mpi
