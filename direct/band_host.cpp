#include "direct/band_system.hpp"
#include "runtime/host_vectors.hpp"

namespace spgpu::direct {

template <class T>
void runOnHost(const BandJob<T>& job) {
#pragma omp parallel for
  for (int index = 0; index < job.teams; ++index)
    host::withWidestVectors([&](auto /*lanes*/) { job({0, 1, nullptr}, index); });
}

template void runOnHost(const BandJob<double>&);
template void runOnHost(const BandJob<ComplexDouble>&);

}  // namespace spgpu::direct
