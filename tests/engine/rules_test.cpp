// What `auto` picks for a GPU. None is needed.
#include "engine/choice.hpp"
#include "matrices/generators.hpp"
#include "tests/support/backend.hpp"

namespace spgpu::test {
namespace {

constexpr Hardware h100{false, 50 << 20, 227 << 10};
constexpr Hardware host{};

/// Of a graph with 16 scattered entries a row, too large to build in a test.
struct Graph : Statistics {
  Graph(int rows, double share)
      : Statistics({rows, rows, 16 * int64_t{rows}}, {1, 1}), share(share) {}

  int64_t slotsOnDiagonals() override { return shape.rows * int64_t{shape.cols}; }
  double popularShare(int /*places*/) override { return share; }
  MixedCensus census(bool /*withRanks*/) override { return {0, 0, 0, 0, shape.entries, 0, 16}; }
  Repetition repetition() override { return {}; }
  bool hasDistinctRowsUpTo(int /*most*/) override { return false; }
  bool isMirrored() override { return false; }

  double share;
};

Decision decide(Graph graph, const Hardware& hardware, int vectorBytes = 8) {
  return decideLayout(graph, hardware, vectorBytes);
}

std::string formatOf(const char* name, const Hardware& hardware, const char* options = "",
                     const Queue& queue = {}) {
  Csr matrix = moveTo(queue, generateMatrix(name));
  SlotMap map;
  return nameOf(chooseLayout(queue, hardware, std::move(matrix.pattern), {{}, matrix.valuesView()},
                             matrix.type, parseMatrixOptions(options), map)
                    .format);
}

TEST(Rules, SkewedGraphsGetATableAndRanksOnceXOutgrowsTheCache) {
  EXPECT_EQ(decide({400000, 0.5}, h100).format, Format::mixed);
  EXPECT_EQ(decide({4000000, 0.5}, h100).format, Format::popular);
  EXPECT_EQ(decide({7000000, 0.5}, h100).format, Format::ranked);
  EXPECT_EQ(decide({7000000, 0.5}, h100, 4).format, Format::popular);
  EXPECT_EQ(decide({4000000, 0.5}, {false, 6 << 20, 64 << 10}).format, Format::ranked);
  EXPECT_EQ(decide({7000000, 0.5}, host).format, Format::csr);
}

TEST(Rules, EvenGraphsGetNeither) {
  for (const int rows : {4000000, 7000000}) {
    const Decision decision = decide({rows, 0.1}, h100);
    EXPECT_EQ(std::pair(decision.format, decision.tablePlaces), std::pair(Format::mixed, 0));
  }
}

TEST(Rules, ATableFitsTheSharedMemoryAndHoldsNoWideElements) {
  const int places = decide({4000000, 0.5}, h100).tablePlaces;
  EXPECT_THAT(places * 12,
              testing::AllOf(testing::Gt(100000), testing::Lt(h100.sharedBytesPerBlock)));
  EXPECT_EQ(decide({2000000, 0.5}, h100, 16).tablePlaces, 0);
}

TEST(Rules, OnlyCsrAddressesTheLargestMatrices) {
  EXPECT_EQ(decide({1 << 30, 0.5}, h100).format, Format::csr);
}

TEST(Rules, EachKindOfStructureGetsItsLayout) {
  EXPECT_EQ(formatOf("stencil7:20", h100), "csr");
  EXPECT_EQ(formatOf("stencil7:32", h100), "dia");
  EXPECT_EQ(formatOf("elasticity:21", h100), "mixed");
  EXPECT_EQ(formatOf("mesh:18", h100), "csr");
  EXPECT_EQ(formatOf("mesh:24", h100), "mixed");
  EXPECT_EQ(formatOf("mesh:24", host), "csr");
}

TEST(Rules, GridsStoreRepeatedAndSymmetricValuesOnce) {
  for (const char* name : {"poisson5:150", "poisson27:30", "jumps:40", "solid:20"})
    EXPECT_EQ(formatOf(name, h100), "dia-table") << name;
  for (const char* name : {"stencil7:30:spd", "stencil27:30:spd"})
    EXPECT_EQ(formatOf(name, h100), "dia-symmetric") << name;
  EXPECT_EQ(formatOf("mesh:24:spd", h100), "mixed");
}

TEST(Rules, ValuesThatMayChangeAreTrustedOnlyAsFarAsDeclared) {
  EXPECT_EQ(formatOf("poisson7:32", h100, "updatable=yes"), "dia");
  EXPECT_EQ(formatOf("poisson7:32", h100, "updatable=yes symmetry=symmetric"), "dia-symmetric");
  EXPECT_EQ(formatOf("poisson7:32", h100, "compression=none symmetry=symmetric"), "dia");
}

using GpuRules = GpuTest;

TEST_F(GpuRules, GiveTheSameAnswerFromEitherBackEnd) {
  for (const char* name : {"stencil7:32", "mesh:18", "mesh:24", "rmat:15", "jumps:40",
                           "stencil7:30:spd", "mesh:16:block3"}) {
    const Hardware hardware = Hardware::of(queue().device);
    EXPECT_EQ(formatOf(name, hardware, "", queue()), formatOf(name, hardware)) << name;
  }
}

}  // namespace
}  // namespace spgpu::test
