// The ranks of a matrix, on a communicator of its own.
#pragma once

#include <mpi.h>

#include <array>

#include <vector>

#include "mpi/transfer.hpp"
#include "runtime/pinned_buffer.hpp"
#include "solvers/core/ranks.hpp"

namespace spgpu::mpi {

/// `action` reads as in "MPI failed to <action>".
void checkMpi(int result, const char* action);

/// Complex numbers travel as their parts.
struct Parts {
  explicit Parts(Type type)
      : datatype(singleOf(type) == type ? MPI_FLOAT : MPI_DOUBLE),
        each(isComplexType(type) ? 2 : 1) {}

  MPI_Datatype datatype;
  int each;
};

class Communicator : public solvers::Ranks {
 public:
  explicit Communicator(MPI_Comm given);
  ~Communicator() override;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  [[nodiscard]] MPI_Comm get() const { return comm_; }
  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void sum(const Queue& queue, Type type, void* numbers, int64_t count) override;
  bool any(bool holds) override;
  void agree(const std::exception_ptr& failure, const std::string& terms) override;
  std::vector<std::string> exchange(const std::vector<std::string_view>& messages) override;
  std::unique_ptr<solvers::Halo> planHalo(const Queue& queue, Type type,
                                          const std::vector<int64_t>& bounds,
                                          const std::vector<int64_t>& ghosts) override;

  [[nodiscard]] int64_t total(int64_t share) const;
  /// Where each rank's share starts, and where the last ends.
  [[nodiscard]] std::vector<int64_t> bounds(int64_t share) const;
  [[nodiscard]] int rankInNode() const;

  Transfer transfer = Transfer::automatic;  ///< For all its halos.

 private:
  /// The least of each number over all ranks, unless one has a failure, which all then throw.
  std::array<int64_t, 2> meet(const std::exception_ptr& failure, int64_t first, int64_t second);

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  PinnedBuffer pinned_;
};

}  // namespace spgpu::mpi
