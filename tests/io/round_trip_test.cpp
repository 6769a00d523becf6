// Seeded matrices, large enough to cross many of the reader's blocks, written and read again.
#include <omp.h>

#include <cstring>
#include <fstream>

#include "io/reader.hpp"
#include "io/writer.hpp"
#include "runtime/error.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/host_matrices.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

/// Any bits at all, but for signalling NaNs, which a move may quieten.
double anyValue(std::mt19937_64& random) {
  uint64_t bits = random();
  if ((bits >> 52 & 0x7ff) == 0x7ff || bits % 101 == 0) bits |= uint64_t{0xfff} << 51;
  if (bits % 103 == 0) bits &= ~(uint64_t{0x7ff} << 52);
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

Csr anyMatrix(std::mt19937_64& random, Type type) {
  const int rows = static_cast<int>(random() % 3000) + 1;
  const int cols = static_cast<int>(random() % 100000) + 1;
  std::vector<int64_t> offsets{0};
  std::vector<int> columns;
  for (int row = 0; row < rows; ++row) {
    const uint64_t step = random() % 50 == 0 ? cols / 200 + 1 : cols / 2 + 1;
    for (uint64_t column = random() % (3 * step); column < static_cast<uint64_t>(cols);
         column += 1 + random() % step)
      columns.push_back(static_cast<int>(column));
    offsets.push_back(static_cast<int64_t>(columns.size()));
  }
  std::vector<double> parts(columns.size() * sizeOf(type) / sizeof(double));
  for (double& part : parts) part = anyValue(random);
  return {{rows, cols, upload({}, offsets), upload({}, columns)},
          type,
          Bytes::copyOf({}, parts.data(), static_cast<int64_t>(parts.size() * sizeof(double)))};
}

class RoundTrips : public testing::Test {
 protected:
  void TearDown() override { omp_set_num_threads(threads_); }

  [[nodiscard]] std::string write(const Csr& matrix, const char* name = "a.mtx") const {
    std::string path = folder_.path() / name;
    Output output(path);
    writeMatrixMarket(output, matrix.pattern.view(), {matrix.type, matrix.values.data()});
    return path;
  }
  [[nodiscard]] std::vector<std::string> linesOf(const Csr& matrix) const {
    std::ifstream file(write(matrix));
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
  }
  static Csr read(const std::vector<std::string>& lines, const char* lineEnd) {
    std::string content;
    for (const std::string& line : lines) content += line + lineEnd;
    return readMatrix(TemporaryFile(content).path());
  }
  static std::string refusalOf(const std::vector<std::string>& lines, const char* lineEnd = "\n") {
    try {
      read(lines, lineEnd);
    } catch (const Error& error) {
      return error.what();
    }
    return "it was read";
  }

  std::mt19937_64 random{2};

 private:
  TemporaryFolder folder_;
  int threads_ = omp_get_max_threads();
};

TEST_F(RoundTrips, KeepEveryBitOnAnyNumberOfThreads) {
  for (int trial = 0; trial < 24; ++trial) {
    omp_set_num_threads(1 + trial % 5);
    const Csr matrix = anyMatrix(random, trial % 2 == 0 ? Type::realDouble : Type::complexDouble);
    EXPECT_TRUE(
        areIdentical(readMatrix(write(matrix, trial % 3 == 0 ? "a.mtx.gz" : "a.mtx")), matrix))
        << trial;
  }
}

TEST_F(RoundTrips, AreBlindToOrderSpacingAndLineEnds) {
  for (const char* lineEnd : {"\n", "\r\n", "\r", " \t\r\n", "\n\n", "\n% remark\n"}) {
    const Csr matrix = anyMatrix(random, Type::realDouble);
    std::vector<std::string> lines = linesOf(matrix);
    std::shuffle(lines.begin() + 2, lines.end(), random);
    for (size_t line = 2; line < lines.size(); line += 1 + random() % 9)
      lines[line].insert(random() % 2 * lines[line].find(' '), random() % 4,
                         random() % 2 == 0 ? ' ' : '\t');
    EXPECT_TRUE(areIdentical(read(lines, lineEnd), matrix)) << testing::PrintToString(lineEnd);
  }
}

TEST_F(RoundTrips, NameTheFirstDamagedLine) {
  for (int trial = 0; trial < 18; ++trial) {
    omp_set_num_threads(1 + trial % 4);
    std::vector<std::string> lines = linesOf(anyMatrix(random, Type::realDouble));
    const size_t damaged = 2 + random() % (lines.size() - 2);
    lines.back() = "later damage";
    lines[damaged] = trial % 2 == 0 ? "1 1 1,5" : "1 0 1";
    EXPECT_THAT(refusalOf(lines, std::array{"\n", "\r\n", "\r"}.at(trial % 3)),
                HasSubstr(text("line ", damaged + 1, ':')));
  }
}

TEST_F(RoundTrips, SumDuplicatesInTheOrderOfTheFile) {
  constexpr int count = 60000;
  std::vector<std::string> lines{"%%MatrixMarket matrix coordinate real general",
                                 text("3 3 ", count)};
  std::array<double, 9> sums{};
  for (int entry = 0; entry < count; ++entry) {
    const size_t place = random() % sums.size();
    const auto value = static_cast<int64_t>(random()) >> random() % 60;
    sums.at(place) += static_cast<double>(value);
    lines.push_back(text(place / 3 + 1, ' ', place % 3 + 1, ' ', value));
  }
  for (const int threads : {1, 4}) {
    omp_set_num_threads(threads);
    const Csr matrix = read(lines, "\n");
    for (int place = 0; place < 9; ++place) EXPECT_EQ(matrix.value(place).real, sums.at(place));
  }
}

TEST_F(RoundTrips, StopAtTheLimits) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general";
  EXPECT_THAT(refusalOf({banner, "2147483648 1 1"}), HasSubstr("from 0 to 2147483647"));
  EXPECT_THAT(refusalOf({banner, "2000000000 1 1", "1 1 1"}),
              HasSubstr("line 2: 2000000000 rows for only 1"));
  const std::string longest = "1 1" + std::string((1 << 20) - 4, ' ') + '1';
  EXPECT_EQ(read({banner, "1 1 1", longest}, "\r\n").pattern.shape().entries, 1);
  EXPECT_THAT(refusalOf({banner, "1 1 1", ' ' + longest}),
              HasSubstr("line 3: longer than the limit"));
  EXPECT_THAT(refusalOf({banner, '%' + longest}), HasSubstr("line 2: longer than the limit"));
}

TEST_F(RoundTrips, AllocateForTheEntriesThatAreThere) {
  for (const auto& [kind, size] : {std::pair{"coordinate", "2000000000 2000000000 900000000000"},
                                   {"array", "2000000000 2000000000"}}) {
    const int64_t before = memoryTally().peak = memoryTally().current;
    EXPECT_THAT(refusalOf({text("%%MatrixMarket matrix ", kind, " real general"), size}),
                HasSubstr("too few entries"));
    EXPECT_LT(memoryTally().peak - before, 1 << 20);
  }
}

}  // namespace
}  // namespace spgpu::test
