// The direct solver's peer: cuDSS, in a build that has found it. It is told the matrix's
// structure, and gets all of the host's threads.
#pragma once

#include <memory>

#include "client/uploaded_csr.hpp"

namespace spgpu::bench {

class PeerDirect {
 public:
  enum class Ordering { byDefault, minimumDegree };
  enum class Structure { definite, hermitian, symmetric, general };

  virtual ~PeerDirect() = default;

  /// Returns the entries of the factor.
  virtual int64_t analyse() = 0;
  virtual void factor() = 0;
  virtual void solve(int count, const void* b, void* x) = 0;
  [[nodiscard]] virtual std::string version() const = 0;
};

/// For a matrix in double precision on a GPU, which must outlive it. Null in a build without cuDSS.
std::unique_ptr<PeerDirect> makePeerDirect(const client::UploadedCsr& workload,
                                           PeerDirect::Structure structure,
                                           PeerDirect::Ordering ordering);

}  // namespace spgpu::bench
