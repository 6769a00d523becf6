// What the library promises where there are several GPUs, on a machine that may have only one.
#include <cuda_runtime_api.h>

#include <thread>

#include "runtime/context.hpp"
#include "runtime/error.hpp"
#include "tests/devices/twin.hpp"
#include "tests/support/problem.hpp"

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

/// One of each kind of call on the twin, with after(call) after each.
void useTheTwin(const std::function<void(const char*)>& after) {
  {
    const client::Handle other(twinGpu());
    const client::OwnedMatrix matrix = makeMatrix(other);
    after("creation");
    std::array vectors{6.0, 4.0, 0.0, 0.0};
    void* memory = nullptr;
    ASSERT_TRUE(succeeds(spgpuMalloc(other, &memory, sizeof vectors)));
    ASSERT_TRUE(succeeds(spgpuMemcpy(other, memory, vectors.data(), sizeof vectors)));
    after("a copy");
    auto* b = static_cast<double*>(memory);
    const client::OwnedSolver solver = client::createSolver(other, matrix.get(), "method=cg");
    EXPECT_TRUE(succeeds(spgpuDsolve(other, solver.get(), 1, b, 2, b + 2, 2)));
    after("a solve");
    EXPECT_TRUE(succeeds(spgpuDspmv(other, SPGPU_OP_T, 2, matrix.get(), b + 2, 0, b)));
    after("a product");
    EXPECT_NEAR(spgpuDdot(other, 2, b, b + 2), 44, 1e-6);
    after("a classic call");
    EXPECT_TRUE(isRefused(spgpuDspmv(other, SPGPU_OP_N, 1, matrix.get(), b, 0, b), "same array"));
    after("a failure");
    cudaStream_t stream = nullptr;
    spgpuStreamCreate(other, &stream);
    spgpuStreamDestroy(stream);
    EXPECT_TRUE(succeeds(spgpuGetLastStatus(nullptr)));
    after("a stream");
    release(twinGpu(), memory);  // spgpuFree would find that it really is GPU 0's.
  }
  after("destruction");
}

using TwoGpus = GpuTest;

TEST_F(TwoGpus, CallsWorkOnTheHandlesAndLeaveTheCallersCurrent) {
  useTheTwin([&](const char* call) {
    EXPECT_EQ(currentGpu(), queue().device) << call;
    EXPECT_EQ(gpuOfLatestAllocation(), twinGpu()) << call;
  });
}

TEST_F(TwoGpus, AContextOfTheCallersOwnStaysCurrent) {
  const OwnContext own;
  useTheTwin([&](const char* call) { EXPECT_EQ(currentContext(), own.get()) << call; });
}

TEST_F(TwoGpus, AGpuThatIsNotUsedGetsNoContext) {
  close();
  ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
  std::thread(useTheTwin, [](const char* call) {
    EXPECT_EQ(currentContext(), nullptr) << call;
    EXPECT_FALSE(gpu0HasItsPrimaryContext()) << call;
  }).join();
}

TEST_F(TwoGpus, TheFirstIsSelectedWhileTheSecondIsCurrent) {
  const DeviceScope scope(twinGpu());
  const client::Handle first(0);
  EXPECT_NE(makeMatrix(first), nullptr);
  EXPECT_EQ(gpuOfLatestAllocation(), 0);
  EXPECT_EQ(currentGpu(), twinGpu());
}

TEST_F(TwoGpus, OneThatReachesPageableMemoryTakesIt) {
  const Context context(twinGpu());
  EXPECT_TRUE(
      reaches(context.queue(), context.properties().reachesPageableMemory, diagonal.data()));
}

TEST_F(TwoGpus, AMatrixOfTheOtherIsRefused) {
  const client::OwnedMatrix matrix = makeMatrix(client::Handle(twinGpu()));
  EXPECT_TRUE(isRefused(spgpuMatrixPrepare(handle(), matrix.get(), SPGPU_OP_T, SPGPU_COL_MAJOR, 1),
                        text("A lives on GPU ", twinGpu())));
}

using OldDriver = GpuTest;

TEST_F(OldDriver, SolvesWithTheSameBits) {
  const auto solve = [] {
    const client::Handle own(0);
    const Problem problem(own, makeGrid(30), Type::realDouble);
    return problem.solve("method=cg", problem.randomColumns(1));
  };
  pretendOldDriver(true);
  const Solution old = solve();
  pretendOldDriver(false);
  EXPECT_TRUE(succeeds(old.status));
  EXPECT_EQ(old.bits, solve().bits);
}

TEST(StaticLibrary, RefusesTheRuntimeOfAnotherMajorVersion) {
  spgpuHandle_t handle = nullptr;
  pretendRuntimeVersion(CUDART_VERSION + 1000);
  EXPECT_TRUE(
      failsWith(spgpuCreate(&handle, SPGPU_DEVICE_AUTO), SPGPU_UNSUPPORTED, "use one toolkit"));
  pretendRuntimeVersion(0);
}

}  // namespace
}  // namespace spgpu::test
