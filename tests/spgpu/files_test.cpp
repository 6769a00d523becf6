// Matrices and dense blocks to and from files, through the public calls.
#include <sys/resource.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <fstream>

#include "io/reader.hpp"
#include "runtime/error.hpp"
#include "tests/io/writers.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {
namespace {

class Files : public BackendTest {
 protected:
  [[nodiscard]] std::string content() const { return text(std::ifstream(path).rdbuf()); }

  TemporaryFolder folder;
  std::string path = folder.path() / "a.mtx";
};

TEST_P(Files, AMatrixIsWrittenWithItsShortestDigits) {
  const TemporaryFile file(
      "%%MatrixMarket matrix coordinate real skew-symmetric\n3 3 2\n2 1 0.1\n3 1 0\n");
  for (const char* format : {"format=auto", "format=hell", "format=dia"}) {
    spgpuMatrix_t created = nullptr;
    ASSERT_TRUE(
        succeeds(spgpuMatrixRead(handle(), &created, SPGPU_TYPE_DOUBLE, file.path(), format)));
    const client::OwnedMatrix matrix(created);
    ASSERT_TRUE(succeeds(spgpuMatrixWrite(handle(), matrix.get(), path.c_str())));
    EXPECT_EQ(
        content(),
        "%%MatrixMarket matrix coordinate real general\n3 3 4\n1 2 -0.1\n1 3 -0\n2 1 0.1\n3 1 0\n");
    EXPECT_TRUE(isRefused(spgpuMatrixWrite(handle(), matrix.get(), nullptr), "path is NULL"));
    EXPECT_TRUE(failsWith(spgpuMatrixWrite(handle(), matrix.get(), "/dev/full"), SPGPU_IO_ERROR,
                          "No space left"));
  }
}

TEST(Writing, ToAClosedPipeOrPastTheSizeLimitFailsWithoutASignal) {
  const client::Handle handle(SPGPU_DEVICE_HOST);
  const std::vector<double> values(100000, 0.125);
  const auto write = [&](int64_t rows, const std::string& path) {
    return spgpuArrayWrite(handle, values.data(), SPGPU_TYPE_DOUBLE, rows, 1, rows, path.c_str());
  };
  const auto inherited = std::signal(SIGPIPE, SIG_DFL);
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  close(ends[0]);
  for (const int64_t rows : {1, 100000})
    EXPECT_TRUE(failsWith(write(rows, text("/dev/fd/", ends[1])), SPGPU_IO_ERROR, "Broken pipe"));
  close(ends[1]);
  std::signal(SIGPIPE, inherited);

  const TemporaryFile file("");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const spgpuStatus_t status = write(100000, file.path());
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_TRUE(failsWith(status, SPGPU_IO_ERROR, "File too large"));

  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  EXPECT_EQ(sigismember(&blocked, SIGPIPE), 0);
}

TEST_P(Files, ABlockComesBackWithoutItsGaps) {
  for (const Type type : allTypes) {
    const auto code = static_cast<spgpuType_t>(type);
    const Number odd(1.0 / 3, -1e-30);
    const auto block = upload(queue(), encode(type, {1, odd, NAN, 3, 4}));
    ASSERT_TRUE(succeeds(spgpuArrayWrite(handle(), block.data(), code, 2, 2, 3, path.c_str())));
    void* values = nullptr;
    int64_t rows = 0;
    int64_t cols = 0;
    ASSERT_TRUE(succeeds(spgpuArrayRead(handle(), &values, code, &rows, &cols, path.c_str())));
    EXPECT_EQ(std::pair(rows, cols), std::pair(int64_t{2}, int64_t{2}));
    RawBytes bytes(4 * sizeOf(type));
    copyBytes(queue(), bytes.data(), values, static_cast<int64_t>(bytes.size()));
    EXPECT_EQ(bytes, encode(type, {1, odd, 3, 4}));
    EXPECT_TRUE(succeeds(spgpuFree(handle(), values)));
    EXPECT_TRUE(
        isRefused(spgpuArrayWrite(handle(), block.data(), code, 2, 2, 1, path.c_str()), "ld"));
  }
  void* values = &path;
  EXPECT_TRUE(
      isRefused(spgpuArrayRead(handle(), &values, SPGPU_TYPE_FLOAT, nullptr, nullptr, path.c_str()),
                "complex values"));
  EXPECT_EQ(values, nullptr);
}

TEST_P(Files, OptionsSayWhatAPetscFileHolds) {
  std::ofstream(path) << bigEndian<int>({petscMat, 2, 2, 3, 2, 1, 0, 1, 1})
                      << bigEndian<float>({4, 0, 1, 2, 3, 0}) << bigEndian<int>({petscVec, 2})
                      << bigEndian<float>({5, 6, 7, 8});
  spgpuMatrix_t matrix = nullptr;
  const auto read = [&](const char* options) {
    return spgpuMatrixRead(handle(), &matrix, SPGPU_TYPE_COMPLEX_FLOAT, path.c_str(), options);
  };
  const char* said = "petsc-values=complex-float petsc-matrix=hermitian";
  EXPECT_TRUE(failsWith(read("petsc-matrix=hermitian"), SPGPU_IO_ERROR, "complex floats"));
  EXPECT_TRUE(isRefused(read("petsc-matrix=upper"), "general"));
  ASSERT_TRUE(succeeds(read(text("format=csr ", said).c_str())));
  const client::OwnedMatrix owned(matrix);
  int64_t entries = 0;
  EXPECT_TRUE(succeeds(spgpuMatrixGetSize(matrix, nullptr, nullptr, &entries)));
  EXPECT_EQ(entries, 4);

  void* values = nullptr;
  ASSERT_TRUE(succeeds(spgpuArrayReadAs(handle(), &values, SPGPU_TYPE_COMPLEX_FLOAT, nullptr,
                                        nullptr, path.c_str(), said)));
  EXPECT_EQ(fetch(queue(), static_cast<float*>(values) + 3), 8);
  EXPECT_TRUE(succeeds(spgpuFree(handle(), values)));
}

TEST_P(Files, TheCallersLocaleChangesNothing) {
  // Made here, since few machines have one with a decimal comma.
  if (std::system(text("localedef -i de_DE -f ISO-8859-1 ", folder.path() / "comma", " 2>/dev/null")
                      .c_str()) != 0)
    GTEST_SKIP() << "localedef cannot make de_DE; it is in the package locales";
  setenv("LOCPATH", folder.path().c_str(), 1);
  const std::locale before = std::locale::global(std::locale("comma"));
  const std::string point = std::localeconv()->decimal_point;
  const std::vector<double> block(1000, 1234.5);
  const spgpuStatus_t status =
      spgpuArrayWrite(handle(), block.data(), SPGPU_TYPE_DOUBLE, 1000, 1, 1000, path.c_str());
  const double read = readMatrix(path).value(999).real;
  std::locale::global(before);
  unsetenv("LOCPATH");
  EXPECT_EQ(point, ",");
  EXPECT_TRUE(succeeds(status));
  EXPECT_THAT(content(), testing::HasSubstr("\n1000 1\n1234.5\n"));
  EXPECT_EQ(read, 1234.5);
}

INSTANTIATE_TEST_SUITE_P(, Files, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
