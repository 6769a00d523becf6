// Products are queued: in order on their stream, and into CUDA graphs.
#include <cuda_runtime_api.h>

#include "bench/graph.hpp"
#include "runtime/error.hpp"
#include "tests/support/subject.hpp"

namespace spgpu::test {
namespace {

constexpr Type type = Type::realDouble;

/// A product with its blocks in place.
struct Ready {
  Ready(const client::Handle& handle, const Subject& subject, const Trial& trial)
      : handle(handle),
        subject(subject),
        trial(trial),
        x(handle.queue(), type, trial, trial.placement, subject.input(trial)),
        y(handle.queue(), type, trial, trial.placement, subject.oldOutput(trial)) {}

  [[nodiscard]] spgpuStatus_t run() const {
    return client::multiply(handle, type, subject.matrix(), callOf(trial, x, y));
  }
  [[nodiscard]] testing::AssertionResult isRight() const {
    return subject.isProduct(trial, subject.input(trial), y.elements());
  }

  const client::Handle& handle;
  const Subject& subject;
  Trial trial;
  DeviceBlock x;
  DeviceBlock y;
};

class GpuCapture : public GpuTest {};

TEST_F(GpuCapture, ATransposeThatACapturedUpdateWouldMissIsRefused) {
  Subject subject(handle(), makeShape("holes"), type, allStorages().front());
  const Bytes values = upload(queue(), subject.redraw(5));
  const bench::Graph graph(queue(), [&] {
    EXPECT_TRUE(succeeds(spgpuMatrixSetValues(handle(), subject.matrix(), values.data())));
  });
  EXPECT_TRUE(isRefused(Ready(handle(), subject, {{SPGPU_OP_T}}).run(), "before that capture"));
}

TEST_F(GpuCapture, APreparedProductReplaysWithNewValuesAndAfterTheScratchHasGrown) {
  for (const Storage& storage : allStorages()) {
    SCOPED_TRACE(storage.name);
    Subject subject(handle(), makeShape("everyKindNarrow"), type, storage);
    for (const client::Form& form :
         {client::Form{}, {SPGPU_OP_T, SPGPU_COL_MAJOR, 5}, {SPGPU_OP_N, SPGPU_ROW_MAJOR, 6}}) {
      const Ready ready(handle(), subject, {form});
      ASSERT_TRUE(succeeds(
          spgpuMatrixPrepare(handle(), subject.matrix(), form.op, form.layout, form.count)));
      const bench::Graph graph(queue(), [&] { EXPECT_TRUE(succeeds(ready.run())); });
      graph.replay();
      EXPECT_TRUE(ready.isRight());

      EXPECT_TRUE(subject.multipliesRight({{SPGPU_OP_N, SPGPU_ROW_MAJOR, 64}}));
      const RawBytes values = subject.redraw(form.count);
      ASSERT_TRUE(succeeds(spgpuMatrixSetValues(handle(), subject.matrix(), values.data())));
      graph.replay();
      EXPECT_TRUE(ready.isRight());
    }
  }
}

TEST_F(GpuCapture, AnUnpreparedProductSaysSoAndLeavesTheCaptureValid) {
  const Subject subject(handle(), makeShape("everyKindNarrow"), type, {"csr", Format::csr});
  const Ready plain(handle(), subject, {});
  const Ready transposed(handle(), subject, {{SPGPU_OP_T}});
  const bench::Graph empty(queue(), [&] {
    EXPECT_TRUE(failsWith(plain.run(), SPGPU_NOT_PREPARED, "needs more scratch"));
  });
  ASSERT_TRUE(
      succeeds(spgpuMatrixPrepare(handle(), subject.matrix(), SPGPU_OP_N, SPGPU_COL_MAJOR, 1)));
  const bench::Graph graph(queue(), [&] {
    EXPECT_TRUE(failsWith(transposed.run(), SPGPU_NOT_PREPARED, "the transpose is not built"));
    EXPECT_TRUE(isRefused(spgpuSynchronize(handle()), "is being captured"));
    EXPECT_TRUE(succeeds(plain.run()));
  });
  graph.replay();
  EXPECT_TRUE(plain.isRight());
}

class Chain : public StorageTest {};

// A product may start before the one ahead of it has ended, but must not touch a vector so early.
TEST_P(Chain, EachProductSeesTheWholeResultOfTheOneBefore) {
  constexpr int size = 40000;
  constexpr int steps = 50;
  Triplets rotation{size, size};
  std::vector<double> start(size);
  for (int row = 0; row < size; ++row) {
    rotation.rowIndices.push_back(row);
    rotation.colIndices.push_back((row + size / 3) % size);
    rotation.values.emplace_back(1);
    start[row] = row;
  }
  const Subject subject(handle(), rotation, type, storage());
  Buffer<double> x = upload(queue(), start);
  Buffer<double> y = upload(queue(), start);
  for (int step = 0; step < steps; ++step, std::swap(x, y)) {
    ASSERT_TRUE(
        succeeds(spgpuDspmv(handle(), SPGPU_OP_N, 1, subject.matrix(), x.data(), 0, y.data())));
  }
  std::rotate(start.begin(), start.begin() + steps * (size / 3) % size, start.end());
  EXPECT_TRUE(download(queue(), x) == start);
}

INSTANTIATE_TEST_SUITE_P(, Chain, StorageTest::all(), StorageTest::name);

}  // namespace
}  // namespace spgpu::test
