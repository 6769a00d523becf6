// Whether MPI is given the GPU's own buffers, or copies in pinned host memory.
#pragma once

#include "engine/options.hpp"
#include "runtime/option_table.hpp"

namespace spgpu::mpi {

enum class Transfer { automatic, staged, direct };

struct DistributedOptions : MatrixOptions {
  Transfer transfer = Transfer::automatic;
};

/// Those of a matrix, and `halo`.
const OptionTable<DistributedOptions>& distributedOptionTable();

/// Whether an MPI that describes itself so tests its CUDA support when asked about it. Open MPI
/// before 5 only says how it was built, and answers yes while the support is switched off.
bool testsCudaSupport(std::string_view libraryVersion);

bool isStagedThroughHost(Transfer transfer);

}  // namespace spgpu::mpi
