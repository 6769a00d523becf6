// How the halo gets from a GPU to MPI.
#include "mpi/transfer.hpp"

#include "tests/mpi/divided.hpp"

/// As conda-forge's Open MPI 4 answers while its CUDA support is off.
extern "C" int MPIX_Query_cuda_support() {
  return 1;
}

namespace spgpu::test {
namespace {

using MpiTransfer = BackendTest;

TEST_P(MpiTransfer, OnlyAQueryThatTestsIsTrusted) {
  EXPECT_FALSE(mpi::testsCudaSupport("Open MPI v4.1.6, package: Open MPI conda"));
  EXPECT_TRUE(mpi::testsCudaSupport("Open MPI v5.0.3, package: Open MPI conda"));
  EXPECT_TRUE(mpi::testsCudaSupport("MPICH Version:      4.2.1"));
  EXPECT_FALSE(mpi::testsCudaSupport("Another MPI 10"));
#if OMPI_MAJOR_VERSION == 4
  EXPECT_TRUE(mpi::isStagedThroughHost(mpi::Transfer::automatic));
#endif
}

TEST_P(MpiTransfer, AnOptionForcesEitherWay) {
  const OwnRows own(makeGrid(6), Type::realDouble, Division::even);
  const auto isStagedWith = [&](const char* options) {
    int isStaged = -1;
    EXPECT_TRUE(succeeds(spgpuMpiMatrixGetHalo(Divided(handle(), own, options).matrix(), nullptr,
                                               nullptr, &isStaged)));
    return isStaged;
  };
  EXPECT_EQ(isStagedWith("format=csr halo=staged"), queue().onHost() ? 0 : 1);
  EXPECT_EQ(isStagedWith("halo=direct format=csr"), 0);
  spgpuMpiMatrix_t matrix = nullptr;
  EXPECT_TRUE(
      isRefused(own.create(handle(), &matrix, "halo=fast"), "known are auto, staged, direct"));
}

INSTANTIATE_TEST_SUITE_P(, MpiTransfer, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
