// A·A by one of cuSPARSE's algorithms. Its work buffers stay allocated from one product to the
// next, as a pool would keep them; the result's arrays are allocated each time, as ours are.
#pragma once

#include <array>

#include "client/uploaded_csr.hpp"

struct cusparseContext;

namespace spgpu::bench {

class PeerSpgemm {
 public:
  static constexpr int algorithms = 3;

  struct Result {
    Buffer<int> offsets;
    Buffer<int> columns;
    Bytes values;
  };

  /// The workload lies on a GPU, and must outlive it. Algorithms count from 1.
  PeerSpgemm(const client::UploadedCsr& workload, int algorithm);

  /// False if cuSPARSE declines, or has no room.
  bool multiply();
  [[nodiscard]] const Result& result() const { return result_; }
  void dropResult() { result_ = {}; }

 private:
  void run();
  void* buffer(int which, size_t bytes);

  const client::UploadedCsr& workload_;
  int algorithm_;
  std::shared_ptr<cusparseContext> handle_;
  std::array<Bytes, 3> buffers_;
  Result result_;
};

}  // namespace spgpu::bench
