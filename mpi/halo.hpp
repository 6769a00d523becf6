// The way of a halo: from the rows of a block that a rank lends, to its neighbours' ghosts.
#pragma once

#include "mpi/exchange.hpp"
#include "mpi/rows.hpp"
#include "solvers/core/halo.hpp"

namespace spgpu::mpi {

class Halo : public solvers::Halo {
 public:
  Halo(const Queue& queue, const Communicator& ranks, Type type, HaloPlan plan);

  [[nodiscard]] const std::vector<Link>& borrowers() const { return lent_.links; }
  [[nodiscard]] bool isEmpty() const { return lent_.links.empty() && ghosts_.links.empty(); }
  [[nodiscard]] const Exchange& exchange() const { return exchange_; }
  /// Their rows, packed.
  [[nodiscard]] const Bytes& ghosts() const { return ghosts_.packed; }

  /// Makes room for so many columns.
  void reserve(const Queue& queue, int64_t count);

  // These two are collective, and call `meanwhile` while the messages travel.

  /// Fills the ghosts from x.
  void receive(const Queue& queue, const Strided& x, const std::function<void()>& meanwhile);
  /// Adds the ghosts to their owners' y.
  void giveBack(const Queue& queue, const Strided& y, const std::function<void()>& meanwhile);

  const void* fetch(const Queue& queue, const solvers::Columns& x,
                    const std::function<void()>& meanwhile) override;

 private:
  Type type_;
  Buffer<int64_t> lentRows_;
  Port lent_;
  Port ghosts_;
  Exchange exchange_;
};

}  // namespace spgpu::mpi
