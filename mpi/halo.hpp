// The way of a halo: from the rows of a block that a rank lends, to its neighbours' ghosts.
#pragma once

#include "mpi/exchange.hpp"
#include "solvers/divided/packed_rows.hpp"

namespace spgpu::mpi {

using solvers::Strided;

class Halo : public solvers::Halo {
 public:
  Halo(const Queue& queue, const Communicator& ranks, Type type, HaloPlan plan);

  [[nodiscard]] const std::vector<Link>& borrowers() const { return lent_.links; }
  [[nodiscard]] bool isStaged() const { return exchange_.isStaged(); }

  [[nodiscard]] bool isEmpty() const override {
    return lent_.links.empty() && ghosts_.links.empty();
  }
  void reserve(const Queue& queue, int64_t count) override;
  [[nodiscard]] void* ghosts() const override { return ghosts_.packed.data(); }
  void receive(const Queue& queue, const Strided& x,
               const std::function<void()>& meanwhile) override;
  void giveBack(const Queue& queue, const Strided& y,
                const std::function<void()>& meanwhile) override;
  void awaitLastProduct(const Queue& queue) const override { exchange_.awaitLastProduct(queue); }
  void markEndOfProduct(const Queue& queue) const override { exchange_.markEndOfProduct(queue); }

 private:
  Type type_;
  Buffer<int64_t> lentRows_;
  Port lent_;
  Port ghosts_;
  Exchange exchange_;
};

}  // namespace spgpu::mpi
