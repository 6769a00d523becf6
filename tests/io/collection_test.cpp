// Files from SPGPU_TEST_DATA, against the figures in the tables beside them.
#include "tests/support/backend.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {
namespace {

class Collection : public BackendTest {
 protected:
  spgpuStatus_t read(const std::filesystem::path& path, Type type, const std::string& format) {
    spgpuMatrix_t created = nullptr;
    const spgpuStatus_t status = spgpuMatrixRead(handle(), &created, static_cast<int>(type),
                                                 path.c_str(), ("format=" + format).c_str());
    matrix_.reset(created);
    return status;
  }

  /// The tables give the norm of A·x for x(j) = 1 + (j mod 7) / 7.
  void expectFigures(const Record& record, Type type) {
    std::array<int64_t, 3> size{};
    auto& [rows, cols, nnz] = size;
    ASSERT_TRUE(succeeds(spgpuMatrixGetSize(matrix_.get(), &rows, &cols, &nnz)));
    ASSERT_THAT(size,
                testing::ElementsAre(std::stol(record.at("rows")), std::stol(record.at("cols")),
                                     std::stol(record.at("nnz"))));
    std::vector<Number> input(cols);
    for (int column = 0; column < cols; ++column) input[column] = 1 + column % 7 / 7.0;
    const DeviceBlock x(queue(), type, {}, {}, input);
    const DeviceBlock y(queue(), type, {}, {}, std::vector<Number>(rows, NAN));
    ASSERT_TRUE(
        succeeds(client::multiply(handle(), type, matrix_.get(), {{}, x.data(), 0, y.data(), 0})));
    long double squares = 0;
    for (const Number element : decode(type, y.elements())) squares += std::norm(element);
    const double expected = std::stod(record.at("norm_Ax"));
    EXPECT_THAT(
        static_cast<double>(std::sqrt(squares)),
        testing::NanSensitiveDoubleNear(expected, std::isnan(expected) ? 0 : 1e-12 * expected));
  }

 private:
  client::OwnedMatrix matrix_;
};

TEST_P(Collection, RealMatricesMatchTheirIndex) {
  const std::filesystem::path folder = dataFolder("matrices");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder matrices";
  const std::vector<Record> records = readTable(folder / "index.tsv");
  ASSERT_FALSE(records.empty());
  for (const Record& record : records) {
    const Type type = record.at("field") == "complex" ? Type::complexDouble : Type::realDouble;
    std::vector<std::string> formats{"auto", "csr", "hell"};
    if (std::stoi(record.at("rows")) < 3000) formats.insert(formats.end(), {"ell", "dia", "hdia"});
    for (const std::string& format : formats) {
      SCOPED_TRACE(record.at("file") + " as " + format);
      ASSERT_TRUE(succeeds(read(folder / record.at("file"), type, format)));
      expectFigures(record, type);
    }
  }
}

TEST_P(Collection, OddFilesAreReadOrRefusedWithTheirLine) {
  const std::filesystem::path folder = dataFolder("mtx-cases");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder mtx-cases";
  const std::vector<Record> records = readTable(folder / "expected.tsv");
  ASSERT_FALSE(records.empty());
  for (const Record& record : records) {
    const std::string& file = record.at("file");
    SCOPED_TRACE(file);
    const spgpuStatus_t status = read(folder / file, Type::complexDouble, "auto");
    if (record.at("outcome") == "ok") {
      ASSERT_TRUE(succeeds(status));
      expectFigures(record, Type::complexDouble);
    } else {
      const std::string& line = record.at("line");
      EXPECT_TRUE(failsWith(status, SPGPU_IO_ERROR, line == "-" ? file : "line " + line));
    }
  }
}

TEST_P(Collection, FilesOfOtherFormsAreReadOrRefusedByName) {
  const std::filesystem::path folder = dataFolder("file-cases");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder file-cases";
  const std::vector<Record> records = readTable(folder / "expected.tsv");
  ASSERT_FALSE(records.empty());
  for (const Record& record : records) {
    SCOPED_TRACE(record.at("file"));
    ASSERT_TRUE(succeeds(read(folder / record.at("file"), Type::realDouble, "auto")));
    expectFigures(record, Type::realDouble);
  }
  for (const auto& [file, name] :
       {std::pair{"A_amgx_rhs.mtx", "AmgX"}, {"A_matlab.mat", "MATLAB"}, {"A_scipy.npz", "SciPy"}})
    EXPECT_TRUE(failsWith(read(folder / file, Type::realDouble, "auto"), SPGPU_IO_ERROR, name));
}

TEST_P(Collection, VectorsOfEveryFormAreRead) {
  const std::filesystem::path folder = dataFolder("file-cases");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder file-cases";
  int count = 0;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
    if (path.filename().string().rfind("b_", 0) != 0) continue;
    SCOPED_TRACE(path);
    ++count;
    void* values = nullptr;
    int64_t rows = 0;
    int64_t cols = 0;
    ASSERT_TRUE(
        succeeds(spgpuArrayRead(handle(), &values, SPGPU_TYPE_DOUBLE, &rows, &cols, path.c_str())));
    ASSERT_EQ(rows * cols, 3);
    std::array<double, 3> found{};
    copyBytes(queue(), found.data(), values, sizeof found);
    spgpuFree(handle(), values);
    EXPECT_THAT(found, testing::ElementsAre(2, 5, 7));
  }
  EXPECT_GE(count, 9);
}

INSTANTIATE_TEST_SUITE_P(, Collection, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
