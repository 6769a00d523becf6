// NumPy's and PETSc's files.
#include "tests/io/contents.hpp"
#include "tests/io/writers.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

TEST(Npy, ReadsEveryTypeAndOrder) {
  for (const auto& [type, bytes] : {std::pair{"<f8", littleEndian<double>({2, -5})},
                                    {">f8", bigEndian<double>({2, -5})},
                                    {"<f4", littleEndian<float>({2, -5})},
                                    {"<i8", littleEndian<int64_t>({2, -5})},
                                    {">i2", bigEndian<int16_t>({2, -5})},
                                    {"|i1", littleEndian<int8_t>({2, -5})}})
    EXPECT_EQ(blockIn(npyHeader(type, "(2,)") + bytes), (Table{{2}, {-5}})) << type;
  EXPECT_EQ(blockIn(npyHeader("|u1", "()") + '\xff'), (Table{{255}}));
  EXPECT_EQ(blockIn(npyHeader("<c8", "(1L,)") + littleEndian<float>({2, -5})), (Table{{{2, -5}}}));
  const std::string six = littleEndian<double>({1, 2, 3, 4, 5, 6});
  EXPECT_EQ(matrixIn(npyHeader("<f8", "(2, 3)") + six), (Table{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(matrixIn(npyHeader("<f8", "(2, 3)", true) + six), (Table{{1, 3, 5}, {2, 4, 6}}));
}

TEST(Npy, NamesWhatIsWrong) {
  const std::string two = littleEndian<double>({1, 2});
  for (const auto& [file, words] :
       {std::pair{npyHeader("<f8", "(3,)") + two, "ends within its values"},
        {npyHeader("<f8", "(2000000000, 2000000000)") + two, "ends within its values"},
        {npyHeader("<f8", "(3000000000,)"), "from 0 to 2147483647"},
        {npyHeader("<f8", "(2000000000, 0)"), "rows for only 0 entries"},
        {npyHeader("<f8", "(1,)") + two, "more follows the array"},
        {npyHeader("<f8", "(1, 1, 2)") + two, "more than two dimensions"},
        {npyHeader("<f2", "(8,)") + two, "its dtype is '<f2'"},
        {npyHeader("|O", "()"), "Python objects"}})
    EXPECT_THAT(complaintAbout(file, Reading::block), HasSubstr(words));
}

template <class Index, class Real>
void expectPetscSystem() {
  const std::string matrix =
      bigEndian<Index>({petscMat, 2, 3, 3, 2, 1, 2, 0, 1}) + bigEndian<Real>({1, 2, 3});
  const std::string vector = bigEndian<Index>({petscVec, 2}) + bigEndian<Real>({4, 5});
  const std::string other = bigEndian<Index>({petscIndexSet, 1, 0});
  for (const std::string& rest : {std::string(), vector, other})
    EXPECT_EQ(matrixIn(matrix + rest), (Table{{2, 0, 1}, {0, 3, 0}}));
  for (const std::string& file :
       {vector, vector + other, matrix + vector, matrix + vector + vector})
    EXPECT_EQ(blockIn(file), (Table{{4}, {5}}));
  EXPECT_TRUE(fileOf(matrix + vector, Reading::system).rightSides);
  EXPECT_FALSE(fileOf(matrix + other, Reading::system).rightSides);
  EXPECT_THAT(complaintAbout(matrix, Reading::block), HasSubstr("no right-hand side"));
}

TEST(Petsc, ReadsEveryBuildsFiles) {
  expectPetscSystem<int32_t, double>();
  expectPetscSystem<int64_t, double>();
  expectPetscSystem<int32_t, float>();
  expectPetscSystem<int64_t, float>();
  const std::string values = bigEndian<double>({1, 2, 3, 4});
  EXPECT_EQ(blockIn(bigEndian<int>({petscVec, 2}) + values), (Table{{{1, 2}}, {{3, 4}}}));
  EXPECT_EQ(blockIn(bigEndian<int>({petscMat, 2, 2, -1}) + values), (Table{{1, 2}, {3, 4}}));
}

TEST(Petsc, AnUpperTriangleIsWhatTheUserSays) {
  const std::string pattern = bigEndian<int>({petscMat, 2, 2, 3, 2, 1, 0, 1, 1});
  const std::string file = pattern + bigEndian<double>({4, 0, 1, 2, 3, 0});
  const Number upper(1, 2);
  EXPECT_THAT(complaintAbout(file, Reading::matrix), HasSubstr("petsc-matrix=general, symmetric"));
  EXPECT_EQ(matrixIn(file, {PetscMatrix::general}), (Table{{4, upper}, {0, 3}}));
  EXPECT_EQ(matrixIn(file, {PetscMatrix::symmetric}), (Table{{4, upper}, {upper, 3}}));
  EXPECT_EQ(matrixIn(file, {PetscMatrix::hermitian}), (Table{{4, upper}, {std::conj(upper), 3}}));
  EXPECT_EQ(matrixIn(bigEndian<int>({petscMat, 2, 2, 2, 1, 1, 0, 1}) + bigEndian<double>({4, 3})),
            (Table{{4, 0}, {0, 3}}));
}

TEST(Petsc, ATriangleOfBlocksHasWholeOnesOnItsDiagonal) {
  const std::string file =
      bigEndian<int>({petscMat, 4, 4, 12, 4, 4, 2, 2, 0, 1, 2, 3, 0, 1, 2, 3, 2, 3, 2, 3}) +
      bigEndian<double>({9, 1, 2, 3, 1, 9, 4, 5, 9, 6, 6, 9});
  EXPECT_THAT(complaintAbout(file, Reading::matrix), HasSubstr("SBAIJ"));
  EXPECT_EQ(matrixIn(file, {PetscMatrix::symmetric}),
            (Table{{9, 1, 2, 3}, {1, 9, 4, 5}, {2, 4, 9, 6}, {3, 5, 6, 9}}));
}

TEST(Petsc, ComplexFloatsAreNotTakenForDoubles) {
  const std::string start = bigEndian<int>({petscVec, 2});
  for (const std::vector<float>& parts : {std::vector{4.F, 1.F, -1.F, 2.F}, {0.1F, 0, 0.3F, 0}}) {
    const std::string file = start + bigEndian(parts);
    EXPECT_THAT(complaintAbout(file, Reading::block), HasSubstr("petsc-values=double or complex"));
    EXPECT_EQ(tableOf(fileOf(file, Reading::block, {{}, PetscValues::complexFloat}).matrix),
              (Table{{{parts[0], parts[1]}}, {{parts[2], parts[3]}}}));
    const MatrixFile doubles = fileOf(file, Reading::block, {{}, PetscValues::realDouble});
    EXPECT_EQ(
        start + bigEndian<double>({doubles.matrix.value(0).real, doubles.matrix.value(1).real}),
        file);
  }
  for (const double value : {0.1, 1.0 / 3, -4.0, 1e-30, 6.02e23, 0.375})
    EXPECT_EQ(blockIn(start + bigEndian<double>({value, 2})), (Table{{value}, {2}}));
}

TEST(Petsc, NamesWhatIsWrong) {
  const std::string one = bigEndian<double>({1});
  for (const auto& [file, words] :
       {std::pair{bigEndian<int>({petscVec, 3}) + one, "ends within its values"},
        {bigEndian<int>({petscVec, 1}) + one + one + one, "not float, double or complex double"},
        {bigEndian<int>({petscVec, -1}), "the number of rows is -1"},
        {bigEndian<int>({petscMat, 1, 1, 1, 1, 1}) + one, "row 0 has the column index 1"},
        {bigEndian<int>({petscMat, 1, 1, 1, 2, 0}) + one, "row lengths do not add up"},
        {bigEndian<int>({petscMat, 1, 1, 1, 0, 0}) + one, "row lengths do not add up"},
        {bigEndian<int64_t>({petscMat, 1, 1, INT64_MAX, 1}), "ends within its column indices"},
        {bigEndian<int>({petscIndexSet, 0}), "neither a Mat nor a Vec"}})
    EXPECT_THAT(complaintAbout(file, Reading::system), HasSubstr(words));
}

}  // namespace
}  // namespace spgpu::test
