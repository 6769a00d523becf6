// The library beside a program's other threads, streams, captures and allocators.
#include <cuda_runtime_api.h>
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <numeric>
#include <set>
#include <thread>

#include "bench/graph.hpp"
#include "runtime/context.hpp"
#include "runtime/pool.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

constexpr Type type = Type::realDouble;

/// Repeats some work on a thread of its own, from before its creation ends until its destruction.
class Neighbour {
 public:
  explicit Neighbour(const std::function<void()>& work)
      : thread_([this, work] {
          for (; !isDone_; hasBegun_ = true) work();
        }) {
    while (!hasBegun_) std::this_thread::yield();
  }
  ~Neighbour() {
    isDone_ = true;
    thread_.join();
  }

 private:
  std::atomic<bool> hasBegun_{false};
  std::atomic<bool> isDone_{false};
  std::thread thread_;
};

/// Whether another stream's capture, in CUDA's strictest mode, is still valid after the work.
testing::AssertionResult sparesACapture(const std::function<void()>& work) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  work();
  const cudaError_t result = cudaStreamEndCapture(stream, &graph);
  if (result == cudaSuccess) cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  cudaGetLastError();
  return testing::AssertionResult(result == cudaSuccess) << cudaGetErrorString(result);
}

using GpuGuest = GpuTest;

TEST_F(GpuGuest, ASolveAndAnotherThreadsSynchronisationLeaveEachOtherAlone) {
  const Problem problem(handle(), makeGrid(40), type);
  const Numbers b = problem.randomColumns(2);
  std::atomic<int> failures{0};
  for (const std::string& method : allMethods) {
    const std::string options = "preconditioner=block-jacobi method=" + method;
    const RawBytes expected = problem.solve(options + " graph=no", b).bits;
    const Neighbour neighbour([&] { failures += cudaDeviceSynchronize() != cudaSuccess ? 1 : 0; });
    for (int turn = 0; turn < 5; ++turn)
      EXPECT_TRUE(problem.solve(options, b).bits == expected) << method;
  }
  EXPECT_EQ(failures, 0);
}

TEST_F(GpuGuest, AWholeSolveOnAnotherThreadSparesACapture) {
  const Problem problem(handle(), makeGrid(40), type);
  const auto vectors = Buffer<double>::filled(queue(), 2 * problem.rows(), 0);
  spgpuDsetscal(handle(), 0, problem.rows() - 1, 0, 1, vectors.data());
  const auto solve = [&] {
    spgpuSolver_t solver = nullptr;
    EXPECT_TRUE(succeeds(
        spgpuSolverCreate(handle(), &solver, problem.matrix(), "method=cg preconditioner=amg")));
    EXPECT_TRUE(succeeds(spgpuDsolve(handle(), solver, 1, vectors.data(), problem.rows(),
                                     vectors.data() + problem.rows(), problem.rows())));
    spgpuSolverDestroy(solver);
  };
  EXPECT_TRUE(sparesACapture([&] { std::thread(solve).join(); }));
}

TEST_F(GpuGuest, DestroyingAnythingSparesACapture) {
  std::optional<client::Handle> doomed(queue().device);
  std::optional<Problem> problem(std::in_place, *doomed, makeGrid(40), type);
  client::OwnedSolver solver = problem->solver("method=cg preconditioner=amg");
  ASSERT_TRUE(succeeds(problem->solve(solver.get(), problem->randomColumns(1)).status));
  void* memory = nullptr;
  ASSERT_TRUE(succeeds(spgpuMalloc(*doomed, &memory, 8)));
  spgpuDsetscal(*doomed, 0, 0, 0, 2, static_cast<double*>(memory));
  EXPECT_EQ(spgpuDnrm2(*doomed, 1, static_cast<double*>(memory)), 2);  // It takes pinned memory.

  EXPECT_TRUE(sparesACapture([&] { solver.reset(); }));
  EXPECT_TRUE(sparesACapture([&] { problem.reset(); }));
  EXPECT_TRUE(sparesACapture([&] { doomed.reset(); }));
  const bench::Graph own(queue(), [&] { EXPECT_TRUE(succeeds(spgpuFree(handle(), memory))); });
}

TEST_F(GpuGuest, TheThreadKeepsItsCaptureMode) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeThreadLocal;
  cudaThreadExchangeStreamCaptureMode(&mode);
  EXPECT_TRUE(succeeds(spgpuSynchronize(handle())));
  cudaThreadExchangeStreamCaptureMode(&mode);
  EXPECT_EQ(mode, cudaStreamCaptureModeThreadLocal);
}

TEST_F(GpuGuest, ThreadsDoNotLowerEachOthersSharedMemory) {
  constexpr int m = 256;
  constexpr int n = 64;
  std::atomic<int> failures{0};
  const auto loop = [&](int k) {
    const client::Handle own(queue().device);
    const auto factors = Buffer<cuDoubleComplex>::filled(own.queue(), m * n, 0);
    const Buffer<cuDoubleComplex> product(own.queue(), m * n);
    for (int call = 0; call < 20000; ++call) {
      failures += spgpuZgemm(own, SPGPU_OP_N, SPGPU_OP_N, m, n, k, {1, 0}, factors.data(), m,
                             factors.data(), k, {0, 0}, product.data(), m) != SPGPU_SUCCESS
                      ? 1
                      : 0;
    }
  };
  std::thread other(loop, 48);
  loop(64);
  other.join();
  EXPECT_EQ(failures, 0);
}

TEST_F(GpuGuest, MemoryThatAGraphAllocatesCanBeUsedInIt) {
  const Problem problem(handle(), makeDiagonal({1, 1}), type);
  const std::vector<double> given{3, 5};
  const Buffer<double> source = upload(queue(), given);
  const Buffer<double> y(queue(), 2);
  const bench::Graph graph(queue(), [&] {
    void* x = nullptr;
    ASSERT_EQ(cudaMallocAsync(&x, source.bytes(), queue().stream), cudaSuccess);
    cudaMemcpyAsync(x, source.data(), source.bytes(), cudaMemcpyDeviceToDevice, queue().stream);
    EXPECT_TRUE(succeeds(spgpuMatrixSetValues(handle(), problem.matrix(), x)));
    EXPECT_TRUE(succeeds(spgpuDspmv(handle(), SPGPU_OP_N, 1, problem.matrix(),
                                    static_cast<double*>(x), 0, y.data())));
    EXPECT_TRUE(isRefused(spgpuMatrixSetValues(handle(), problem.matrix(), given.data()),
                          "must be on the matrix's GPU"));
    cudaFreeAsync(x, queue().stream);
  });
  graph.replay();
  EXPECT_THAT(download(queue(), y), testing::ElementsAre(9, 25));
}

TEST_F(GpuGuest, PageableMemoryPassesOnlyWhereTheGpuReachesIt) {
  const Problem problem(handle(), makeDiagonal({2, 3}), type);
  const std::vector<double> x{1, 1};
  const Buffer<double> y(queue(), 2);
  int isReached = 0;
  cudaDeviceGetAttribute(&isReached, cudaDevAttrPageableMemoryAccess, queue().device);
  const auto multiply = [&] {
    const spgpuStatus_t status =
        spgpuDspmv(handle(), SPGPU_OP_N, 1, problem.matrix(), x.data(), 0, y.data());
    EXPECT_TRUE(isReached != 0 ? succeeds(status) : isRefused(status, "cannot reach"));
  };
  multiply();
  const bench::Graph graph(queue(), multiply);
  queue().wait();
}

TEST_F(GpuGuest, APoolKeepsLittleMemoryThatItDoesNotUse) {
  std::optional<Pool> pool(queue().device);
  const uint64_t warm = Pool::warmBytes(queue().device);
  Bytes survivor;
  {
    const Pool::Scope scope(*pool, queue());
    survivor = Bytes::filled(queue(), 1000, 7);
    static_cast<void>(Bytes(queue(), static_cast<int64_t>(2 * warm)));
    EXPECT_GE(spareBytesInPool(), 2 * warm);
  }
  {
    const Pool::Scope scope(*pool, queue());
    EXPECT_LT(spareBytesInPool(), warm + (1 << 26));
  }
  pool.reset();
  EXPECT_EQ(fetch(queue(), survivor.data() + 999), 7);
}

TEST_F(GpuGuest, LargeCopiesFromAndToPageableMemoryAreWhole) {
  for (const int64_t size : {1 << 20, (1 << 20) + 1, 5000003}) {
    std::vector<int> given(size);
    std::iota(given.begin(), given.end(), size);
    EXPECT_TRUE(toHost(queue(), toDevice(queue(), given).data(), size) == given) << size;
  }
}

TEST_F(GpuGuest, ANewStreamNeverGetsTheScratchOfADestroyedOne) {
  constexpr int64_t bytes = 1 << 23;
  Context context(queue().device);
  const int64_t before = memoryTally().current;
  const unsigned char* earlier = nullptr;
  std::set<cudaStream_t> values;
  for (int turn = 0; turn < 100; ++turn) {
    cudaStream_t stream = createStream();
    values.insert(stream);
    context.setStream(stream);
    EXPECT_FALSE(context.scratch().holds({1, 0})) << turn;
    context.scratch().reserve(context.queue(), {bytes, 0});
    if (turn == 0) {
      const bench::Graph graph(context.queue(), [&] { earlier = context.scratch().bytes(); });
    }
    cudaStreamDestroy(stream);
  }
  // Only a value that comes again shows that its stream is gone.
  EXPECT_LT(values.size(), 70);
  EXPECT_LE((memoryTally().current - before) / bytes, values.size() + 10);
  EXPECT_EQ(residenceOf(earlier).device, queue().device);  // A graph may still point there.
}

TEST_F(GpuGuest, ThePerThreadStreamOrdersOurWorkAfterTheThreads) {
  const auto x = Buffer<double>::filled(queue(), 1, 0);
  queue().wait();
  spgpuSetStream(handle(), cudaStreamPerThread);
  cudaLaunchHostFunc(
      cudaStreamPerThread,
      [](void* /*data*/) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); }, nullptr);
  cudaMemsetAsync(x.data(), 0x40, x.bytes(), cudaStreamPerThread);
  EXPECT_GT(spgpuDnrm2(handle(), 1, x.data()), 32);
}

TEST(HostGuest, AForkedChildCanSolve) {
  const int threads = omp_get_max_threads();
  omp_set_num_threads(2);
  const client::Handle handle(SPGPU_DEVICE_HOST);
  const Problem problem(handle, makeGrid(150), type);
  const Numbers b = problem.randomColumns(1);
  const RawBytes bits = problem.solve("", b).bits;
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    _exit(problem.solve("", b).bits == bits ? 0 : 1);
  }
  omp_set_num_threads(threads);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace spgpu::test
