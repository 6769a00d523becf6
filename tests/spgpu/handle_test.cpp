#include <dlfcn.h>

#include <fstream>
#include <thread>

#include "tests/support/subject.hpp"

namespace spgpu::test {
namespace {

class Handles : public BackendTest {};

TEST_P(Handles, DescribeTheirDevice) {
  const spgpuHandle_t raw = handle();
  EXPECT_EQ(raw->device == SPGPU_DEVICE_HOST, GetParam() == Backend::host);
  EXPECT_EQ(raw->warpSize, GetParam() == Backend::host ? 1 : 32);
  EXPECT_GT(raw->multiProcessorCount, 0);
  EXPECT_EQ(raw->currentStream, raw->defaultStream);
  EXPECT_FALSE(handle().deviceName().empty());
}

TEST_P(Handles, SwitchStreams) {
  const spgpuHandle_t raw = handle();
  cudaStream_t stream = nullptr;
  spgpuStreamCreate(raw, &stream);
  EXPECT_EQ(stream == nullptr, GetParam() == Backend::host);
  spgpuSetStream(raw, stream);
  EXPECT_EQ(spgpuGetStream(raw), stream);
  EXPECT_EQ(raw->currentStream, stream);
  spgpuSetStream(raw, nullptr);
  EXPECT_EQ(spgpuGetStream(raw), raw->defaultStream);
  spgpuStreamDestroy(stream);
}

TEST_P(Handles, KeepTheFailureOfACallWithoutStatusUntilAsked) {
  spgpuStreamCreate(handle(), nullptr);
  EXPECT_TRUE(isRefused(spgpuGetLastStatus(handle()), "spgpuStreamCreate: stream is NULL"));
  EXPECT_TRUE(succeeds(spgpuGetLastStatus(handle())));
}

TEST_P(Handles, MoveMemoryBothWays) {
  void* memory = nullptr;
  ASSERT_TRUE(succeeds(spgpuMalloc(handle(), &memory, 6)));
  std::string back = "......";
  EXPECT_TRUE(succeeds(spgpuMemcpy(handle(), memory, "sparse", 6)));
  EXPECT_TRUE(succeeds(spgpuMemcpy(handle(), back.data(), memory, 6)));
  EXPECT_EQ(back, "sparse");
  EXPECT_TRUE(succeeds(spgpuFree(handle(), memory)));

  EXPECT_TRUE(isRefused(spgpuMalloc(handle(), &memory, -1), "bytes is negative"));
  EXPECT_TRUE(failsWith(spgpuMalloc(handle(), &memory, INT64_MAX), SPGPU_OUTOFMEMORY, "B"));
  EXPECT_EQ(memory, nullptr);
  EXPECT_TRUE(succeeds(spgpuSynchronize(handle())));
}

INSTANTIATE_TEST_SUITE_P(, Handles, bothBackends, backendName);

TEST(Handle, OfAMissingGpuIsNull) {
  spgpuHandle_t handle = nullptr;
  EXPECT_TRUE(failsWith(spgpuCreate(&handle, 4096), SPGPU_UNSPECIFIED, "spgpuCreate"));
  EXPECT_EQ(handle, nullptr);
  EXPECT_TRUE(isRefused(spgpuSynchronize(nullptr), "handle is NULL"));
}

TEST(Handle, MessagesBelongToTheirThread) {
  spgpuSynchronize(nullptr);
  std::thread([] { EXPECT_STREQ(spgpuErrorMessage(), ""); }).join();
  EXPECT_STREQ(spgpuErrorMessage(), "spgpuSynchronize: handle is NULL");
}

TEST(Library, ExportsEveryClassicName) {
  std::ifstream names(dataFolder(".") / "classic-symbols.txt");
  if (!names) GTEST_SKIP() << "SPGPU_TEST_DATA has no classic-symbols.txt";
  const auto path =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../lib/libspgpu.so";
  void* library = dlopen(path.c_str(), RTLD_NOW);
  ASSERT_NE(library, nullptr) << dlerror();
  int count = 0;
  for (std::string name; names >> name; ++count)
    EXPECT_NE(dlsym(library, name.c_str()), nullptr) << name;
  EXPECT_EQ(count, 147);
}

class GpuHandle : public GpuTest {};

TEST_F(GpuHandle, RefusesWhatBelongsToAnotherDevice) {
  const client::Handle host(SPGPU_DEVICE_HOST);
  const Subject onHost(host, makeShape("oneByOne"), Type::realDouble, allStorages().front());
  const auto vectors = Buffer<double>::filled(queue(), 2, 0);
  const auto spmv = [&](spgpuHandle_t given) {
    return spgpuDspmv(given, SPGPU_OP_N, 1, onHost.matrix(), vectors.data(), 0, vectors.data() + 1);
  };
  EXPECT_TRUE(isRefused(spmv(handle()), "A lives on the host"));
  EXPECT_TRUE(isRefused(spmv(host), "x is memory that the host cannot reach"));
}

}  // namespace
}  // namespace spgpu::test
