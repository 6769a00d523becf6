// The solvers for Eigen's matrices, beside Eigen's own.
#include <gmock/gmock.h>

#include <Eigen/SparseCholesky>
#include <Eigen/SparseLU>
#include <cstdlib>
#include <spgpu/eigen3_support.hpp>

namespace {

using Complex = std::complex<double>;
using Sparse = Eigen::SparseMatrix<double>;
using testing::HasSubstr;

/// A grid that is neither symmetric nor, in a complex type, real. It is left uncompressed.
template <class Matrix>
Matrix gridOf(int side, double diagonal = 5) {
  using Scalar = typename Matrix::Scalar;
  using Real = typename Matrix::RealScalar;
  Scalar turn = 1;
  if constexpr (Eigen::NumTraits<Scalar>::IsComplex) turn = std::polar<Real>(1, 0.5);
  Matrix a(side * side, side * side);
  for (int row = 0; row < a.rows(); ++row) {
    a.insert(row, row) = static_cast<Real>(diagonal + row % 3);
    for (const int step : {1, side}) {
      if (row < step) continue;
      a.insert(row, row - step) = -turn;
      a.insert(row - step, row) = static_cast<Real>(-0.5);
    }
  }
  return a;
}

class Eigen3 : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    try {
      handle = spgpu::Handle(GetParam());
    } catch (const spgpu::Error& error) {
      ASSERT_EQ(std::getenv("SPGPU_REQUIRE_GPU"), nullptr) << error.what();
      GTEST_SKIP() << error.what();
    }
  }

  template <class Matrix>
  void expectAsSparseLu() {
    using Scalar = typename Matrix::Scalar;
    using Dense = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;
    const auto tolerance = 100 * Eigen::NumTraits<Scalar>::epsilon();
    const auto a = gridOf<Matrix>(9);
    const Dense b = Dense::Random(a.rows(), 3);
    spgpu::eigen3::SparseLU<Matrix> ours(handle);
    ASSERT_EQ(ours.compute(a).info(), Eigen::Success) << ours.lastErrorMessage();
    EXPECT_TRUE((a * ours.solve(b).eval()).isApprox(b, tolerance));
    EXPECT_TRUE((a.transpose() * ours.transpose().solve(b).eval()).isApprox(b, tolerance));
    EXPECT_TRUE((a.adjoint() * ours.adjoint().solve(b).eval()).isApprox(b, tolerance));
    EXPECT_EQ(ours.info(), Eigen::Success);
  }

  spgpu::Handle handle{SPGPU_DEVICE_HOST};
};

TEST_P(Eigen3, SolvesInEachTypeAndStorageOrder) {
  expectAsSparseLu<Sparse>();
  expectAsSparseLu<Eigen::SparseMatrix<float, Eigen::RowMajor>>();
  expectAsSparseLu<Eigen::SparseMatrix<Complex, Eigen::RowMajor, std::int64_t>>();
  expectAsSparseLu<Eigen::SparseMatrix<std::complex<float>>>();
}

TEST_P(Eigen3, ReadsOneTriangleAsSimplicialLdltDoes) {
  using Matrix = Eigen::SparseMatrix<Complex>;
  const auto a = gridOf<Matrix>(8);
  const Eigen::VectorXcd b = Eigen::VectorXcd::Random(a.rows());
  spgpu::eigen3::SimplicialLDLT<Matrix> lower(handle);
  spgpu::eigen3::SimplicialLDLT<Matrix, Eigen::Upper, Eigen::AMDOrdering<int>> upper(handle);
  const Eigen::SimplicialLDLT<Matrix> theirLower(a);
  const Eigen::SimplicialLDLT<Matrix> theirUpper(a.adjoint());
  EXPECT_TRUE(lower.compute(a).solve(b).isApprox(theirLower.solve(b), 1e-13));
  EXPECT_TRUE(upper.compute(a).solve(b).isApprox(theirUpper.solve(b), 1e-13));
  EXPECT_EQ(lower.describe().at("factor-kind"), "cholesky");
}

TEST_P(Eigen3, KeepsTheAnalysisWhileThePatternIsTheSame) {
  spgpu::eigen3::SparseLU<Sparse> ours(handle);
  ours.analyzePattern(gridOf<Sparse>(7));
  for (const auto& [side, builds] : {std::pair{7, "1"}, {7, "2"}, {6, "1"}}) {
    auto a = gridOf<Sparse>(side, 3.0 + std::stoi(builds));
    a.makeCompressed();
    const Eigen::SparseLU<Sparse> theirs(a);
    Eigen::VectorXd x = Eigen::VectorXd::Random(a.rows());
    const Eigen::VectorXd expected = theirs.solve(x);
    ours.factorize(a);
    x = ours.solve(x);
    EXPECT_TRUE(x.isApprox(expected, 1e-13));
    EXPECT_NEAR(ours.logAbsDeterminant(), theirs.logAbsDeterminant(), 1e-10);
    EXPECT_EQ(ours.describe().at("builds"), builds);
  }
}

TEST_P(Eigen3, TakesRightSidesOfAnyKind) {
  const auto a = gridOf<Sparse>(4);
  const spgpu::eigen3::SparseLU<Sparse> ours(a);
  Sparse identity(a.rows(), a.rows());
  identity.setIdentity();
  const Sparse inverse = ours.solve(identity);
  EXPECT_TRUE(Eigen::MatrixXd(a * inverse).isIdentity(1e-13));

  Eigen::Matrix<double, Eigen::Dynamic, 3, Eigen::RowMajor> block(a.rows(), 3);
  block.setRandom();
  const Eigen::VectorXd b = 2 * block.col(0);
  block.col(2) = ours.solve(2 * block.col(0));
  EXPECT_TRUE((a * block.col(2)).isApprox(b, 1e-13));
}

TEST_P(Eigen3, TakesSparseRightSidesForLeastSquares) {
  const Sparse a = gridOf<Sparse>(5).leftCols(20);
  spgpu::eigen3::SparseLU<Sparse> ours(handle);
  const Sparse x = ours.compute(a).solve(a);
  ASSERT_EQ(x.rows(), a.cols());
  EXPECT_TRUE(Eigen::MatrixXd(x).isIdentity(1e-8));
}

TEST_P(Eigen3, KeepsTheFailureOfAnEarlyColumn) {
  const auto a = gridOf<Sparse>(6);
  Sparse b(a.rows(), 40);
  b.insert(0, 0) = 1;
  spgpu::eigen3::SparseLU<Sparse> hasty(handle, "method=gmres max-iterations=1");
  const Sparse x = hasty.compute(a).solve(b);
  EXPECT_EQ(hasty.info(), Eigen::NoConvergence);
}

TEST_P(Eigen3, RefusesAMatrixWhoseRowsSumToZero) {
  Sparse a = gridOf<Sparse>(4);
  a.diagonal() -= a * Eigen::VectorXd::Ones(a.rows());
  spgpu::eigen3::SparseLU<Sparse> ours(handle);
  EXPECT_EQ(ours.compute(a).info(), Eigen::NumericalIssue);
  EXPECT_EQ(ours.compute(Sparse(3, 3)).info(), Eigen::NumericalIssue);
}

TEST_P(Eigen3, SaysWhatWentWrong) {
  auto a = gridOf<Sparse>(4);
  const Eigen::VectorXd b = Eigen::VectorXd::Ones(a.rows());
  spgpu::eigen3::SparseLU<Sparse> ours(handle);
  EXPECT_TRUE(ours.analyzePattern(a).solve(b).hasNaN());
  EXPECT_EQ(ours.info(), Eigen::InvalidInput);

  Sparse singular = a;
  singular.col(5) *= 0;
  EXPECT_EQ(ours.compute(singular).info(), Eigen::NumericalIssue);
  EXPECT_THAT(ours.lastErrorMessage(), HasSubstr("singular"));
  EXPECT_TRUE(ours.solve(b).hasNaN());
  EXPECT_EQ(ours.compute(a).info(), Eigen::Success);

  spgpu::eigen3::SparseLU<Sparse> misspelt(handle, "method=gc");
  EXPECT_EQ(misspelt.compute(a).info(), Eigen::InvalidInput);
  EXPECT_THAT(misspelt.lastErrorMessage(), HasSubstr("gc"));

  spgpu::eigen3::SparseLU<Sparse> hasty(handle, "method=gmres max-iterations=1");
  EXPECT_LT((a * hasty.compute(a).solve(b).eval() - b).norm(), b.norm());
  EXPECT_EQ(hasty.info(), Eigen::NoConvergence);
}

TEST_P(Eigen3, LeavesTheChoiceToTheLibraryOnRequest) {
  const auto a = gridOf<Sparse>(20);
  const Eigen::VectorXd b = Eigen::VectorXd::Random(a.rows());
  spgpu::eigen3::SparseLU<Sparse> ours(handle, "");
  EXPECT_TRUE((a * ours.compute(a).solve(b).eval()).isApprox(b, 1e-8));
  EXPECT_THAT(ours.describe().at("reason"), HasSubstr("not Hermitian"));
}

INSTANTIATE_TEST_SUITE_P(, Eigen3, testing::Values(SPGPU_DEVICE_HOST, 0),
                         [](const auto& info) { return info.param == 0 ? "gpu" : "host"; });

}  // namespace
