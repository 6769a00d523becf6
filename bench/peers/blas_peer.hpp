// cuBLAS, the peer of the vector and dense calls. Its dots and norms come back to the host.
#pragma once

#include <string>

#include "bench/dense_operands.hpp"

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
  void ger(const DenseShape& shape, const DenseOperands& operands) const;
  void gemv(const DenseShape& shape, const DenseOperands& operands) const;
  void gemm(const DenseShape& shape, const DenseOperands& operands) const;

 private:
  cublasContext* handle_ = nullptr;
};

}  // namespace spgpu::bench
