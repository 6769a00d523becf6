// Whether MPI is given the GPU's own buffers, or copies in pinned host memory.
#pragma once

#include "engine/options.hpp"
#include "runtime/option_table.hpp"

namespace spgpu::mpi {

/// Left to itself it is staged. No MPI can be asked safely: Open MPI says yes without testing its
/// transport, and MPICH 3.4 can abort inside the query.
enum class Transfer { automatic, staged, direct };

struct DistributedOptions {
  MatrixOptions matrix;
  Transfer transfer = Transfer::automatic;
};

/// Those of a matrix, and `halo`.
const OptionTable<DistributedOptions>& distributedOptionTable();

}  // namespace spgpu::mpi
