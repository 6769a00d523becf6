// The calls of <spgpu/cholmod.h>, with either width of index.
#include "io/array.hpp"
#include "runtime/error.hpp"
#include "spgpu/cholmod.h"
#include "tests/support/backend.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {
namespace {

using Numbers = std::vector<Number>;
const Number i(0, 1);

class Cholmod : public HandleTest, public testing::WithParamInterface<std::tuple<Backend, bool>> {
 protected:
  void SetUp() override {
    (wide ? cholmod_l_start : cholmod_start)(&common);
    open(std::get<Backend>(GetParam()));
  }
  void TearDown() override {
    freeSources();
    (wide ? cholmod_l_finish : cholmod_finish)(&common);
    EXPECT_EQ(common.malloc_count, 0);
  }
  void freeSources() {
    (wide ? cholmod_l_free_triplet : cholmod_free_triplet)(&triplet, &common);
    (wide ? cholmod_l_free_sparse : cholmod_free_sparse)(&sparse, &common);
  }

  void setIndex(void* array, size_t place, int index) const {
    if (wide) static_cast<int64_t*>(array)[place] = index;
    if (!wide) static_cast<int*>(array)[place] = index;
  }

  /// Both kinds of source, of 2 × 2.
  void make(int stype, int xtype, const std::vector<std::tuple<int, int, Number>>& entries) {
    freeSources();
    triplet = (wide ? cholmod_l_allocate_triplet : cholmod_allocate_triplet)(2, 2, entries.size(),
                                                                             stype, xtype, &common);
    for (const auto& [row, column, value] : entries) {
      const size_t place = triplet->nnz++;
      setIndex(triplet->i, place, row);
      setIndex(triplet->j, place, column);
      auto* parts = static_cast<double*>(triplet->x);
      if (xtype != CHOLMOD_PATTERN)
        parts[xtype == CHOLMOD_COMPLEX ? 2 * place : place] = value.real();
      if (xtype == CHOLMOD_COMPLEX) parts[2 * place + 1] = value.imag();
      if (xtype == CHOLMOD_ZOMPLEX) static_cast<double*>(triplet->z)[place] = value.imag();
    }
    sparse = (wide ? cholmod_l_triplet_to_sparse : cholmod_triplet_to_sparse)(triplet, 0, &common);
  }

  spgpuStatus_t create(bool fromTriplet, spgpuType_t type = SPGPU_TYPE_COMPLEX_DOUBLE) {
    spgpuMatrix_t created = nullptr;
    const spgpuStatus_t status =
        fromTriplet ? spgpuMatrixCreateCholmodTriplet(handle(), &created, type, triplet, nullptr)
                    : spgpuMatrixCreateCholmodSparse(handle(), &created, type, sparse, nullptr);
    matrix.reset(created);
    return status;
  }

  /// Column by column.
  Numbers elementsFrom(bool fromTriplet) {
    EXPECT_TRUE(succeeds(create(fromTriplet)));
    const Csr exported = client::exportMatrix(handle(), matrix.get());
    return decode(exported.type, download({}, HostArray::of(exported, exported.type).values));
  }
  void expectBoth(const Numbers& elements) {
    EXPECT_EQ(elementsFrom(true), elements);
    EXPECT_EQ(elementsFrom(false), elements);
  }

  bool wide = std::get<bool>(GetParam());
  cholmod_common common{};
  cholmod_triplet* triplet = nullptr;
  cholmod_sparse* sparse = nullptr;
  client::OwnedMatrix matrix;
};

TEST_P(Cholmod, EveryStorageGivesItsMatrix) {
  make(0, CHOLMOD_REAL, {{1, 0, 2}, {0, 1, 3}, {1, 0, 5}});
  expectBoth({0, 7, 3, 0});
  make(0, CHOLMOD_PATTERN, {{1, 0, 0}, {1, 0, 0}});
  expectBoth({0, 1, 0, 0});
  make(1, CHOLMOD_REAL, {{0, 1, 2}, {1, 1, 3}});
  expectBoth({0, 2, 2, 3});
  make(-1, CHOLMOD_REAL, {{0, 1, 2}, {1, 0, 3}});
  expectBoth({0, 5, 5, 0});
  for (const int xtype : {CHOLMOD_COMPLEX, CHOLMOD_ZOMPLEX}) {
    make(-1, xtype, {{1, 0, 1.0 + i}, {0, 0, 4}});
    expectBoth({4, 1.0 + i, 1.0 - i, 0});
    make(-1, xtype, {{0, 1, 1.0 + i}, {1, 0, 2.0 * i}});
    expectBoth({0, 1.0 + 3.0 * i, 1.0 - 3.0 * i, 0});
    make(1, xtype, {{1, 0, 1.0 + i}});
    expectBoth({0, 1.0 - i, 1.0 + i, 0});
  }
}

TEST_P(Cholmod, ASparseMatrixMayHoldEntriesThatDoNotCount) {
  make(0, CHOLMOD_REAL, {{0, 0, 1}, {1, 0, 2}, {0, 1, 3}, {1, 1, 4}});
  sparse->stype = 1;
  EXPECT_EQ(elementsFrom(false), (Numbers{1, 3, 3, 4}));
  std::array<int64_t, 2> counts{};
  setIndex(counts.data(), 0, 1);
  setIndex(counts.data(), 1, 2);
  sparse->stype = sparse->packed = 0;
  sparse->nz = counts.data();
  EXPECT_EQ(elementsFrom(false), (Numbers{1, 0, 3, 4}));
  sparse->nz = nullptr;
}

TEST_P(Cholmod, ExportsPassCholmodsOwnCheck) {
  for (const Type type : allTypes) {
    const Number corner = isComplexType(type) ? 2.0 + i : 2;
    make(0, isComplexType(type) ? CHOLMOD_COMPLEX : CHOLMOD_REAL, {{1, 0, corner}, {1, 1, 0.5}});
    ASSERT_TRUE(succeeds(create(true, static_cast<spgpuType_t>(type))));
    freeSources();
    ASSERT_TRUE(succeeds(spgpuMatrixExportCholmodSparse(handle(), matrix.get(), &sparse, &common)));
    ASSERT_TRUE(
        succeeds(spgpuMatrixExportCholmodTriplet(handle(), matrix.get(), &triplet, &common)));
    EXPECT_TRUE((wide ? cholmod_l_check_sparse : cholmod_check_sparse)(sparse, &common));
    EXPECT_TRUE((wide ? cholmod_l_check_triplet : cholmod_check_triplet)(triplet, &common));
    expectBoth({0, corner, 0, 0.5});
  }
}

TEST_P(Cholmod, BadSourcesAreRefused) {
  EXPECT_TRUE(isRefused(create(true), "spgpuMatrixCreateCholmodTriplet: source is NULL"));
  EXPECT_TRUE(
      isRefused(spgpuMatrixExportCholmodSparse(handle(), nullptr, &sparse, &common), "A is NULL"));
  make(0, CHOLMOD_COMPLEX, {{1, 0, 1e300}});
  for (const bool fromTriplet : {true, false}) {
    EXPECT_TRUE(isRefused(create(fromTriplet, SPGPU_TYPE_DOUBLE), "complex values"));
    EXPECT_TRUE(isRefused(create(fromTriplet, SPGPU_TYPE_COMPLEX_FLOAT), "too large"));
    setIndex(fromTriplet ? triplet->i : sparse->i, 0, 2);
    EXPECT_TRUE(isRefused(create(fromTriplet), "in row 2"));
  }
  setIndex(sparse->p, 1, 9);
  EXPECT_TRUE(isRefused(create(false), "nzmax"));
}

INSTANTIATE_TEST_SUITE_P(, Cholmod, testing::Combine(bothBackends, testing::Bool()),
                         [](const auto& info) {
                           return text(nameOf(std::get<Backend>(info.param)),
                                       std::get<bool>(info.param) ? "_long" : "_int");
                         });

}  // namespace
}  // namespace spgpu::test
