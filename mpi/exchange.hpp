// Carries packed rows between neighbours, while the caller does other work.
#pragma once

#include <functional>

#include "mpi/plan.hpp"
#include "mpi/transfer.hpp"
#include "runtime/owned.hpp"

namespace spgpu::mpi {

/// The packed rows at one end of the links.
struct Port {
  std::vector<Link> links;
  Bytes packed{};  ///< On the device.
  PinnedBuffer pinned{};
};

class Exchange {
 public:
  Exchange(MPI_Comm comm, int device, Type type, Transfer transfer);

  [[nodiscard]] bool isStaged() const { return isStaged_; }
  void reserve(const Queue& queue, Port& port, int64_t count);

  /// Sends what the queue will have left in `from`, and calls `meanwhile`. What is queued after
  /// this returns sees `to` filled.
  void run(const Queue& queue, Port& from, Port& to, int64_t count,
           const std::function<void()>& meanwhile);

  /// The ports serve one product at a time, whichever streams those are on.
  void awaitLastProduct(const Queue& queue) const;
  void markEndOfProduct(const Queue& queue) const;

 private:
  /// Makes one stream wait for what the other has been given.
  void order(cudaStream_t earlier, cudaStream_t later) const;
  [[nodiscard]] int64_t bytesOf(const Port& port, int64_t count) const;
  /// Where MPI finds the port's rows.
  char* messagesOf(Port& port) const;
  void post(Port& from, Port& to, int64_t count);

  MPI_Comm comm_;
  Type type_;
  bool isStaged_;
  std::vector<MPI_Request> requests_;
  Owned<cudaStream_t> aside_;  ///< For copies beside the local product.
  Owned<cudaEvent_t> link_;
  Owned<cudaEvent_t> end_;
};

}  // namespace spgpu::mpi
