#include "mpi/transfer.hpp"

#include <mpi.h>

#include <array>
#include <charconv>

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace spgpu::mpi {
namespace {

/// The standard has no way to ask, but Open MPI and MPICH each have one.
bool takesDeviceMemory() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  // Open MPI 4 and 5 can stand in for each other, so the headers do not say which is running.
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version{};
  int length = 0;
  MPI_Get_library_version(version.data(), &length);
  return testsCudaSupport(version.data()) && MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

}  // namespace

const OptionTable<DistributedOptions>& distributedOptionTable() {
  static const OptionTable<DistributedOptions> table([] {
    const auto& ofMatrix = matrixOptionTable().rows();
    std::vector<Option<DistributedOptions>> rows(ofMatrix.begin(), ofMatrix.end());
    rows.push_back(choiceOption("halo", &DistributedOptions::transfer, {"auto", "staged", "direct"},
                                "Whether a GPU's messages pass through host memory"));
    return rows;
  }());
  return table;
}

bool testsCudaSupport(std::string_view libraryVersion) {
  constexpr std::string_view openMpi = "Open MPI v";
  if (libraryVersion.rfind(openMpi, 0) != 0)
    return libraryVersion.find("MPICH") != std::string_view::npos;
  int major = 0;
  std::from_chars(libraryVersion.data() + openMpi.size(),
                  libraryVersion.data() + libraryVersion.size(), major);
  return major >= 5;
}

bool isStagedThroughHost(Transfer transfer) {
  return transfer == Transfer::automatic ? !takesDeviceMemory() : transfer == Transfer::staged;
}

}  // namespace spgpu::mpi
