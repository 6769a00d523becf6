// cuBLAS, the peer of the vector calls, with its results on the host.
#pragma once

#include <string>

#include "runtime/queue.hpp"
#include "runtime/scalar.hpp"

struct cublasContext;

namespace spgpu::bench {

std::string blasPeerVersion();

class BlasPeer {
 public:
  /// The queue must be a GPU's.
  explicit BlasPeer(const Queue& queue);
  ~BlasPeer();
  BlasPeer(const BlasPeer&) = delete;
  BlasPeer& operator=(const BlasPeer&) = delete;

  void dot(Type type, int length, const void* first, const void* second, void* result) const;
  void norm(Type type, int length, const void* x, void* result) const;

 private:
  cublasContext* handle_ = nullptr;
};

}  // namespace spgpu::bench
