// The one suite of products: back end × storage × type × operation × layout × shape.
#include <omp.h>

#include <set>

#include "engine/plan.hpp"
#include "runtime/hash.hpp"
#include "spgpu/boundary/objects.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

constexpr std::array layouts{SPGPU_COL_MAJOR, SPGPU_ROW_MAJOR};

class Product : public StorageTest {
 protected:
  static std::vector<Type> types() {
    if (storage().single) return {Type::realDouble, Type::complexDouble};
    return {allTypes.begin(), allTypes.end()};
  }

  void cross(const Triplets& triplets) {
    for (const Type type : types())
      ASSERT_TRUE(Subject(handle(), triplets, type, storage()).multipliesRightInEveryForm(random));
  }

  std::mt19937 random{1};
};

TEST_P(Product, AwkwardShapes) {
  for (const std::string& name : smallShapeNames()) {
    SCOPED_TRACE(name);
    cross(makeShape(name));
  }
}

TEST_P(Product, RandomShapes) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    cross(randomShape(seed));
  }
}

// With the next, this is the small set for compute-sanitizer: each width has its own kernel.
TEST_P(Product, EveryKernel) {
  for (const Type type : types()) {
    const Subject subject(handle(), makeShape("everyKindNarrow"), type, storage());
    for (const spgpuLayout_t layout : layouts) {
      for (const int count : {1, 2, 3, 4, 6, 8, 13, 16, 31, 32, 47, 67}) {
        ASSERT_TRUE(subject.multipliesRight({{SPGPU_OP_N, layout, count}}));
        ASSERT_TRUE(subject.multipliesRight({{SPGPU_OP_N, layout, count}, 2, 3, {1, 1}}));
      }
    }
    ASSERT_TRUE(subject.multipliesRight({{SPGPU_OP_C}}));
    ASSERT_TRUE(subject.multipliesRight({{}, 0, 2}));
  }
}

TEST_P(Product, EveryKindOfHack) {
  for (const Type type : types()) {
    const Subject subject(handle(), makeShape("everyKind"), type, storage());
    ASSERT_TRUE(subject.multipliesRight({}));
    ASSERT_TRUE(subject.multipliesRight({{SPGPU_OP_N, SPGPU_COL_MAJOR, 2}}));
    ASSERT_TRUE(subject.multipliesRight({{SPGPU_OP_N, SPGPU_ROW_MAJOR, 3}}));
  }
}

TEST_P(Product, EveryCountOfColumns) {
  const Triplets triplets = makeShape("hubs");
  for (int count = 1; count <= 136; count += count < 66 ? 1 : 7) {
    const Subject subject(handle(), triplets, types()[random() % types().size()], storage());
    for (const spgpuLayout_t layout : layouts) {
      ASSERT_TRUE(subject.multipliesRight(varied({SPGPU_OP_N, layout, count}, random)));
    }
  }
}

TEST_P(Product, OverAMillionColumnsInTheMatrix) {
  const Subject subject(handle(), makeShape("millionColumns"), Type::realDouble, storage());
  EXPECT_TRUE(subject.multipliesRight({}));
  EXPECT_TRUE(subject.multipliesRight({{SPGPU_OP_T}}));
  // In DIA it would have a million rows on hundreds of diagonals.
  EXPECT_LT(client::factsOf(subject.matrix()).transposeBytes, 20e6);
}

TEST_P(Product, AbsentEntriesCarryNoInfinityOrNan) {
  for (const char* name : {"holes", "rows33", "emptyRows", "everyKindNarrow"}) {
    for (const Type type : types()) {
      const Subject subject(handle(), makeShape(name), type, storage());
      for (const client::Form& form : {client::Form{},
                                       {SPGPU_OP_T},
                                       {SPGPU_OP_N, SPGPU_COL_MAJOR, 5},
                                       {SPGPU_OP_N, SPGPU_ROW_MAJOR, 4}}) {
        std::vector<Number> x = subject.input({form});
        for (size_t element = 0; element < x.size(); element += 23) {
          x[element] = element % 2 == 0 ? INFINITY : NAN;
        }
        ASSERT_TRUE(subject.isProduct({form}, x, subject.multiply({form}, x))) << name;
      }
    }
  }
}

TEST_P(Product, ZeroAlphaReadsNeitherTheMatrixNorX) {
  for (const Type type : types()) {
    Subject subject(handle(), makeShape("holes"), type, storage());
    const std::vector<Number> poison(subject.triplets().size(), NAN);
    ASSERT_TRUE(
        succeeds(spgpuMatrixSetValues(handle(), subject.matrix(), encode(type, poison).data())));
    for (const spgpuLayout_t layout : layouts) {
      for (const double beta : {0.0, -2.0}) {
        const Trial trial{{SPGPU_OP_N, layout, 3}, 0, beta, {1, 2}};
        const std::vector<Number> x(subject.input(trial).size(), NAN);
        EXPECT_TRUE(subject.isProduct(trial, x, subject.multiply(trial, x)));
      }
    }
  }
}

TEST_P(Product, AlignmentAndThreadsChangeNoBit) {
  const int threads = omp_get_max_threads();
  for (const Type type : types()) {
    const Subject subject(handle(), makeShape("everyKindNarrow"), type, storage());
    for (const spgpuLayout_t layout : layouts) {
      for (const int count : {1, 4, 7, 40}) {
        Trial trial{{count == 7 ? SPGPU_OP_C : SPGPU_OP_N, layout, count}, {0.3, 0.7}, {0.9, -0.1}};
        const std::vector<Number> x = subject.input(trial);
        const RawBytes first = subject.multiply(trial, x);
        for (const Placement placement : {Placement{1, 0}, {0, 1}, {0, 4}}) {
          omp_set_num_threads(1 + placement.gap);
          trial.placement = placement;
          EXPECT_TRUE(subject.multiply(trial, x) == first) << nameOf(type) << ", " << count;
        }
      }
    }
  }
  omp_set_num_threads(threads);
}

TEST_P(Product, NewValuesReachTheMatrixAndItsTranspose) {
  for (const char* name : {"duplicates", "unsorted", "everyKindNarrow", "noEntries"}) {
    Subject subject(handle(), makeShape(name), types().back(), storage());
    const auto setValues = [&](const void* values) {
      return succeeds(spgpuMatrixSetValues(handle(), subject.matrix(), values));
    };
    ASSERT_TRUE(setValues(subject.redraw(7).data()));
    EXPECT_TRUE(subject.multipliesRight({})) << name;
    EXPECT_TRUE(subject.multipliesRight({{SPGPU_OP_T}})) << name;
    const Bytes onDevice = upload(queue(), subject.redraw(8));
    ASSERT_TRUE(setValues(onDevice.data()));
    EXPECT_TRUE(subject.multipliesRight({})) << name;
    EXPECT_TRUE(subject.multipliesRight({{SPGPU_OP_C}})) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(, Product, StorageTest::all(), StorageTest::name);

class LargeProduct : public BackendTest {};

TEST_P(LargeProduct, OverAMillionColumnsInTheBlock) {
  const Subject subject(handle(), makeShape("oneByOne"), Type::realFloat, allStorages().front());
  for (const spgpuLayout_t layout : layouts) {
    EXPECT_TRUE(subject.multipliesRight({{SPGPU_OP_N, layout, 1048583}, 2, 3}));
  }
}

// Part of the small set for compute-sanitizer, whose other matrices are too small for X to be
// packed.
TEST_P(LargeProduct, EveryKernelForPacking) {
  for (const Type type : allTypes) {
    const Subject subject(handle(), makeShape("uniform:4000"), type, allStorages().front());
    ASSERT_TRUE(
        planProduct(subject.matrix()->matrix->stored(), sizeOf(type), Order::columnMajor, 67)
            .packs);
    EXPECT_TRUE(subject.multipliesRight({{SPGPU_OP_N, SPGPU_COL_MAJOR, 67}}));
  }
}

// Large enough for auto to leave CSR, and for X to be packed.
TEST_P(LargeProduct, AutomaticChoices) {
  std::mt19937 random(1);
  std::set<std::string> formats;
  for (const char* name : {"stencil5:180", "stencil5:150+stencil7:30", "largeScattered",
                           "stencil7:33+mesh:12+circuit:20000", "rmat:15"}) {
    for (const Type type : {Type::realFloat, Type::complexDouble}) {
      const Subject subject(handle(), makeShape(name), type, allStorages().front());
      formats.insert(client::factsOf(subject.matrix()).format);
      for (const client::Form& form : {client::Form{},
                                       {SPGPU_OP_C},
                                       {SPGPU_OP_N, SPGPU_COL_MAJOR, 9},
                                       {SPGPU_OP_T, SPGPU_ROW_MAJOR, 7}}) {
        EXPECT_TRUE(subject.multipliesRight(varied(form, random))) << name;
      }
    }
  }
  EXPECT_THAT(formats, testing::ElementsAre("csr", "dia", "mixed"));
}

INSTANTIATE_TEST_SUITE_P(, LargeProduct, bothBackends, backendName);

TEST_F(GpuTest, DenseBlocksLeaveCsrAtFewerRows) {
  for (const auto& [name, format] :
       {std::pair{"elasticity:18", "csr"}, {"elasticity:21", "mixed"}, {"stencil27:29", "csr"}}) {
    const Subject subject(handle(), makeShape(name), Type::realDouble, allStorages().front());
    EXPECT_EQ(client::factsOf(subject.matrix()).format, format) << name;
    EXPECT_TRUE(subject.multipliesRight({})) << name;
  }
}

// The kernels for matrices beyond the cache, on small ones: the handle is told that it has none.
TEST_F(GpuTest, EveryKernelForLargeMatrices) {
  const_cast<DeviceProperties&>(handleOf(handle()).context.properties()).cacheBytes = 0;
  for (const bool single : {false, true}) {
    for (const Type type : allTypes) {
      for (const char* name : {"everyKind", "rows257", "wide:20000", "mesh:5:block3"}) {
        const Subject subject(handle(), makeShape(name), type,
                              {"", Format::mixed, 32, single && singleOf(type) != type});
        EXPECT_TRUE(subject.multipliesRight({})) << name;
        EXPECT_TRUE(subject.multipliesRight({{SPGPU_OP_N, SPGPU_ROW_MAJOR, 4}})) << name;
      }
    }
  }
}

// Likewise. Of these caches, the second leaves the last strip of a plane partly empty.
TEST_F(GpuTest, EveryKernelForGridsInStrips) {
  const Subject grid(handle(), makeShape("stencil7:26"), Type::realDouble, {"", Format::dia});
  auto& properties = const_cast<DeviceProperties&>(handleOf(handle()).context.properties());
  for (const auto layout : {SPGPU_COL_MAJOR, SPGPU_ROW_MAJOR}) {
    for (const int count : {3, 19}) {
      // With a beta, a row that is taken twice is as wrong as one that is left out.
      const Trial trial{{SPGPU_OP_N, layout, count}, 2, 3};
      for (const int cacheBytes : {0, count * 20000}) {
        properties.cacheBytes = cacheBytes;
        EXPECT_TRUE(grid.multipliesRight(trial)) << count << " columns, " << cacheBytes;
      }
    }
  }
}

// Likewise: it is told of one multiprocessor, whose usual wave these 1,372 rows overflow.
TEST_F(GpuTest, EveryKernelForOneWave) {
  const_cast<DeviceProperties&>(handleOf(handle()).context.properties()).multiProcessorCount = 1;
  Triplets mesh = makeShape("mesh:7");
  for (int64_t entry = 0; entry < mesh.size(); ++entry) {
    if (mesh.rowIndices[entry] == mesh.colIndices[entry]) mesh.values[entry] = 10;
  }
  for (const auto& [type, single] :
       {std::pair{Type::realFloat, false}, {Type::realDouble, false}, {Type::realDouble, true}}) {
    const Problem problem(handle(), mesh, type, {"", Format::mixed, 32, single});
    EXPECT_TRUE(problem.multipliesRight({}));
    const Numbers b = problem.randomColumns(1);
    EXPECT_TRUE(problem.isSolved(b, problem.solve("method=bicgstab rtol=1e-4", b), 1e-4));
  }
}

TEST_F(GpuTest, ALargeGraphKeepsItsPopularColumnsInSharedMemory) {
  const Subject subject(handle(), makeShape("rmat:20"), Type::realDouble, allStorages().front());
  EXPECT_EQ(client::factsOf(subject.matrix()).format, "mixed-popular");
  EXPECT_TRUE(subject.multipliesRight({}));
}

TEST_F(GpuTest, ColumnsAreRankedIfXOutgrowsTheCacheAndSomeAreBusy) {
  constexpr int length = 8;
  const int cols = cacheBytesOf(handle().queue().device) / 16 + 1000;
  for (const bool isSkewed : {false, true}) {
    Triplets graph{cols, cols, {}, {}, {}};
    for (int64_t entry = 0; entry < int64_t{length} * cols; ++entry) {
      const uint64_t choices = isSkewed && entry % 2 == 0 ? cols / 300 : cols;
      graph.rowIndices.push_back(static_cast<int>(entry / length));
      graph.colIndices.push_back(static_cast<int>(scramble(scramble(entry) % choices) % cols));
      graph.values.emplace_back(1, entry % 3);
    }
    const Subject subject(handle(), std::move(graph), Type::complexDouble, allStorages().front());
    EXPECT_EQ(client::factsOf(subject.matrix()).format, isSkewed ? "mixed-ranked" : "mixed");
    EXPECT_TRUE(subject.multipliesRight({}));
  }
}

}  // namespace
}  // namespace spgpu::test
