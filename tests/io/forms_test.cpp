// Forms that are refused, and seeded data through each form that is read.
#include <cstring>
#include <iomanip>

#include "io/words.hpp"
#include "tests/io/contents.hpp"
#include "tests/io/writers.hpp"

namespace spgpu::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

TEST(Forms, OthersAreRefusedByName) {
  for (const auto& [start, words] :
       {std::pair{"MATLAB 5.0 MAT-file"s, "scipy.io.loadmat"},
        {"PK\3\4....indices.npy"s, "scipy.sparse.load_npz"},
        {"PK\3\4....[Content_Types].xml"s, "Excel workbook; save the sheet as CSV"},
        {"PK\3\4....a.mtx"s, "zip; unpack"},
        {"\x89HDF\r\n"s, "HDF5"},
        {"\x80\4\x95"s, "pickle"},
        {"\xff\xfe"
         "2\0"s,
         "UTF-16"},
        {littleEndian<double>({2, 5, 7}), "binary data of no known form"}}) {
    for (const Reading reading : {Reading::matrix, Reading::block})
      EXPECT_THAT(complaintAbout(start, reading), HasSubstr(words));
  }
}

TEST(Forms, AmgxFilesAreReadUnlessVectorsFollow) {
  const std::string file =
      "%%MatrixMarket matrix coordinate real general\n%%AMGX rhs\n1 1 1\n1 1 4\n";
  EXPECT_EQ(matrixIn(file), (Table{{4}}));
  EXPECT_THAT(complaintAbout(file + "2\n", Reading::matrix),
              HasSubstr("line 5: more entries than the 1 declared; AmgX"));
}

/// Finite, and of any size.
std::vector<double> anyValues(std::mt19937_64& random, int count) {
  std::vector<double> values(count);
  for (double& value : values) {
    const uint64_t bits = random() & ~(uint64_t{1} << (52 + random() % 11));
    std::memcpy(&value, &bits, sizeof value);
  }
  return values;
}

/// In fields that are just wide enough, so that some touch.
template <class T>
std::string fortranLines(const std::vector<T>& numbers, size_t perLine, int width) {
  std::ostringstream lines;
  lines << std::scientific << std::setprecision(16);
  for (size_t index = 0; index < numbers.size(); ++index) {
    lines << std::setw(width) << numbers[index];
    if ((index + 1) % perLine == 0 || index + 1 == numbers.size()) lines << '\n';
  }
  return lines.str();
}

TEST(Forms, BlocksComeBackToTheBit) {
  std::mt19937_64 random(1);
  for (const int cols : {1, 3}) {
    const int rows = 5000;
    const std::vector<double> values = anyValues(random, rows * cols);
    Table expected(rows);
    std::string csv;
    for (int index = 0; index < rows * cols; ++index) {
      expected[index / cols].emplace_back(values[index]);
      appendReal(csv, values[index]);
      csv += (index + 1) % cols == 0 ? "\r\n" : ",";
    }
    for (const std::string& file :
         {csv, fortranLines(values, cols, 25),
          npyHeader("<f8", text('(', rows, ", ", cols, ')')) + littleEndian(values),
          bigEndian<int>({petscMat, rows, cols, -1}) + bigEndian(values)})
      EXPECT_TRUE(blockIn(file) == expected) << spgpu::quoted(std::string_view(file));
  }
}

TEST(Forms, SparseMatricesComeBackToTheBit) {
  constexpr int order = 900;
  std::mt19937_64 random(2);
  std::vector<int> pointers{1};
  std::vector<int> lengths;
  std::vector<int> indices;
  for (int line = 0; line < order; ++line) {
    for (auto index = static_cast<int>(random() % 1000); index < order;
         index += 1 + static_cast<int>(random() % 90))
      indices.push_back(index);
    lengths.push_back(static_cast<int>(indices.size()) + 1 - pointers.back());
    pointers.push_back(pointers.back() + lengths.back());
  }
  const int entries = pointers.back() - 1;
  const std::vector<double> values = anyValues(random, entries);
  Table byRows(order, std::vector<Number>(order));
  Table byColumns = byRows;
  for (int line = 0; line < order; ++line) {
    for (int entry = pointers[line] - 1; entry < pointers[line + 1] - 1; ++entry)
      byRows[line][indices[entry]] = byColumns[indices[entry]][line] = values[entry];
  }
  EXPECT_TRUE(matrixIn(bigEndian<int>({petscMat, order, order, entries}) + bigEndian(lengths) +
                       bigEndian(indices) + bigEndian(values)) == byRows);
  for (int& index : indices) ++index;
  EXPECT_TRUE(matrixIn(text("title\n0 0 0 0\nrua ", order, ' ', order, ' ', entries,
                            " 0\n(16I5) (26I3) (3E24.16)\n", fortranLines(pointers, 16, 5),
                            fortranLines(indices, 26, 3), fortranLines(values, 3, 24))) ==
              byColumns);
}

}  // namespace
}  // namespace spgpu::test
