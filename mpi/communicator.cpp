#include "mpi/communicator.hpp"

#include <cuda_runtime_api.h>

#include <array>
#include <climits>
#include <cstdio>
#include <numeric>

#include "mpi/halo.hpp"
#include "mpi/running.hpp"
#include "spgpu/boundary/boundary.hpp"

namespace spgpu::mpi {
namespace {

/// Of fixed size, so that running out of memory can be told too.
struct Notice {
  spgpuStatus_t status = SPGPU_INVALID_ARGUMENT;
  std::array<char, 1024> words{};

  void say(const char* given) { std::snprintf(words.data(), words.size(), "%s", given); }
  void broadcast(int root, MPI_Comm comm) {
    checkMpi(MPI_Bcast(this, sizeof *this, MPI_BYTE, root, comm), "tell of a failure");
  }
};

template <size_t Count>
std::array<int64_t, Count> leastOf(std::array<int64_t, Count> numbers, MPI_Comm comm) {
  require(isRunning(), "MPI_Finalize has been called");
  checkMpi(MPI_Allreduce(MPI_IN_PLACE, numbers.data(), Count, MPI_INT64_T, MPI_MIN, comm),
           "reach the other ranks");
  return numbers;
}

}  // namespace

void checkMpi(int result, const char* action) {
  if (result == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> cause{};
  int length = 0;
  MPI_Error_string(result, cause.data(), &length);
  fail(Status::unspecified, "MPI failed to ", action, ": ", cause.data());
}

Communicator::Communicator(MPI_Comm given) {
  require(isRunning(), "MPI is not running: this call belongs between MPI_Init and MPI_Finalize");
  require(given != MPI_COMM_NULL && given != MPI_Comm{}, "comm is null");
  int joinsTwoGroups = 0;
  checkMpi(MPI_Comm_test_inter(given, &joinsTwoGroups), "describe comm");
  require(joinsTwoGroups == 0, "comm is an intercommunicator");
  checkMpi(MPI_Comm_dup(given, &comm_), "duplicate comm");
  MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN);
  MPI_Comm_rank(comm_, &rank_);
  MPI_Comm_size(comm_, &size_);
}

Communicator::~Communicator() {
  if (isRunning()) MPI_Comm_free(&comm_);
}

void Communicator::sum(const Queue& queue, Type type, void* numbers, int64_t count) {
  const int64_t bytes = count * sizeOf(type);
  // Even an MPI that takes a GPU's memory would bring so few numbers to the host.
  void* onHost = queue.onHost() ? numbers : pinned_.reserve(bytes);
  if (!queue.onHost()) copyBytes(queue, onHost, numbers, bytes);
  const Parts parts(type);
  checkMpi(MPI_Allreduce(MPI_IN_PLACE, onHost, static_cast<int>(count * parts.each), parts.datatype,
                         MPI_SUM, comm_),
           "take a sum");
  if (!queue.onHost())
    checkCuda(cudaMemcpyAsync(numbers, onHost, bytes, cudaMemcpyDefault, queue.stream),
              "copy a sum");
}

std::array<int64_t, 2> Communicator::meet(const std::exception_ptr& failure, int64_t first,
                                          int64_t second) {
  const auto [firstFailed, leastFirst, leastSecond] =
      leastOf<3>({failure ? rank_ : size_, first, second}, comm_);
  if (firstFailed == size_) return {leastFirst, leastSecond};
  Notice notice;
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (...) {
    notice.status = describeFailure().status;
    notice.say(describeFailure().cause);
  }
  notice.broadcast(static_cast<int>(firstFailed), comm_);
  throw solvers::SharedFailure(static_cast<Status>(notice.status),
                               text("rank ", firstFailed, ": ", notice.words.data()));
}

bool Communicator::any(bool holds) {
  return meet(nullptr, holds ? 0 : 1, 0)[0] == 0;
}

void Communicator::agree(const std::exception_ptr& failure, const std::string& terms) {
  const auto digest = static_cast<int64_t>(std::hash<std::string>()(terms));
  const auto [least, greatest] = meet(failure, digest, ~digest);
  if (least == ~greatest) return;

  Notice notice;
  notice.say(terms.c_str());
  Notice usual = notice;
  usual.broadcast(0, comm_);
  const int64_t dissenter = leastOf<1>({notice.words != usual.words ? rank_ : size_ - 1}, comm_)[0];
  notice.broadcast(static_cast<int>(dissenter), comm_);
  throw solvers::SharedFailure(Status::invalidArgument,
                               text("rank ", dissenter, ": it has (", notice.words.data(),
                                    "), but rank 0 has (", usual.words.data(), ')'));
}

std::vector<std::string> Communicator::exchange(const std::vector<std::string_view>& messages) {
  constexpr int tag = 1;  // Halos have 0.
  std::vector<int> sizes;
  std::vector<MPI_Request> requests;
  std::vector<std::string> incoming;
  collectively(this, [&] {
    for (const std::string_view message : messages) {
      require(message.size() <= INT_MAX, "a message of the set-up is too long for MPI");
      sizes.push_back(static_cast<int>(message.size()));
    }
    requests.reserve(2 * messages.size());
  });
  checkMpi(MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT, sizes.data(), 1, MPI_INT, comm_),
           "announce a set-up's messages");
  collectively(this, [&] {
    for (const int size : sizes) incoming.emplace_back(size, '\0');
  });
  const auto post = [&](const auto& call, auto& message, int rank) {
    if (message.empty()) return;
    checkMpi(call(message.data(), static_cast<int>(message.size()), MPI_BYTE, rank, tag, comm_,
                  &requests.emplace_back()),
             "post a set-up's message");
  };
  for (int rank = 0; rank < size_; ++rank) post(MPI_Irecv, incoming[rank], rank);
  for (int rank = 0; rank < size_; ++rank) post(MPI_Isend, messages[rank], rank);
  checkMpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE),
           "exchange a set-up's messages");
  return incoming;
}

std::unique_ptr<solvers::Halo> Communicator::planHalo(const Queue& queue, Type type,
                                                      const std::vector<int64_t>& bounds,
                                                      const std::vector<int64_t>& ghosts) {
  return std::make_unique<Halo>(queue, *this, type, mpi::planHalo(*this, bounds, ghosts));
}

int64_t Communicator::total(int64_t share) const {
  checkMpi(MPI_Allreduce(MPI_IN_PLACE, &share, 1, MPI_INT64_T, MPI_SUM, comm_), "take a sum");
  return share;
}

std::vector<int64_t> Communicator::bounds(int64_t share) const {
  std::vector<int64_t> bounds(size_ + 1);
  checkMpi(MPI_Allgather(&share, 1, MPI_INT64_T, &bounds[1], 1, MPI_INT64_T, comm_),
           "gather the sizes");
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  return bounds;
}

int Communicator::rankInNode() const {
  MPI_Comm node = MPI_COMM_NULL;
  checkMpi(MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node),
           "find the node's ranks");
  int rank = 0;
  MPI_Comm_rank(node, &rank);
  MPI_Comm_free(&node);
  return rank;
}

}  // namespace spgpu::mpi
