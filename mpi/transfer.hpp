// Whether MPI is given the GPU's own buffers, or copies in pinned host memory.
#pragma once

#include <string>
#include <string_view>

namespace spgpu::mpi {

enum class Transfer { automatic, staged, direct };

struct DistributedOptions {
  /// Throws if the key `halo` has an unknown value.
  explicit DistributedOptions(const char* words);

  Transfer transfer = Transfer::automatic;
  std::string forMatrix;  ///< All other words.
};

/// Whether an MPI that describes itself so tests its CUDA support when asked about it. Open MPI
/// before 5 only says how it was built, and answers yes while the support is switched off.
bool testsCudaSupport(std::string_view libraryVersion);

bool isStagedThroughHost(Transfer transfer);

}  // namespace spgpu::mpi
