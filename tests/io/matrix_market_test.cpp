#include <zlib.h>

#include "tests/io/contents.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

/// `rest` continues the banner.
Table read(const std::string& rest) {
  return matrixIn("%%MatrixMarket matrix " + rest);
}

std::string errorOf(const std::string& rest) {
  return complaintAbout("%%MatrixMarket matrix " + rest, Reading::matrix);
}

const Number i(0, 1);

TEST(MatrixMarket, ReadsEveryField) {
  EXPECT_EQ(read("coordinate real general\n1 2 1\n1 2 -2.5e1\n"), (Table{{0, -25}}));
  EXPECT_EQ(read("coordinate integer general\n2 1 1\n2 1 7\n"), (Table{{0}, {7}}));
  EXPECT_EQ(read("coordinate pattern general\n1 2 1\n1 1\n"), (Table{{1, 0}}));
  EXPECT_EQ(read("coordinate complex general\n1 1 1\n1 1 1 -1\n"), (Table{{1.0 - i}}));
}

TEST(MatrixMarket, ReadsOtherWritersHabits) {
  EXPECT_EQ(read("coordinate unsigned-integer general\n1 1 1\n1 1 7\n"), (Table{{7}}));
  EXPECT_EQ(read("array double general\r\n1 1\r\n0.5\r\n\x1a"), (Table{{0.5}}));
}

TEST(MatrixMarket, NamesAnotherCompression) {
  for (const auto& [start, words] : {std::pair{"BZh91AY", "with bzip2"}, {"\3757zXZ", "with xz"}}) {
    const TemporaryFile file(start);
    EXPECT_THAT([&] { readMatrix(file.path()); }, testing::ThrowsMessage<Error>(HasSubstr(words)));
  }
}

TEST(MatrixMarket, MirrorsEverySymmetry) {
  EXPECT_EQ(read("coordinate real symmetric\n2 2 2\n1 1 5\n2 1 3\n"), (Table{{5, 3}, {3, 0}}));
  EXPECT_EQ(read("coordinate real skew-symmetric\n2 2 1\n2 1 3\n"), (Table{{0, -3}, {3, 0}}));
  EXPECT_EQ(read("coordinate complex hermitian\n2 2 1\n2 1 0 1\n"), (Table{{0, -i}, {i, 0}}));
  EXPECT_EQ(read("coordinate complex symmetric\n2 2 1\n2 1 0 1\n"), (Table{{0, i}, {i, 0}}));
}

TEST(MatrixMarket, ReadsArraysByColumn) {
  EXPECT_EQ(read("array real general\n2 2\n1\n2\n3\n4\n"), (Table{{1, 3}, {2, 4}}));
  EXPECT_EQ(read("array integer symmetric\n2 2\n1\n2\n3\n"), (Table{{1, 2}, {2, 3}}));
  EXPECT_EQ(read("array real skew-symmetric\n2 2\n2\n"), (Table{{0, -2}, {2, 0}}));
  EXPECT_EQ(read("array complex hermitian\n2 2\n1 0\n0 1\n3 0\n"), (Table{{1, -i}, {i, 3}}));
}

TEST(MatrixMarket, KnowsGzipByItsContent) {
  const TemporaryFile file("");
  gzFile stream = gzopen(file.path(), "wb");
  gzputs(stream, "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 4\n");
  gzclose(stream);
  EXPECT_EQ(tableOf(readMatrix(file.path())), (Table{{4}}));
}

TEST(MatrixMarket, ErrorsGiveTheLine) {
  const std::string start = "coordinate real general\n% a comment\n2 2 2\n1 1 1\n";
  for (const char* line : {"3 1 1", "1 0 1", "1 2", "1 2 x", "1 2 3 4", "1.5 2 3", "2 2 1e999"}) {
    EXPECT_THAT(errorOf(start + line + "\n"), HasSubstr("line 5")) << line;
  }
  EXPECT_THAT(errorOf(start + "1 2 1\n2 2 1\n"), HasSubstr("line 6"));
  EXPECT_THAT(errorOf(start), HasSubstr("too few entries"));
  EXPECT_THAT(errorOf("coordinate quaternion general\n1 1 0\n"), HasSubstr("line 1"));
  EXPECT_THAT(errorOf("coordinate real symmetric\n1 2 0\n"), HasSubstr("line 2"));
}

TEST(MatrixMarket, TheLibraryRefusesAMissingFileAndComplexValuesAsReal) {
  const client::Handle handle(SPGPU_DEVICE_HOST);
  const TemporaryFile file("%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 1\n");
  const auto readReal = [&](const std::string& path) {
    spgpuMatrix_t matrix = nullptr;
    return spgpuMatrixRead(handle, &matrix, SPGPU_TYPE_DOUBLE, path.c_str(), nullptr);
  };
  EXPECT_TRUE(isRefused(readReal(file.path()), "complex values"));
  EXPECT_TRUE(failsWith(readReal(text(file.path(), ".absent")), SPGPU_IO_ERROR, ".absent"));
}

TEST(MatrixMarket, ReadsVectors) {
  for (const char* rest :
       {"vector array real general\n3\n2\n0\n7\n", "vector array real\n3 1\n2\n0\n7\n",
        "vector array real general\n3 3\n2\n0\n7\n", "matrix array real general\n3\n2\n0\n7\n",
        "vector coordinate real general\n3 2\n3 7\n1 2\n",
        "vector coordinate integer general\n3\n3 7\n1 1\n% twice\n1 1\n",
        "vector coordinate real general\n3 1 2\n3 1 7\n1 1 2\n"})
    EXPECT_EQ(blockIn(text("%%MatrixMarket ", rest)), (Table{{2}, {0}, {7}})) << rest;
  EXPECT_EQ(blockIn("%%MatrixMarket vector coordinate complex general\n2 1\n2 1 3\n"),
            (Table{{0}, {1.0 + 3.0 * i}}));
  for (const auto& [rest, words] :
       {std::pair{"coordinate real general\n3 2\n1 2\n", "2 declared, 1 found"},
        {"coordinate real general\n3\n4 2\n", "line 3: row index 4"},
        {"coordinate real general\n3 1\n1 1 2\n", "line 3: unexpected '2'"},
        {"coordinate real general\n2000000000\n1 2\n", "line 2: 2000000000 rows for only 1"},
        {"array real general\n2\n1\n2\n3\n", "line 5: more entries"}}) {
    EXPECT_THAT(complaintAbout(text("%%MatrixMarket vector ", rest), Reading::block),
                HasSubstr(words));
  }
}

}  // namespace
}  // namespace spgpu::test
