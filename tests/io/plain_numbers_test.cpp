#include "io/lines.hpp"
#include "tests/io/contents.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

void expectEach(std::initializer_list<const char*> files, const Table& expected) {
  for (const char* file : files) {
    ASSERT_EQ(complaintAbout(file, Reading::block), "no error") << file;
    EXPECT_EQ(blockIn(file), expected) << file;
  }
}

TEST(PlainNumbers, ReadsAColumnAsEachProgramWritesIt) {
  const char* octave =
      "# Created by Octave\n# name: b\n# type: matrix\n# rows: 3\n# columns: 1\n 2\n -5.5\n "
      "7\n\n\n";
  expectEach(
      {"2\n-5.5\n7", "# from savetxt\n2.0e+00\n-5.5e+00\n7.0e+00\n", "\ufeff2\r\n-5.5\r\n7\r\n\r\n",
       "2\r-5.5\r7\r", "% by hand\n  2 % first\n\n -5.5 # second\n+7.D0\n", octave,
       "b\n2\n-5.5\n7\n", "Load case 3\n-\n[N/m2]\n2\n-5.5\n7\n", "b,,\n2,,\n-5.5,,\n7,,\n,,\n",
       "\"2\"\n\"-5.5\"\n\"7\"\n", "2\n\"-5,5\"\n7\n", ",0\n0,2\n1,-5.5\n2,7\n",
       "\"\",\"x\"\n\"1\",2\n\"2\",-5.5\n\"3\",7\n", "\"x\"\n\"1\" 2\n\"2\" -5.5\n\"3\" 7\n",
       "\tb\n0\t2\n1\t-5.5\n2\t7\n", "Vec Object: 1 MPI process\n  type: seq\n2.\n-5.5\n7.\n"},
      {{2}, {-5.5}, {7}});
}

TEST(PlainNumbers, ReadsRowsWithAnySeparator) {
  expectEach({"1 2.5\n3 4\n", "1\t2.5\n3\t4\n", "1,2.5\n3,4\n", "1, 2.5\n3, 4\n", "1;2.5\n3;4\n",
              "x;y\n1;2,5\n3;4\n", "1\t2,5\n3\t4\n", "1,0 2,5\n3,0 4,0\n", "1,\"2,5\"\n3,4\n",
              "sep=;\n1;2.5;\n3;4;\n", "first x,first y\n1,2.5\n3,4\n", ",0,1\n0,1,2.5\n1,3,4\n"},
             {{1, 2.5}, {3, 4}});
  expectEach({"1 234.5\n2 345\n", "1 234,5\n2,0 345\n"}, {{1, 234.5}, {2, 345}});
  expectEach({"2 5 7\n", "2,5,7", "a;b;c\n2;5;7\n"}, {{2, 5, 7}});
  expectEach({"x,y\n1,2\n3,4\n", "1, 2\n3, 4\n"}, {{1, 2}, {3, 4}});
}

TEST(PlainNumbers, ReadsOrdinaryTablesOfTwoColumns) {
  expectEach(
      {"12.5,33.125\n-1.5,2\n", "1.25e+01,3.3125e+01\n-1.5e+00,2.0e+00\n",
       "12.500000,33.125000\n-1.500000,2.000000\n",
       ",x,y\nleft wall,12.5,33.125\nnode 1 2,-1.5,2\n", "Loads,\n,\nx,y\n12.5,33.125\n-1.5,2\n"},
      {{12.5, 33.125}, {-1.5, 2}});
  expectEach({"1.5e+00,-2.5e-01\n"}, {{1.5, -0.25}});
}

TEST(PlainNumbers, CountersAreNumbersUnlessPandasMayHaveWrittenThem) {
  expectEach({"0,1,2\n3,4,5\n", "0.0,1.0,2.0\n3.0,4.0,5.0\n"}, {{0, 1, 2}, {3, 4, 5}});
  expectEach({"0\n0.25\n0.5\n"}, {{0}, {0.25}, {0.5}});
}

TEST(PlainNumbers, ReadsComplexNumbers) {
  expectEach({" (1.0e+00+0.0e+00j)\n (2.0e-01-3.0e+00j)\n (0+1j)\n", "(1+0j)\n(0.2+-3j)\n1j\n",
              "1\n0.2-3i\n0+i\n", " (1,0)\n (0.2,-3)\n ( 0 , 1 )\n"},
             {{1}, {{0.2, -3}}, {{0, 1}}});
}

TEST(PlainNumbers, NamesWhatIsAmbiguousOrWrong) {
  for (const auto& [file, words] :
       {std::pair{"b\n2,5\n5,25\n",
                  "line 2: '2,5' may be two columns, or one number with a decimal comma"},
        {"1,234.5\n5,678.25\n", "line 1: '1,234.5' may be two columns"},
        {"2,5E+03\n", "decimal comma"},
        {"2\n5,5\n",
         "line 2: '5,5' does not have the 1 column of the first row; if a decimal comma"},
        {"2,5\n5\n",
         "line 2: '5' does not have the 2 columns of the first row; if a decimal comma"},
        {"1,234;2\n3;4\n", "line 1: in '1,234' the comma may be a decimal comma or mark thousands"},
        {"1.250;2\n3,5;4\n", "line 2: in '3,5' the comma may be"},
        {"\"1,234.5\"\n", "line 1: the value '1,234.5' has a mark for thousands"},
        {"1 234,5\n-2 345,25\n", "line 1: '1 234,5' may be two columns, or one number"},
        {"1 2\n3\n", "line 2: '3' does not have the 2 columns"},
        {"1,,3\n", "line 1: a value is missing"},
        {",3\n1,2\n", "line 1: a value is missing"},
        {"1\t\t3\n4\t\t6\n", "line 1: a value is missing"},
        {"a,b\n1.0,1.0\n,\n3.0,3.0\n", "line 3: a value is missing"},
        {"a,b\n,\n3.0,3.0\n", "line 2: a value is missing"},
        {"a\tb\n3.0\t3.0\n\t\n", "line 3: a value is missing"},
        {"a,b\n1.0,\n2.0,\n", "line 2: a value is missing"},
        {"a\tb\n\t1.0\n\t2.0\n", "line 2: a value is missing"},
        {",load\na,n/a\nb,2.5\n", "line 2: a value is missing: 'n/a'"},
        {",load\na,\nb,2.5\n", "line 2: a value is missing"},
        {"0,1,2\n5.5,6.5,1.5\n", "line 1: '0,1,2' may be numbers, or the titles"},
        {"0\n5.0\n6.5\n", "line 1: '0' may be numbers, or the titles"},
        {"1.234,5\n999,25\n", "line 1: '1.234,5' may be two columns"},
        {"NA\n2\n", "line 1: a value is missing: 'NA'"},
        {"1\n#DIV/0!\n3\n", "line 2: a value is missing: '#DIV/0!'"},
        {"~2\n5\n", "line 1: the value '~2' is not a number"},
        {"\uff12\n5\n", "line 1: the value"},
        {"2\n\"\"\n5\n", "line 2: a value is missing"},
        {"b\nabout 2\n5\n", "line 2: the value 'about' is not a number"},
        {"about 2.5,3\n5.5,6\n", "line 1: the value 'about 2.5' is not a number"},
        {"2.O\n5\n", "line 1: the value '2.O' is not a number"},
        {"1\n2\ntotal\n", "line 3: the value 'total' is not a number"},
        {"5%\n", "line 1: the value '5%' is not a number"},
        {"1\n(5)\n", "line 2: the value '(5)' is not a number"},
        {"1e999\n", "line 1: the value '1e999' is too large"},
        {"only words\n", "holds no numbers"},
        {"# name: A\n# type: sparse matrix\n1 1 4\n", "line 2: Octave's type 'sparse matrix'"},
        {"# name: b\n# type: scalar\n1\n# name: x\n# type: scalar\n2\n",
         "line 5: a second variable"},
        {"% words\n%%MatrixMarket matrix coordinate real general\n3 1 1\n1 1 2\n",
         "expected the banner"}})
    EXPECT_THAT(complaintAbout(file, Reading::block), HasSubstr(words)) << file;
  EXPECT_THAT(complaintAbout("1\n" + std::string(longestLine + 1, '1'), Reading::block),
              HasSubstr("line 2: longer than the limit"));
}

TEST(PlainNumbers, AreNeverTakenForAMatrix) {
  EXPECT_THAT(complaintAbout("1 1 4\n2 2 5\n3 3 6\n", Reading::matrix),
              HasSubstr("line 1: expected the banner"));
}

}  // namespace
}  // namespace spgpu::test
