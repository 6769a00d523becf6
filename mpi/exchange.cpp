#include "mpi/exchange.hpp"

#include <cuda_runtime_api.h>

#include <climits>

#include "runtime/error.hpp"

namespace spgpu::mpi {

Exchange::Exchange(MPI_Comm comm, int device, Type type, Transfer transfer)
    : comm_(comm), type_(type), isStaged_(device != hostDevice && transfer != Transfer::direct) {
  if (device == hostDevice) return;
  aside_ = createSideStream(device);
  for (Owned<cudaEvent_t>* kept : {&link_, &end_}) {
    cudaEvent_t event = nullptr;
    checkCuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
    *kept = {event, ReleaseOn{device}};
  }
}

int64_t Exchange::bytesOf(const Port& port, int64_t count) const {
  return sizeOfAll(port.links) * count * sizeOf(type_);
}

void Exchange::reserve(const Queue& queue, Port& port, int64_t count) {
  for (const Link& link : port.links) {
    require(link.size * count <= INT_MAX / Parts(type_).each, "with ", count,
            " columns, the halo's message for rank ", link.rank, " is too long for MPI");
  }
  const int64_t bytes = bytesOf(port, count);
  if (bytes <= port.packed.size()) return;
  if (end_) checkCuda(cudaEventSynchronize(end_.get()), "finish a product");
  if (isStaged_) port.pinned.reserve(bytes);
  port.packed = {queue, bytes};
}

char* Exchange::messagesOf(Port& port) const {
  return static_cast<char*>(isStaged_ ? port.pinned.reserve(0) : port.packed.data());
}

void Exchange::post(Port& from, Port& to, int64_t count) {
  const Parts parts(type_);
  const auto postAll = [&](Port& port, const auto& call) {
    for (const Link& link : port.links) {
      checkMpi(call(messagesOf(port) + link.first * count * sizeOf(type_),
                    static_cast<int>(link.size * count * parts.each), parts.datatype, link.rank, 0,
                    comm_, &requests_.emplace_back()),
               "post the halo");
    }
  };
  requests_.clear();
  postAll(to, MPI_Irecv);
  postAll(from, MPI_Isend);
}

void Exchange::run(const Queue& queue, Port& from, Port& to, int64_t count,
                   const std::function<void()>& meanwhile) {
  const auto copyAside = [&](void* destination, const void* source, int64_t bytes) {
    if (isStaged_ && bytes > 0)
      checkCuda(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, aside_.get()),
                "copy the halo");
  };
  // The host posts before it works. A GPU is given its work first, and does it while the host
  // posts.
  if (queue.onHost()) {
    post(from, to, count);
  } else {
    order(queue.stream, aside_.get());
    copyAside(messagesOf(from), from.packed.data(), bytesOf(from, count));
  }
  std::exception_ptr failure;  // The neighbours wait for their messages in any case.
  try {
    meanwhile();
  } catch (...) {
    failure = std::current_exception();
  }
  if (!queue.onHost()) {
    checkCuda(cudaStreamSynchronize(aside_.get()), "pack the halo");
    post(from, to, count);
  }
  checkMpi(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE),
           "exchange the halo");
  if (failure) std::rethrow_exception(failure);
  if (!isStaged_) return;
  copyAside(to.packed.data(), messagesOf(to), bytesOf(to, count));
  order(aside_.get(), queue.stream);
}

void Exchange::order(cudaStream_t earlier, cudaStream_t later) const {
  checkCuda(cudaEventRecord(link_.get(), earlier), "record an event");
  checkCuda(cudaStreamWaitEvent(later, link_.get()), "wait for an event");
}

void Exchange::awaitLastProduct(const Queue& queue) const {
  if (end_) checkCuda(cudaStreamWaitEvent(queue.stream, end_.get()), "wait for an event");
}

void Exchange::markEndOfProduct(const Queue& queue) const {
  if (end_) checkCuda(cudaEventRecord(end_.get(), queue.stream), "record an event");
}

}  // namespace spgpu::mpi
