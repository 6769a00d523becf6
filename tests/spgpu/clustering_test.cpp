// The clustered copy, which products with several columns use on a mesh.
#include "bench/graph.hpp"
#include "engine/stored_matrix.hpp"
#include "graph/clusters.hpp"
#include "matrices/generators.hpp"
#include "spgpu/boundary/objects.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

Storage mixedWith(Clustering clustering, bool single = false) {
  return {"", Format::mixed, 32, single, true, Symmetry::unknown, clustering};
}

/// Of its blocks, or 0 without a copy.
int sideOf(const Subject& subject) {
  const ClusteredCopy* copy = subject.matrix()->matrix->stored().clustered.get();
  return copy != nullptr ? copy->layout.side : 0;
}

/// With a long row, and without every 31st unknown, as if that were held fixed.
Triplets broken(const std::string& name) {
  const Triplets whole = makeShape(name);
  const auto kept = [](int index) { return index - (index + 1) / 31; };
  Triplets rest{kept(whole.rows - 1) + 1, kept(whole.rows - 1) + 1};
  for (int64_t entry = 0; entry < whole.size(); ++entry) {
    const int row = whole.rowIndices[entry];
    const int column = whole.colIndices[entry];
    if (row % 31 != 30 && column % 31 != 30)
      append(rest, kept(row), kept(column), whole.values[entry]);
  }
  for (int column = 0; column < rest.cols; ++column) append(rest, 40, column, 1.0 / (column + 1));
  return rest;
}

class ClusteredCopies : public TypedTest {};

TEST_P(ClusteredCopies, EveryKernelWithACopyHasTheBitsWithout) {
  for (const auto& [name, side] : {std::pair{"scattered-mesh:4", 1},
                                   {"mesh:3:block2", 2},
                                   {"mesh:3:block3", 3},
                                   {"mesh:2:block6", 3}}) {
    const bool single = side == 2 && !isSingle();
    const Subject with(handle(), broken(name), type(), mixedWith(Clustering::always, single));
    const Subject without(handle(), broken(name), type(), mixedWith(Clustering::none, single));
    for (const int count : {3, 9, 12, 32, 67}) {
      for (const Placement placement : {Placement{}, {1, 1}}) {
        const Trial trial{{SPGPU_OP_N, SPGPU_ROW_MAJOR, count}, {0.3, 0.7}, {0.9, -0.1}, placement};
        const Numbers x = with.input(trial);
        const RawBytes found = with.multiply(trial, x);
        EXPECT_TRUE(with.isProduct(trial, x, found)) << name;
        EXPECT_TRUE(found == without.multiply(trial, x)) << name << ", " << count;
      }
    }
    EXPECT_EQ(sideOf(with), side);
    EXPECT_EQ(sideOf(without), 0);
  }
}

TEST_P(ClusteredCopies, EveryKernelWithColumnMajorBlocksFollowsNewValues) {
  const Triplets triplets = broken("scattered-mesh:7:block2");
  Subject with(handle(), triplets, type(), mixedWith(Clustering::always));
  Subject without(handle(), triplets, type(), mixedWith(Clustering::none));
  for (const int count : {41, 70}) {
    for (const spgpuOperation_t op : {SPGPU_OP_N, SPGPU_OP_C}) {
      const Trial trial{{op, SPGPU_COL_MAJOR, count}, 2, count == 41 ? 0 : 3, {1, 2}};
      const Numbers x = with.input(trial);
      const RawBytes found = with.multiply(trial, x);
      EXPECT_TRUE(with.isProduct(trial, x, found));
      EXPECT_TRUE(found == without.multiply(trial, x));
    }
    EXPECT_EQ(sideOf(with), 2);
    for (Subject* subject : {&with, &without}) {
      const RawBytes values = subject->redraw(count);
      ASSERT_TRUE(succeeds(spgpuMatrixSetValues(handle(), subject->matrix(), values.data())));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ClusteredCopies, TypedTest::all(), TypedTest::name);

class Clusters : public BackendTest {};

TEST_P(Clusters, BringAScatteredMeshTogetherAlikeOnBothBackEnds) {
  const Csr mesh = generateMatrix("scattered-mesh:16");
  const Pattern graph = Pattern::copyOf(queue(), mesh.pattern.view());
  const Buffer<int64_t> order = graph::orderByClusters(queue(), graph.view());
  EXPECT_GT(graph::shareWithinWindows(queue(), graph.view(), order, 128), 0.35);  // From 0.04.

  std::vector<int64_t> vertices = download(queue(), order);
  EXPECT_EQ(vertices, download({}, graph::orderByClusters({}, mesh.pattern.view())));
  std::sort(vertices.begin(), vertices.end());
  EXPECT_EQ(std::adjacent_find(vertices.begin(), vertices.end()), vertices.end());
}

INSTANTIATE_TEST_SUITE_P(, Clusters, bothBackends, backendName);

const Trial eightColumns{{SPGPU_OP_N, SPGPU_ROW_MAJOR, 8}};

TEST_F(GpuTest, OnlyAMeshGetsAClusteredCopyAndOnlyForSeveralColumns) {
  for (const auto& [name, side] : {std::pair{"scattered-mesh:36", 1},
                                   {"mesh:17:block3", 3},
                                   {"mesh:28", 0},
                                   {"uniform:200000", 0}}) {
    const Subject subject(handle(), makeShape(name), Type::realDouble, allStorages().front());
    EXPECT_TRUE(subject.multipliesRight({}));
    EXPECT_EQ(client::factsOf(subject.matrix()).transposeBytes, 0);
    EXPECT_TRUE(subject.multipliesRight(eightColumns));
    EXPECT_EQ(sideOf(subject), side) << name;
    EXPECT_EQ(client::factsOf(subject.matrix()).transposeBytes > 0, side > 0);
  }
}

TEST_F(GpuTest, AGraphThatSetsValuesLeavesNoClusteredCopyBehind) {
  for (const bool isCopiedFirst : {false, true}) {
    Subject subject(handle(), makeShape("mesh:4:block3"), Type::realDouble,
                    mixedWith(Clustering::always));
    EXPECT_TRUE(subject.multipliesRight(isCopiedFirst ? eightColumns : Trial{}));
    const Bytes values = upload(queue(), subject.redraw(2));
    const bench::Graph graph(queue(), [&] {
      EXPECT_TRUE(succeeds(spgpuMatrixSetValues(handle(), subject.matrix(), values.data())));
    });
    graph.replay();
    EXPECT_TRUE(subject.multipliesRight(eightColumns));
    copyBytes(queue(), values.data(), subject.redraw(3).data(), values.bytes());
    graph.replay();
    EXPECT_TRUE(subject.multipliesRight(eightColumns));
    EXPECT_EQ(sideOf(subject), isCopiedFirst ? 3 : 0);
  }
}

}  // namespace
}  // namespace spgpu::test
