// The direct solver's peer: cuDSS, in a build that has found it. It is told what kind of factor
// the matrix has, and gets all of the host's threads.
#pragma once

#include <memory>

#include "client/uploaded_csr.hpp"
#include "direct/options.hpp"

namespace spgpu::bench {

class PeerDirect {
 public:
  enum class Ordering { byDefault, minimumDegree };

  virtual ~PeerDirect() = default;

  /// Returns the entries of the factor.
  virtual int64_t analyse() = 0;
  virtual void factor() = 0;
  virtual void solve(int count, const void* b, void* x) = 0;
  [[nodiscard]] virtual std::string version() const = 0;
};

/// For a matrix in double precision on a GPU, which must outlive it. Null in a build without cuDSS.
std::unique_ptr<PeerDirect> makePeerDirect(const client::UploadedCsr& workload, direct::Kind kind,
                                           PeerDirect::Ordering ordering);

}  // namespace spgpu::bench
