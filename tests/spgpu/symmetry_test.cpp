// A matrix that equals its transpose, whether that is found or declared.
#include "bench/graph.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

constexpr std::array symmetries{Symmetry::symmetric, Symmetry::hermitian};

class Symmetric : public TypedTest {
 protected:
  spgpuStatus_t create(const Triplets& triplets, const char* options) {
    spgpuMatrix_t made = nullptr;
    const spgpuStatus_t status = spgpuMatrixCreateCoo(
        handle(), &made, static_cast<spgpuType_t>(type()), triplets.rows, triplets.cols,
        triplets.size(), SPGPU_INDEX_32, triplets.rowIndices.data(), triplets.colIndices.data(),
        encode(type(), triplets.values).data(), 0, options);
    matrix.reset(made);
    return status;
  }

  spgpuStatus_t setValues(spgpuMatrix_t target, const Numbers& values) const {
    return spgpuMatrixSetValues(handle(), target, encode(type(), values).data());
  }

  client::OwnedMatrix matrix;
};

TEST_P(Symmetric, NoLayoutNeedsASecondCopy) {
  for (Storage storage : allStorages()) {
    if (storage.single && isSingle()) continue;
    storage.updatable = false;
    for (const Symmetry symmetry : symmetries) {
      const Subject subject(handle(), mirrored(makeShape("rmat:7"), symmetry), type(), storage);
      EXPECT_TRUE(subject.multipliesRightInEveryForm(random)) << storage.name;
      if (storage.clustering == Clustering::always) continue;  // That copy is counted too.
      EXPECT_EQ(client::factsOf(subject.matrix()).transposeBytes, 0) << storage.name;
    }
  }
}

TEST_P(Symmetric, OneOddEntryOrAnOptionGetsASecondCopy) {
  const Triplets even = mirrored(makeShape("uniform:2000"), Symmetry::symmetric);
  Triplets odd = even;
  odd.values[777] *= 1 + 0x1p-20;
  for (const auto& [triplets, options] :
       {std::pair{odd, ""}, {even, "compression=none"}, {even, "updatable=yes"}}) {
    ASSERT_TRUE(succeeds(create(triplets, options)));
    ASSERT_TRUE(
        succeeds(spgpuMatrixPrepare(handle(), matrix.get(), SPGPU_OP_T, SPGPU_COL_MAJOR, 1)));
    EXPECT_GT(client::factsOf(matrix.get()).transposeBytes, 0) << options;
  }
}

TEST_P(Symmetric, EveryKernelOfADeclaredSymmetry) {
  for (const Format format : {Format::mirrored, Format::hell}) {
    for (const Symmetry symmetry : symmetries) {
      const Triplets first = mirrored(makeShape("holes"), symmetry);
      const Subject subject(handle(), first, type(), {"", format, 32, false, true, symmetry});
      const Subject later(handle(),
                          changed(first, [](int row, int column,
                                            Number value) { return value * (1.0 + row * column); }),
                          type(), {"", Format::csr});
      ASSERT_TRUE(succeeds(setValues(subject.matrix(), later.triplets().values)));
      Numbers odd = first.values;
      odd[101] += Number(1, 1);
      EXPECT_TRUE(isRefused(setValues(subject.matrix(), odd), "values[101]"));
      for (const spgpuOperation_t op : {SPGPU_OP_N, SPGPU_OP_T, SPGPU_OP_C}) {
        const Numbers x = later.input({{op}});
        EXPECT_TRUE(later.isProduct({{op}}, x, subject.multiply({{op}}, x)));
      }
      EXPECT_EQ(client::factsOf(subject.matrix()).transposeBytes, 0);
    }
  }
}

TEST_P(Symmetric, AFalseDeclarationIsRefusedByItsPlace) {
  const char* declared = "symmetry=symmetric";
  EXPECT_TRUE(isRefused(create({2, 3}, declared), "A has 2 rows and 3 columns"));
  EXPECT_TRUE(isRefused(create({2, 2, {1}, {0}, {1}}, declared),
                        "row 1, column 0 (counted from 0) has none across the diagonal"));
  EXPECT_TRUE(isRefused(create(makeDense(2, {1, 2, 3, 4}), declared),
                        "row 0, column 1 (counted from 0) is not exactly equal"));
  EXPECT_EQ(matrix, nullptr);
  if (!isComplexType(type())) return;
  const Number i(0, 1);
  EXPECT_TRUE(isRefused(create(makeDense(2, {1, i, i, 4}), "symmetry=hermitian"),
                        "not exactly the conjugate"));
  EXPECT_TRUE(isRefused(create(makeDense(2, {i, i, -i, 4}), "symmetry=hermitian"), "is not real"));
}

TEST_P(Symmetric, DuplicatesAreSummedFirstAndZerosHaveNoSign) {
  const Triplets triplets{3, 3, {0, 1, 0, 2, 1}, {1, 0, 1, 1, 2}, {1, 3, 2, 0.0, -0.0}};
  ASSERT_TRUE(succeeds(create(triplets, "symmetry=symmetric updatable=yes")));
  EXPECT_TRUE(succeeds(setValues(matrix.get(), {4, 5, 1, 7, 7})));
  EXPECT_TRUE(isRefused(setValues(matrix.get(), {4, 4, 1, 7, 7}),
                        "values[0] is not exactly equal to values[1]"));
}

INSTANTIATE_TEST_SUITE_P(, Symmetric, TypedTest::all(), TypedTest::name);

TEST_F(GpuTest, ADeclaredSymmetryIsCapturedWithNewValues) {
  constexpr Type type = Type::realDouble;
  const Triplets first = mirrored(makeShape("holes"), Symmetry::symmetric);
  const Subject subject(handle(), first, type,
                        {"", Format::mirrored, 32, false, true, Symmetry::symmetric});
  const Subject later(handle(), changed(first, [](int, int, Number value) { return 3.0 * value; }),
                      type, {"", Format::csr});
  const Bytes values = upload(queue(), encode(type, later.triplets().values));
  const bench::Graph graph(queue(), [&] {
    EXPECT_TRUE(succeeds(spgpuMatrixSetValues(handle(), subject.matrix(), values.data())));
  });
  graph.replay();
  const Numbers x = later.input({{SPGPU_OP_T}});
  EXPECT_TRUE(later.isProduct({{SPGPU_OP_T}}, x, subject.multiply({{SPGPU_OP_T}}, x)));
}

}  // namespace
}  // namespace spgpu::test
