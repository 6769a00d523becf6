// One matrix among threads, streams and repeated runs, and what the library leaves alone.
#include <cuda_runtime_api.h>

#include <atomic>
#include <thread>

#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

constexpr Type type = Type::realDouble;
const Storage mixed{"mixed", Format::mixed};

/// Their long rows and packing use scratch, and the second needs a transpose.
const std::array<Trial, 3> trials{Trial{}, Trial{{SPGPU_OP_T, SPGPU_COL_MAJOR, 3}},
                                  Trial{{SPGPU_OP_N, SPGPU_ROW_MAJOR, 9}}};

RawBytes multiplyOn(const client::Handle& handle, const Subject& subject, const Trial& trial) {
  const DeviceBlock x(handle.queue(), type, trial, {}, subject.input(trial));
  const DeviceBlock y(handle.queue(), type, trial, {}, subject.oldOutput(trial));
  EXPECT_TRUE(succeeds(client::multiply(handle, type, subject.matrix(), callOf(trial, x, y))));
  return y.elements();
}

using Sharing = BackendTest;

TEST_P(Sharing, EightThreadsWithTheirOwnHandlesUseOneMatrix) {
  constexpr int threadCount = 8;
  const Subject subject(handle(), makeShape("everyKindNarrow"), type, mixed);
  std::atomic<int> ready{0};
  std::array<std::array<RawBytes, trials.size()>, threadCount> results;
  std::vector<std::thread> threads;
  threads.reserve(threadCount);
  for (auto& own : results) {
    threads.emplace_back([&] {
      const client::Handle ownHandle(queue().device);
      for (++ready; ready < threadCount;) std::this_thread::yield();
      // All start by asking for the transpose.
      for (size_t turn = 1; turn < 10; ++turn)
        own.at(turn % 3) = multiplyOn(ownHandle, subject, trials.at(turn % 3));
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (size_t index = 0; index < trials.size(); ++index) {
    EXPECT_TRUE(
        subject.isProduct(trials.at(index), subject.input(trials.at(index)), results[0].at(index)));
  }
  for (const auto& own : results) EXPECT_TRUE(own == results[0]);
}

TEST_P(Sharing, TwoStreamsAlternateOnOneHandle) {
  constexpr int turns = 40;
  const Subject subject(handle(), makeShape("everyKindNarrow"), type, {"csr", Format::csr});
  std::array<cudaStream_t, 2> streams{};
  std::vector<DeviceBlock> inputs;
  std::vector<DeviceBlock> outputs;
  const auto trialOf = [](int turn) { return Trial{{SPGPU_OP_N, SPGPU_COL_MAJOR, 1 + turn % 2}}; };
  for (int turn = 0; turn < turns; ++turn) {
    inputs.emplace_back(queue(), type, trialOf(turn), Placement{}, subject.input(trialOf(turn)));
    outputs.emplace_back(queue(), type, trialOf(turn), Placement{},
                         subject.oldOutput(trialOf(turn)));
  }
  for (cudaStream_t& stream : streams) spgpuStreamCreate(handle(), &stream);
  for (int turn = 0; turn < turns; ++turn) {
    spgpuSetStream(handle(), streams.at(turn % 2));
    EXPECT_TRUE(succeeds(client::multiply(handle(), type, subject.matrix(),
                                          callOf(trialOf(turn), inputs[turn], outputs[turn]))));
  }
  for (cudaStream_t stream : streams) {
    Queue{queue().device, stream}.wait();
    spgpuStreamDestroy(stream);
  }
  spgpuSetStream(handle(), nullptr);
  const std::array expected{multiplyOn(handle(), subject, trialOf(0)),
                            multiplyOn(handle(), subject, trialOf(1))};
  for (int turn = 0; turn < turns; ++turn)
    EXPECT_TRUE(outputs[turn].elements() == expected.at(turn % 2)) << turn;
}

TEST_P(Sharing, AHundredRunsGiveTheSameBits) {
  const Triplets triplets = makeShape("rmat:10");
  const Problem problem(handle(), makeGrid(20), type);
  const Numbers tall = problem.randomColumns(100);
  const Columns x(queue(), type, 4, {}, tall);
  const Columns sums(queue(), type, 1, {}, Numbers(17));
  const auto run = [&] {
    const Subject subject(handle(), triplets, type, mixed);
    std::vector<RawBytes> bits{
        problem.solve("method=bicgstab max-iterations=9", problem.randomColumns(1)).bits};
    for (const Trial& trial : trials) bits.push_back(multiplyOn(handle(), subject, trial));
    EXPECT_TRUE(succeeds(spgpuDgemm(handle(), SPGPU_OP_T, SPGPU_OP_N, 4, 4, x.pitch(), 1, x,
                                    x.pitch(), x, x.pitch(), 0, sums, 4)));
    EXPECT_TRUE(
        succeeds(spgpuDdotDevice(handle(), static_cast<double*>(sums) + 16, tall.size(), x, x)));
    bits.push_back(sums.elements());
    return bits;
  };
  const std::vector<RawBytes> first = run();
  for (int again = 1; again < 100; ++again) ASSERT_TRUE(run() == first) << again;
}

TEST_P(Sharing, TheLibraryPrintsNothing) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const Solution solution = Problem(handle(), makeGrid(5, false), type)
                                .solve("method=cg max-iterations=1", Numbers(25, 1));
  spgpuDscal(handle(), nullptr, 5, 2, nullptr);
  const std::string printed =
      testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr();
  EXPECT_EQ(printed, "");
  EXPECT_NE(solution.status, SPGPU_SUCCESS);
  EXPECT_TRUE(isRefused(spgpuGetLastStatus(handle()), "is NULL"));
}

INSTANTIATE_TEST_SUITE_P(, Sharing, bothBackends, backendName);

using GpuReset = GpuTest;

TEST_F(GpuReset, ANewHandleWorksAfterIt) {
  close();
  for (int turn = 0; turn < 2; ++turn) {
    {
      const client::Handle handle(SPGPU_DEVICE_AUTO);
      ASSERT_FALSE(handle.queue().onHost()) << handle.deviceReason();
      const Problem problem(handle, makeGrid(20), type);
      const Numbers b = problem.randomColumns(3);
      EXPECT_TRUE(problem.isSolved(b, problem.solve("method=block-cg", b)));
    }
    ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
  }
}

}  // namespace
}  // namespace spgpu::test
