// ILU(0) by cuSPARSE's csrilu02, applied with its SpSV, in double precision. Its buffers stay
// allocated from one set-up to the next, as a pool would keep them.
#pragma once

#include <memory>

#include "client/uploaded_csr.hpp"

namespace spgpu::bench {

class PeerIlu {
 public:
  /// All lie on a GPU, and must outlive it.
  PeerIlu(const client::UploadedCsr& workload, double* b, double* x, bool usesLevels);
  ~PeerIlu();
  PeerIlu(const PeerIlu&) = delete;
  PeerIlu& operator=(const PeerIlu&) = delete;

  /// Forgets the analyses, and brings back the matrix's values.
  void reset();
  /// The factorisation with its analysis, and the analyses of both triangles.
  void setUp();
  void solve() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spgpu::bench
