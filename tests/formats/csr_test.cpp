// The owning CSR, on its way to and from a prepared matrix.
#include "algebra/transpose.hpp"
#include "spgpu/boundary/objects.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using testing::ElementsAre;

auto contentsOf(const Queue& queue, const Csr& matrix) {
  return std::tuple(matrix.pattern.cols, download(queue, matrix.pattern.offsets),
                    download(queue, matrix.pattern.columns), download(queue, matrix.values));
}

using OwnedCsr = TypedTest;

TEST_P(OwnedCsr, AMatrixGivesOneAndAdoptsOneInEveryLayout) {
  const Subject subject(handle(), makeShape("everyKindNarrow"), type(), allStorages().front());
  const Matrix& original = matrixOf(subject.matrix());
  const auto expected = contentsOf({}, client::exportMatrix(handle(), subject.matrix()));
  for (const Format format : {Format::automatic, Format::hell, Format::hdia, Format::ranked}) {
    const Matrix adopted(queue(), original.toCsr(queue()), {format});
    EXPECT_TRUE(contentsOf(queue(), adopted.toCsr(queue())) == expected) << nameOf(format);
  }
}

TEST_P(OwnedCsr, IsTransposedWithSortedRows) {
  const Number i = roundTo(type(), {0, 1});
  const Problem problem(handle(), {2, 3, {1, 0, 0}, {0, 2, 0}, {1.0 + i, 2, 3}}, type());
  const Csr matrix = matrixOf(problem.matrix()).toCsr(queue());
  const Csr adjoint = transpose(queue(), matrix.pattern.view(), matrix.valuesView(), true);
  EXPECT_THAT(download(queue(), adjoint.pattern.offsets), ElementsAre(0, 2, 2, 3));
  EXPECT_THAT(download(queue(), adjoint.pattern.columns), ElementsAre(0, 1, 0));
  EXPECT_THAT(decode(type(), download(queue(), adjoint.values)), ElementsAre(3, 1.0 - i, 2));
}

INSTANTIATE_TEST_SUITE_P(, OwnedCsr, TypedTest::all(), TypedTest::name);

using CsrValues = BackendTest;

TEST_P(CsrValues, OneThatIsTooLargeForTheTypeIsNamed) {
  const Problem problem(handle(), makeDense(2, {1, 2, 1e300, 4}), Type::realDouble);
  const Csr matrix = matrixOf(problem.matrix()).toCsr(queue());
  EXPECT_EQ(
      decode(Type::complexDouble, download(queue(), matrix.valuesAs(queue(), Type::complexDouble))),
      (Numbers{1, 2, 1e300, 4}));
  EXPECT_THAT([&] { return matrix.valuesAs(queue(), Type::realFloat); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("row 2, column 1 is too large")));
}

INSTANTIATE_TEST_SUITE_P(, CsrValues, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
