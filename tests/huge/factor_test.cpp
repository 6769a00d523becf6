// A factor of more than 2^31 entries. It needs about 35 GB on the GPU.
#include <cuda_runtime_api.h>

#include "client/system.hpp"
#include "matrices/generators.hpp"
#include "runtime/pool.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using HugeFactor = GpuTest;

TEST_F(HugeFactor, SolvesInOneStep) {
  const Csr matrix = generateMatrix("poisson7:145");
  const client::UploadedCsr uploaded(queue(), matrix, Type::realDouble, false);
  const client::LinearSystem system(uploaded, client::knownRightSides(uploaded, 2));
  const client::OwnedSolver solver =
      client::createSolver(handle(), uploaded.create(handle(), "").get(), "preconditioner=direct");
  ASSERT_TRUE(succeeds(system.solve(handle(), solver.get())));
  EXPECT_GT(std::stoll(factOf(solver.get(), "factor-entries")), int64_t{1} << 31);
  EXPECT_EQ(client::summarize(solver.get(), 2).worst.iterations, 1);
  EXPECT_LT(system.worstResidual(), 1e-12);
}

// Not a factor, but it takes the whole GPU as one does.
TEST_F(HugeFactor, OthersCanHaveWhatAPoolKeepsWarm) {
  const Pool pool(queue().device);
  const auto spare = static_cast<int64_t>(Pool::warmBytes(queue().device) / 2);
  {
    const Pool::Scope scope(pool, queue());
    static_cast<void>(Bytes(queue(), spare));
  }
  size_t free = 0;
  size_t total = 0;
  ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  EXPECT_NO_THROW(Bytes(queue(), static_cast<int64_t>(free) + spare / 2));
}

}  // namespace
}  // namespace spgpu::test
