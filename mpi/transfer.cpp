#include "mpi/transfer.hpp"

#include <mpi.h>

#include <array>
#include <charconv>

#include "runtime/option_words.hpp"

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

DistributedOptions::DistributedOptions(const char* words) {
  for (const OptionWord& word : splitOptions(words != nullptr ? words : "",
                                             {"format", "hack", "updatable", "storage", "halo"})) {
    if (word.key == "halo") {
      transfer = static_cast<Transfer>(word.choice({"auto", "staged", "direct"}));
    } else {
      forMatrix.append(word.key).append("=").append(word.value).append(" ");
    }
  }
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
