#pragma once

#include <mpi.h>

namespace spgpu::mpi {

/// Between MPI_Init and MPI_Finalize.
inline bool isRunning() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

}  // namespace spgpu::mpi
