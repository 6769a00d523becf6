// How the halo gets from a GPU to MPI.
#include "tests/mpi/divided.hpp"

/// Open MPI's query says yes whatever its transport, and MPICH's can abort.
extern "C" int MPIX_Query_cuda_support() {
  std::abort();
}

namespace spgpu::test {
namespace {

using MpiTransfer = BackendTest;

TEST_P(MpiTransfer, ItIsStagedUnlessTheUserSaysOtherwise) {
  const OwnRows own(makeGrid(6), Type::realDouble, Division::even);
  const auto isStagedWith = [&](const char* options) {
    int isStaged = -1;
    EXPECT_TRUE(succeeds(spgpuMpiMatrixGetHalo(Divided(handle(), own, options).matrix(), nullptr,
                                               nullptr, &isStaged)));
    return isStaged;
  };
  for (const char* options : {"", "halo=auto", "format=csr halo=staged"})
    EXPECT_EQ(isStagedWith(options), queue().onHost() ? 0 : 1) << options;
  EXPECT_EQ(isStagedWith("halo=direct format=csr"), 0);
  spgpuMpiMatrix_t matrix = nullptr;
  EXPECT_TRUE(
      isRefused(own.create(handle(), &matrix, "halo=fast"), "known are auto, staged, direct"));
}

INSTANTIATE_TEST_SUITE_P(, MpiTransfer, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
