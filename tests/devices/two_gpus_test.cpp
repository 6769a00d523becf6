// What the library promises where there are several GPUs, on a machine that may have only one.
#include <cuda_runtime_api.h>

#include "runtime/error.hpp"
#include "tests/devices/twin.hpp"
#include "tests/support/backend.hpp"

namespace spgpu::test {
namespace {

constexpr std::array indices{0, 1};
constexpr std::array diagonal{2.0, 4.0};

client::OwnedMatrix makeMatrix(const client::Handle& handle) {
  spgpuMatrix_t matrix = nullptr;
  client::check(spgpuMatrixCreateCoo(handle, &matrix, SPGPU_TYPE_DOUBLE, 2, 2, 2, SPGPU_INDEX_32,
                                     indices.data(), indices.data(), diagonal.data(), 0, nullptr));
  return client::OwnedMatrix(matrix);
}

int currentGpu() {
  int device = -1;
  cudaGetDevice(&device);
  return device;
}

using TwoGpus = GpuTest;

TEST_F(TwoGpus, CallsWorkOnTheHandlesAndLeaveTheCallersCurrent) {
  const auto expectInPlace = [&](const char* after) {
    EXPECT_EQ(currentGpu(), queue().device) << after;
    EXPECT_EQ(gpuOfLatestAllocation(), twinGpu()) << after;
  };
  {
    const client::Handle other(twinGpu());
    const client::OwnedMatrix matrix = makeMatrix(other);
    expectInPlace("creation");
    void* memory = nullptr;
    std::array vectors{6.0, 4.0, 0.0, 0.0};
    ASSERT_TRUE(succeeds(spgpuMalloc(other, &memory, sizeof vectors)));
    ASSERT_TRUE(succeeds(spgpuMemcpy(other, memory, vectors.data(), sizeof vectors)));
    expectInPlace("a copy");
    auto* b = static_cast<double*>(memory);
    const client::OwnedSolver solver = client::createSolver(other, matrix.get(), "method=cg");
    EXPECT_TRUE(succeeds(spgpuDsolve(other, solver.get(), 1, b, 2, b + 2, 2)));
    expectInPlace("a solve");
    EXPECT_TRUE(succeeds(spgpuDspmv(other, SPGPU_OP_T, 2, matrix.get(), b + 2, 0, b)));
    expectInPlace("a product");
    EXPECT_NEAR(spgpuDdot(other, 2, b, b + 2), 44, 1e-6);
    expectInPlace("a classic call");
    EXPECT_TRUE(isRefused(spgpuDspmv(other, SPGPU_OP_N, 1, matrix.get(), b, 0, b), "same array"));
    expectInPlace("a failure");
    EXPECT_TRUE(succeeds(spgpuFree(handle(), memory)));  // The driver knows whose it really is.
  }
  expectInPlace("destruction");
}

TEST_F(TwoGpus, AMatrixOfTheOtherIsRefused) {
  const client::OwnedMatrix matrix = makeMatrix(client::Handle(twinGpu()));
  EXPECT_TRUE(isRefused(spgpuMatrixPrepare(handle(), matrix.get(), SPGPU_OP_T, SPGPU_COL_MAJOR, 1),
                        text("A lives on GPU ", twinGpu())));
}

}  // namespace
}  // namespace spgpu::test
