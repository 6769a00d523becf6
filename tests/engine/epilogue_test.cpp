// What the public calls do not ask of a prepared matrix yet, but the solvers may.
#include <numeric>

#include "engine/multiply.hpp"
#include "spgpu/boundary/objects.hpp"
#include "tests/support/subject.hpp"

namespace spgpu::test {
namespace {

constexpr Type type = Type::realDouble;

class Epilogues : public StorageTest {
 protected:
  /// Z = alpha·A·X + 3·Y with its rows reversed, against the same in place and in order.
  void expectReversedApart(const Subject& subject, const client::Form& form, double alpha,
                           bool withDots) {
    const Trial trial{form, alpha, 3};
    const int rows = subject.triplets().rows;
    const std::vector<Number> old = subject.oldOutput(trial);
    const auto reversed = [&](std::vector<Number> block) {
      std::reverse(block.begin(), block.end());
      for (auto row = block.begin(); row != block.end(); row += form.count)
        std::reverse(row, row + form.count);
      return block;
    };
    std::vector<int> lastFirst(rows);
    for (int row = 0; row < rows; ++row) lastFirst[row] = rows - 1 - row;
    const Buffer<int> rowMap = upload(queue(), lastFirst);
    const DeviceBlock x(queue(), type, form, {}, subject.input(trial));
    const DeviceBlock y(queue(), type, form, {}, reversed(old));
    const DeviceBlock z(queue(), type, form, {}, std::vector<Number>(old.size(), NAN));
    const bool byRow = form.layout == SPGPU_ROW_MAJOR;
    const auto blockOf = [&](const DeviceBlock& block) {
      return Block<double>{static_cast<double*>(block.data()), byRow ? block.leading() : 1,
                           byRow ? 1 : block.leading()};
    };
    const auto read = [&](const DeviceBlock& given) {
      const Block<double> block = blockOf(given);
      return Block<const double>{block.data, block.rowStride, block.columnStride};
    };
    Matrix& matrix = matrixOf(subject.matrix());
    const int64_t partCount = dotPartCount(matrix);
    const auto parts = Buffer<double>::filled(queue(), 2 * partCount, 0);
    multiply<double>(handleOf(handle()).context, matrix,
                     {Operation::plain, byRow ? Order::rowMajor : Order::columnMajor, form.count},
                     read(x),
                     {alpha,
                      3,
                      read(y),
                      blockOf(z),
                      rowMap.data(),
                      {withDots ? read(y).data : nullptr, parts.data(), parts.data() + partCount}});
    const std::vector<Number> expected =
        decode(type, subject.multiply(trial, subject.input(trial)));
    EXPECT_TRUE(reversed(decode(type, z.elements())) == expected);
    if (!withDots) return;
    Number dot = 0;
    for (int row = 0; row < rows; ++row) dot += old[row] * expected[row];
    const std::vector<double> found = download(queue(), parts);
    EXPECT_NEAR(std::accumulate(found.begin(), found.begin() + partCount, 0.0), dot.real(),
                1e-9 * std::abs(dot));
  }
};

TEST_P(Epilogues, EveryKernelMapsRowsAndReadsYApartFromZ) {
  const Subject subject(handle(), makeShape("everyKindNarrow"), type, storage());
  for (const spgpuLayout_t layout : {SPGPU_COL_MAJOR, SPGPU_ROW_MAJOR}) {
    for (const int count : {1, 3, 4}) {
      SCOPED_TRACE(text("layout ", layout, ", ", count, " columns"));
      expectReversedApart(subject, {SPGPU_OP_N, layout, count}, 2, false);
    }
  }
  expectReversedApart(subject, {}, 0, false);
  if (!queue().onHost()) expectReversedApart(subject, {}, 2, true);
}

INSTANTIATE_TEST_SUITE_P(, Epilogues, StorageTest::all(), StorageTest::name);

}  // namespace
}  // namespace spgpu::test
