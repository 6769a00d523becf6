// Creating matrices through the public calls, and getting their entries back.
#include <numeric>
#include <thread>

#include "tests/support/subject.hpp"

namespace spgpu::test {
namespace {

using testing::ElementsAre;

class Creation : public BackendTest {
 protected:
  void TearDown() override { spgpuMatrixDestroy(matrix); }

  /// Of three rows and four columns.
  spgpuStatus_t createCoo(const std::vector<int>& rows, const std::vector<int>& columns,
                          const std::vector<double>& values, const char* options = nullptr) {
    spgpuMatrixDestroy(matrix);
    return spgpuMatrixCreateCoo(handle(), &matrix, SPGPU_TYPE_DOUBLE, 3, 4,
                                static_cast<int64_t>(values.size()), SPGPU_INDEX_32, rows.data(),
                                columns.data(), values.data(), 0, options);
  }

  template <class Offset, class Index>
  void checkCsr(int base, bool fromDevice) {
    const Queue place = fromDevice ? queue() : Queue{};
    const auto offsets = upload<Offset>(place, {base, base + 3, base + 3, base + 5});
    const auto columns = upload<Index>(place, {base + 3, base, base + 3, base + 2, base + 1});
    const auto values = upload<double>(place, {1, 2, 4, 8, 0});
    spgpuMatrixDestroy(matrix);
    ASSERT_TRUE(succeeds(spgpuMatrixCreateCsr(handle(), &matrix, SPGPU_TYPE_DOUBLE, 3, 4, 5,
                                              8 * sizeof(Offset), offsets.data(), 8 * sizeof(Index),
                                              columns.data(), values.data(), base, nullptr)));
    int64_t nnz = 0;
    ASSERT_TRUE(succeeds(spgpuMatrixGetSize(matrix, nullptr, nullptr, &nnz)));
    EXPECT_EQ(nnz, 4);  // The duplicate counts once, and the explicit zero stays.
    ASSERT_TRUE(
        succeeds(spgpuMatrixExportCsr(handle(), matrix, 8 * sizeof(Offset), offsets.data(),
                                      8 * sizeof(Index), columns.data(), values.data(), 1)));
    EXPECT_THAT(download(place, offsets), ElementsAre(1, 3, 3, 5));
    EXPECT_THAT(download(place, columns), ElementsAre(1, 4, 2, 3, base + 1));
    EXPECT_THAT(download(place, values), ElementsAre(2, 5, 0, 8, 0));
  }

  std::vector<double> diagonal() {
    std::vector<double> values(3);
    EXPECT_TRUE(succeeds(spgpuMatrixExportDiagonal(handle(), matrix, values.data())));
    return values;
  }

  spgpuMatrix_t matrix = nullptr;
};

TEST_P(Creation, TakesCsrOfAnyBaseWidthAndPlace) {
  for (const int base : {0, 1}) {
    for (const bool fromDevice : {false, true}) {
      checkCsr<int, int>(base, fromDevice);
      checkCsr<int64_t, int>(base, fromDevice);
      checkCsr<int, int64_t>(base, fromDevice);
      checkCsr<int64_t, int64_t>(base, fromDevice);
    }
  }
}

TEST_P(Creation, SumsDuplicatesInInputOrder) {
  ASSERT_TRUE(succeeds(createCoo({1, 0, 1, 0, 1, 0}, {1, 0, 1, 0, 1, 0},  //
                                 {1e17, 1e17, 1, -1e17, -1e17, 1})));
  EXPECT_THAT(diagonal(), ElementsAre(1, 0, 0));
}

TEST_P(Creation, NamesABadIndex) {
  EXPECT_TRUE(isRefused(createCoo({0, 3}, {0, 0}, {1, 1}), "rowIndices[1] is 3"));
  EXPECT_TRUE(isRefused(createCoo({0, 1, 2}, {0, -1, 4}, {1, 1, 1}), "colIndices[1] is -1"));
  EXPECT_EQ(matrix, nullptr);

  const auto createCsr = [&](const std::vector<int>& offsets, int64_t column, int base) {
    const std::array<int64_t, 2> columns{base, column};
    const std::array values{1.0, 2.0};
    return spgpuMatrixCreateCsr(handle(), &matrix, SPGPU_TYPE_DOUBLE, 2, 2, 2, SPGPU_INDEX_32,
                                offsets.data(), SPGPU_INDEX_64, columns.data(), values.data(), base,
                                nullptr);
  };
  EXPECT_TRUE(isRefused(createCsr({0, 3, 2}, 1, 0), "rowOffsets[2] is 2, less than"));
  EXPECT_TRUE(isRefused(createCsr({0, 1, 2}, 1, 1), "rowOffsets[0] is 0"));
  EXPECT_TRUE(isRefused(createCsr({0, 1, 1}, 1, 0), "rowOffsets[2] is 1, but must equal nnz"));
  EXPECT_TRUE(isRefused(createCsr({0, 1, 2}, int64_t{1} << 32, 0), "colIndices[1] is 4294967296"));
  EXPECT_TRUE(isRefused(createCsr({2, 3, 4}, 2, 2), "baseIndex is 2"));
}

TEST_P(Creation, ListsTheKnownOptions) {
  EXPECT_TRUE(isRefused(createCoo({}, {}, {}, "formt=csr"), "format, hack, updatable, storage"));
  EXPECT_TRUE(isRefused(createCoo({}, {}, {}, "format=mixed"), "auto, csr, ell, hell, dia, hdia"));
  EXPECT_TRUE(isRefused(createCoo({}, {}, {}, "hack=0"), "hack is '0'"));
  EXPECT_TRUE(isRefused(createCoo({}, {}, {}, "updatable"), "has no value"));
  ASSERT_TRUE(succeeds(createCoo({0}, {0}, {1}, "  format=hdia\thack=64 updatable=yes ")));
  EXPECT_EQ(client::factsOf(matrix).format, "hdia");
}

TEST_P(Creation, NewValuesNeedTheOption) {
  ASSERT_TRUE(succeeds(createCoo({1}, {1}, {5})));
  const double value = 6;
  EXPECT_TRUE(isRefused(spgpuMatrixSetValues(handle(), matrix, &value), "updatable=yes"));
  EXPECT_EQ(client::factsOf(matrix).updateBytes, 0);
}

TEST_P(Creation, SingleStorageRoundsAndRefusesWhatDoesNotFit) {
  const char* options = "storage=fp32 updatable=yes";
  EXPECT_TRUE(isRefused(createCoo({0, 1}, {0, 1}, {1, 1e39}, options), "values[1] does not fit"));
  EXPECT_TRUE(isRefused(createCoo({0, 1}, {0, 1}, {1e-50, 1}, options), "values[0] does not fit"));
  ASSERT_TRUE(succeeds(createCoo({0, 1}, {0, 1}, {0.1, 3}, options)));
  const std::array tooLarge{7.0, -1e300};
  EXPECT_TRUE(isRefused(spgpuMatrixSetValues(handle(), matrix, tooLarge.data()), "values[1]"));
  EXPECT_THAT(diagonal(), ElementsAre(double{0.1F}, 3, 0));
}

TEST_P(Creation, RefusesAHopelessFormatWithItsSize) {
  constexpr int size = 1 << 20;
  const std::vector<int> rows(size, 0);
  std::vector<int> columns(size);
  std::iota(columns.begin(), columns.end(), 0);
  const std::vector<double> values(size, 1);
  MemoryTally& tally = memoryTally();
  for (const char* options : {"format=ell", "format=dia"}) {
    const int64_t before = tally.peak = tally.current;
    EXPECT_TRUE(failsWith(
        spgpuMatrixCreateCoo(handle(), &matrix, SPGPU_TYPE_DOUBLE, size, size, size, SPGPU_INDEX_32,
                             rows.data(), columns.data(), values.data(), 0, options),
        SPGPU_OUTOFMEMORY, " TB"));
    EXPECT_LT(tally.peak - before, 200 * size);
    EXPECT_EQ(tally.current, before);
  }
}

TEST_P(Creation, AMatrixOutlivesItsHandleAndIsSharedByOthers) {
  {
    const client::Handle maker(handle().queue().device);
    const std::array indices{0, 1, 1};
    const std::array values{2.0, 3.0};
    ASSERT_TRUE(succeeds(spgpuMatrixCreateCoo(maker, &matrix, SPGPU_TYPE_DOUBLE, 2, 2, 2,
                                              SPGPU_INDEX_32, indices.data(), indices.data() + 1,
                                              values.data(), 0, nullptr)));
  }
  const auto multiplyTransposed = [&] {
    const client::Handle own(handle().queue().device);
    const auto x = upload<double>(own.queue(), {1, 10});
    const auto y = upload<double>(own.queue(), {NAN, NAN});
    EXPECT_TRUE(succeeds(spgpuDspmv(own, SPGPU_OP_T, 1, matrix, x.data(), 0, y.data())));
    EXPECT_THAT(download(own.queue(), y), ElementsAre(0, 32));
  };
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) thread = std::thread(multiplyTransposed);
  for (std::thread& thread : threads) thread.join();
  EXPECT_GT(client::factsOf(matrix).transposeBytes, 0);
}

TEST_P(Creation, ProductsNameTheArgumentAtFault) {
  ASSERT_TRUE(succeeds(createCoo({1}, {1}, {5})));
  const auto x = Buffer<double>::filled(queue(), 8, 0);
  const auto y = Buffer<double>::filled(queue(), 8, 0);
  const auto spmm = [&](int op, int layout, int64_t count, int64_t ldx, int64_t ldy) {
    return spgpuDspmm(handle(), op, layout, count, 1, matrix, x.data(), ldx, 0, y.data(), ldy);
  };
  EXPECT_TRUE(isRefused(spmm(3, SPGPU_COL_MAJOR, 2, 4, 3), "spgpuDspmm: op is 3"));
  EXPECT_TRUE(isRefused(spmm(SPGPU_OP_N, 2, 2, 4, 3), "layout is 2"));
  EXPECT_TRUE(isRefused(spmm(SPGPU_OP_N, SPGPU_COL_MAJOR, -1, 4, 3), "count is -1"));
  EXPECT_TRUE(isRefused(spmm(SPGPU_OP_N, SPGPU_COL_MAJOR, 2, 3, 3), "ldx is 3"));
  EXPECT_TRUE(isRefused(spmm(SPGPU_OP_T, SPGPU_COL_MAJOR, 2, 3, 3), "ldy is 3"));
  EXPECT_TRUE(isRefused(spmm(SPGPU_OP_N, SPGPU_ROW_MAJOR, 2, 2, 1), "ldy is 1"));
  EXPECT_TRUE(succeeds(spmm(SPGPU_OP_N, SPGPU_ROW_MAJOR, 0, 0, 0)));

  const auto spmv = [&](spgpuMatrix_t given, double alpha, const double* input, double* output) {
    return spgpuDspmv(handle(), SPGPU_OP_N, alpha, given, input, 0, output);
  };
  EXPECT_TRUE(isRefused(spmv(nullptr, 1, x.data(), y.data()), "A is NULL"));
  EXPECT_TRUE(isRefused(spmv(matrix, 1, nullptr, y.data()), "x is NULL"));
  EXPECT_TRUE(isRefused(spmv(matrix, 1, x.data(), nullptr), "y is NULL"));
  EXPECT_TRUE(isRefused(spmv(matrix, 1, y.data(), y.data()), "the same array"));
  EXPECT_TRUE(succeeds(spmv(matrix, 0, nullptr, y.data())));
  EXPECT_TRUE(isRefused(spgpuSspmv(handle(), SPGPU_OP_N, 1, matrix, nullptr, 0, nullptr),
                        "A holds double values"));
}

TEST_P(Creation, ComplexVectorsNeedOnlyTheirPartsAlignmentOnTheHost) {
  const Subject subject(handle(), {1, 1, {0}, {0}, {{0, 2}}}, Type::complexDouble,
                        allStorages().front());
  const auto parts = upload<double>(queue(), {0, 3, 4, 0, 0});
  const spgpuStatus_t status = client::multiply(handle(), Type::complexDouble, subject.matrix(),
                                                {{}, parts.data() + 1, 1, parts.data() + 3, 1});
  if (queue().onHost()) {
    EXPECT_THAT(download(queue(), parts), ElementsAre(0, 3, 4, -8, 6));
  } else {
    EXPECT_TRUE(isRefused(status, "x is not aligned to 16 bytes"));
  }
}

INSTANTIATE_TEST_SUITE_P(, Creation, bothBackends, backendName);

class Export : public StorageTest {};

TEST_P(Export, GivesBackEveryEntryAndTheDiagonal) {
  std::vector<std::string> names = smallShapeNames();
  names.emplace_back("everyKind");
  for (const std::string& name : names) {
    Triplets given = makeShape(name);
    if (given.size() > 0) given.values.front() = 0;  // An explicit zero is an entry too.
    const Subject subject(handle(), given, Type::complexDouble, storage());
    std::map<std::pair<int, int>, Number> expected;
    for (int64_t entry = 0; entry < given.size(); ++entry) {
      expected[{given.rowIndices[entry], given.colIndices[entry]}] +=
          subject.triplets().values[entry];
    }

    std::vector<int> offsets(given.rows + 1);
    std::vector<int> columns(expected.size());
    std::vector<Number> values(expected.size());
    ASSERT_TRUE(
        succeeds(spgpuMatrixExportCsr(handle(), subject.matrix(), SPGPU_INDEX_32, offsets.data(),
                                      SPGPU_INDEX_32, columns.data(), values.data(), 0)));
    std::vector<decltype(expected)::value_type> exported;
    for (int row = 0; row < given.rows; ++row) {
      for (int entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
        exported.emplace_back(std::pair(row, columns[entry]), values[entry]);
      }
    }
    EXPECT_TRUE(std::equal(exported.begin(), exported.end(), expected.begin(), expected.end()))
        << name;

    std::vector<Number> diagonal(std::min(given.rows, given.cols), NAN);
    ASSERT_TRUE(succeeds(spgpuMatrixExportDiagonal(handle(), subject.matrix(), diagonal.data())));
    for (size_t row = 0; row < diagonal.size(); ++row) {
      ASSERT_EQ(diagonal[row], (expected[{row, row}])) << name << ", row " << row;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Export, StorageTest::all(), StorageTest::name);

}  // namespace
}  // namespace spgpu::test
