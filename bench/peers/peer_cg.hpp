// The solvers' peer: CG in double precision without a preconditioner, as it is usually put
// together from cuSPARSE and cuBLAS. An iteration is an SpMV, two dots, three axpy and a scal.
#pragma once

#include <memory>

#include "client/uploaded_csr.hpp"

namespace spgpu::bench {

class PeerCg {
 public:
  /// b and x are on the GPU, and x is zero before each solve. `algorithm` is cuSPARSE's 1 or 2.
  PeerCg(const client::UploadedCsr& workload, const void* b, void* x, int algorithm);
  ~PeerCg();

  /// Both return the iterations done. This one brings each dot to the host;
  int64_t solve(double relativeTolerance, int64_t mostIterations);
  /// this one keeps them on the device, and replays a graph of several iterations with no test.
  int64_t replay(int64_t leastIterations);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace spgpu::bench
