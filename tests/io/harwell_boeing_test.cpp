#include "tests/io/contents.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

const Number i(0, 1);

/// The pattern is the lower triangle of a 2 by 2 matrix, and its fields touch.
std::string lower(const std::string& type, const std::string& format, const std::string& values) {
  return "title\n3 1 1 1\n" + type + " 2 2 3 0\n(3I1) (3I1) " + format + "\n134\n122\n" + values +
         '\n';
}

TEST(HarwellBoeing, ReadsEveryType) {
  EXPECT_EQ(matrixIn(lower("RUA", "(3F3.0)", "1. 2. 3.")), (Table{{1, 0}, {2, 3}}));
  EXPECT_EQ(matrixIn(lower("rsa", "(3F3.0)", "1. 2. 3.")), (Table{{1, 2}, {2, 3}}));
  EXPECT_EQ(matrixIn(lower("RZA", "(3F3.0)", "0. 2. 0.")), (Table{{0, -2}, {2, 0}}));
  EXPECT_EQ(matrixIn(lower("iua", "(3I2)", "-1-2-3")), (Table{{-1, 0}, {-2, -3}}));
  EXPECT_EQ(matrixIn(lower("psa", "", "")), (Table{{1, 1}, {1, 1}}));
  EXPECT_EQ(matrixIn(lower("CHA", "(3F3.0)", "1. 0. 0.\n2. 3. 0.")),
            (Table{{1, -2.0 * i}, {2.0 * i, 3}}));
  EXPECT_EQ(matrixIn("\n\nRRA 1 2 1\n(3I2)(3I2)(1E8.1)\n1 1 2\n1\n5.0"), (Table{{0, 5}}));
}

TEST(HarwellBoeing, ReadsNumbersAsFortranDoes) {
  for (const auto& [format, values] : {std::pair{"(3D8.2)", "-.15D+01-.20D+03-.25D-01"},
                                       {"(1P,3E9.2)", "-1.50E+00-2.00E+02-2.50E-02"},
                                       {"(1P3ES9.2E2)", "-1.50E 00-2.00E 02-2.50E-02    SEQ 0001"},
                                       {"(3E9.2)", "-0.15+001-0.20+003-0.25-001"},
                                       {"(2P,3F8.1)", "  -150.0-20000.0    -2.5"},
                                       {"(1X,2F6.1)", "   -1.5-200.0\n -0.025"},
                                       {"( 3 (1X, F6.1) )", "   -1.5 -200.0 -0.025"},
                                       {"(3E12.2)", " -1.50E+00 -2.00E+02 -2.50E-02"}})
    EXPECT_EQ(matrixIn(lower("RUA", format, values)), (Table{{-1.5, 0}, {-200, -0.025}})) << format;
}

TEST(HarwellBoeing, GivesItsRightHandSides) {
  const std::string start = "title\n5 1 1 1 2\nRUA 2 2 2 0\n(3I2) (3I2) (2F4.1) (3F4.1)\n";
  const std::string matrix = " 1 2 3\n 1 2\n 4.0 5.0\n";
  for (const std::string& file :
       {start + "FGX 2 0\n" + matrix + " 1.0 0.0 3.0\n 4.0\n 9.0 9.0 9.0\n",
        start + "M   2 3\n" + matrix + " 1 2 4\n 1 1 2\n 1.0 3.0 4.0\n"}) {
    const MatrixFile system = fileOf(file, Reading::system);
    EXPECT_EQ(tableOf(system.matrix), (Table{{4, 0}, {0, 5}}));
    ASSERT_TRUE(system.rightSides);
    EXPECT_EQ(tableOf(system.rightSides.value()), (Table{{1, 3}, {0, 4}}));
    EXPECT_EQ(blockIn(file), (Table{{1, 3}, {0, 4}}));
  }
  EXPECT_THAT(complaintAbout(lower("psa", "", ""), Reading::block),
              HasSubstr("no right-hand side"));
}

TEST(RutherfordBoeing, KeepsRightHandSidesInAFileOfTheirOwn) {
  EXPECT_EQ(blockIn("title\nrhsrd CASE 1   r 2 2 4\n(3F4.1)\n 1.0 0.0 3.0\n 4.0\n"),
            (Table{{1, 3}, {0, 4}}));
  EXPECT_EQ(
      blockIn("title\nrhsrs CASE1    r 2 2 3\n(3I2) (3I2) (3F4.1)\n 1 2 4\n 1 1 2\n 1.0 3.0 4.0\n"),
      (Table{{1, 3}, {0, 4}}));
  EXPECT_EQ(blockIn("title\nslnr           c 1 1 1\n(2F4.1)\n 1.0 2.0\n"),
            (Table{{1.0 + 2.0 * i}}));
  EXPECT_THAT(complaintAbout("title\nrhsre CASE1    r 2 1 2\n(2F4.1)\n 1.0 2.0\n", Reading::block),
              HasSubstr("line 2: the right-hand sides are elemental"));
}

TEST(HarwellBoeing, NamesWhatIsWrong) {
  const std::string start = "title\n3 1 1 1\nPUA 2 2 2 0\n(3I2) (3I2)\n";
  for (const auto& [file, words] : std::vector<std::pair<std::string, const char*>>{
           {lower("RSE", "(3F3.0)", ""), "line 3: the matrix is elemental"},
           {lower("qsa", "", ""), "line 3: the type 'qsa' keeps its values in another file"},
           {lower("RUA", "", "1. 2. 3."), "line 4: expected 3 formats"},
           {lower("RUA", "(3A4)", ""), "line 4: the format '(3A4)'"},
           {lower("RUA", "(3F3.0)", "1. 2."), "line 7: expected 3 values, but found 2"},
           {lower("RUA", "(2F3.0)", "1. 2."), "ends within its values"},
           {lower("RUA", "(3F3.0)", "1. x. 3."), "line 7: the value 'x.' is not a number"},
           {lower("RUA", "(3F3.1)", "1. 25 3."), "line 7: the value '25' has no decimal point"},
           {lower("RZA", "(3F3.0)", "1. 2. 0."), "line 7: the diagonal of a skew-symmetric"},
           {start + " 0 1 2\n", "line 5: column pointer 1 is 0"},
           {start + " 1 2 2\n", "line 5: column pointer 3 is 2"},
           {start + " 1 2 3\n 1 3\n", "line 6: row index 3 is not from 1 to 2"},
           {"t\n1\nPSA 2 3 0\n(3I2) (3I2)\n", "line 3: a symmetric matrix must be square"},
           {"t\n1\nPUA 2000000000 1 0\n(3I2) (3I2)\n", "line 3: 2000000000 rows for only 0"},
           {"t\n1\nPUA 9 2000000000 1000000000000\n(3I2) (3I2)\n 1 1 1\n",
            "ends within its column pointers"}})
    EXPECT_THAT(complaintAbout(file, Reading::system), HasSubstr(words)) << file;
}

}  // namespace
}  // namespace spgpu::test
