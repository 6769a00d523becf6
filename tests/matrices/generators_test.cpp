#include "matrices/generators.hpp"

#include <gmock/gmock.h>

#include "io/reader.hpp"
#include "runtime/error.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {
namespace {

Shape shapeOf(const char* name) {
  return generateMatrix(name).pattern.shape();
}

double meanLength(const char* name) {
  const Shape shape = shapeOf(name);
  return static_cast<double>(shape.entries) / shape.rows;
}

TEST(Generators, GridsHaveTheEntriesOfTheirFormulas) {
  EXPECT_EQ(shapeOf("stencil5:10").entries, 5 * 100 - 4 * 10);
  EXPECT_EQ(shapeOf("stencil7:10").entries, 7 * 1000 - 6 * 100);
  EXPECT_EQ(shapeOf("stencil27:10").entries, 28 * 28 * 28);
  EXPECT_EQ(shapeOf("elasticity:10").entries, 9 * 28 * 28 * 28);
  EXPECT_EQ(shapeOf("stencil5:10+stencil7:10").rows, 1100);
}

TEST(Generators, RandomKindsHaveTheirDensity) {
  EXPECT_EQ(meanLength("uniform:1000"), 12);
  EXPECT_NEAR(meanLength("mesh:24"), 27.3, 0.3);
  EXPECT_NEAR(meanLength("circuit:64000"), 7, 0.1);
  EXPECT_NEAR(meanLength("rmat:14"), 14, 1);
  EXPECT_NEAR(meanLength("wide:100000"), 13, 1.5);
  EXPECT_NEAR(meanLength("tall:10000"), 8, 0.1);
  EXPECT_NEAR(meanLength("long-rows:2000"), 471, 10);  // Repeated columns merge.
  EXPECT_NEAR(meanLength("web:100000"), 12.3, 1);
  EXPECT_NEAR(meanLength("documents:30000"), 68, 4);
  EXPECT_EQ(meanLength("scattered-mesh:9"), meanLength("mesh:9"));
}

TEST(Generators, RectanglesKeepTheirShapeWithBlocksAndWhenJoined) {
  const auto sidesOf = [](const char* name) {
    return std::pair(shapeOf(name).rows, shapeOf(name).cols);
  };
  EXPECT_EQ(sidesOf("wide:10"), std::pair(10, 50));
  EXPECT_EQ(sidesOf("tall:10:block2"), std::pair(20, 10000));
  EXPECT_EQ(sidesOf("wide:10+tall:10"), std::pair(20, 5050));
}

TEST(Generators, BlocksTakeThePlaceOfEntries) {
  const Csr blocks = generateMatrix("stencil27:3:block3:spd");
  const Csr elasticity = generateMatrix("elasticity:3:spd");
  EXPECT_EQ(download({}, blocks.pattern.columns), download({}, elasticity.pattern.columns));
  EXPECT_EQ(download({}, blocks.values), download({}, elasticity.values));
}

TEST(Generators, TheSmallestSizesWork) {
  for (const char* name : {"stencil5:1", "stencil27:1", "circuit:1", "uniform:1"}) {
    EXPECT_EQ(shapeOf(name).entries, 1) << name;
  }
}

TEST(Generators, SpdIsSymmetricAndDiagonallyDominant) {
  const Csr matrix = generateMatrix("mesh:4:spd");
  const PatternView pattern = matrix.pattern.view();
  std::map<std::pair<int, int>, double> entries;
  for (int row = 0; row < pattern.rows; ++row) {
    double sum = 0;
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      sum += entries[{row, pattern.columns[entry]}] = matrix.value(entry).real;
    }
    EXPECT_GT(sum, 0);
  }
  for (const auto& [place, value] : entries) {
    EXPECT_EQ(value, entries.at({place.second, place.first}));
    EXPECT_EQ(value > 0, place.first == place.second);
  }
}

TEST(Generators, ASpikeHasOneLongRow) {
  const Csr matrix = generateMatrix("spike:30000");
  EXPECT_EQ(matrix.pattern.view().length(15000), 3004);
  EXPECT_EQ(matrix.pattern.shape().entries, 5 * 30000 - 6 + 2999);
}

TEST(Generators, WroteTheSampleFiles) {
  for (const auto& [file, name] :
       {std::pair{"/mesh.mtx.gz", "mesh:4"}, {"/stencil.mtx", "stencil5:8:spd"}}) {
    const Csr read = readMatrix(std::string("matrices") + file);
    const Csr generated = generateMatrix(name);
    EXPECT_EQ(download({}, read.pattern.columns), download({}, generated.pattern.columns));
    EXPECT_EQ(download({}, read.values), download({}, generated.values));
  }
}

TEST(Generators, BadNamesAreRefused) {
  for (const char* name :
       {"mesh:", "mesh:0", "mesh:3x", "mesh:3:sdp", "rmat:31", "rmat:4:spd", "mesh:3+",
        "mesh:3+grid:3", "mesh:3:block1", "mesh:3:block9", "mesh:3:block", "mesh:3:block2:block2",
        "mesh:3:spd:", "poisson7:3:block2"}) {
    EXPECT_THROW(generateMatrix(name), Error) << name;
  }
}

}  // namespace
}  // namespace spgpu::test
