// CHOLMOD as a second opinion on the direct solver, and METIS through it as the yardstick for fill.
#include <cholmod.h>

#include "direct/ordering.hpp"
#include "formats/canonical.hpp"
#include "tests/support/graphs.hpp"

namespace spgpu::test {
namespace {

/// Of a real matrix.
class Cholmod {
 public:
  Cholmod(const Triplets& a, int ordering) {
    cholmod_start(&common_);
    common_.nmethods = 1;
    common_.method[0].ordering = ordering;
    common_.supernodal = CHOLMOD_SIMPLICIAL;
    cholmod_triplet* lower =
        cholmod_allocate_triplet(a.rows, a.rows, a.size(), -1, CHOLMOD_REAL, &common_);
    for (int64_t entry = 0; entry < a.size(); ++entry) {
      if (a.rowIndices[entry] < a.colIndices[entry]) continue;
      static_cast<int*>(lower->i)[lower->nnz] = a.rowIndices[entry];
      static_cast<int*>(lower->j)[lower->nnz] = a.colIndices[entry];
      static_cast<double*>(lower->x)[lower->nnz++] = a.values[entry].real();
    }
    matrix_ = cholmod_triplet_to_sparse(lower, 0, &common_);
    cholmod_free_triplet(&lower, &common_);
    factor_ = cholmod_analyze(matrix_, &common_);
  }
  ~Cholmod() {
    cholmod_free_factor(&factor_, &common_);
    cholmod_free_sparse(&matrix_, &common_);
    cholmod_finish(&common_);
  }
  Cholmod(const Cholmod&) = delete;
  Cholmod& operator=(const Cholmod&) = delete;

  [[nodiscard]] bool hasOrdering() const { return factor_ != nullptr; }
  [[nodiscard]] double entries() const { return common_.lnz; }

  /// With a right-hand side of ones.
  Numbers solve() {
    cholmod_factorize(matrix_, factor_, &common_);
    cholmod_dense* b = cholmod_ones(factor_->n, 1, CHOLMOD_REAL, &common_);
    cholmod_dense* x = cholmod_solve(CHOLMOD_A, factor_, b, &common_);
    Numbers found =
        tabulate(factor_->n, [&](size_t row) { return static_cast<double*>(x->x)[row]; });
    cholmod_free_dense(&b, &common_);
    cholmod_free_dense(&x, &common_);
    return found;
  }

  /// After that. Each column of its L·D·Lᵀ starts with D's element.
  [[nodiscard]] double logDeterminant() const {
    double sum = 0;
    for (size_t column = 0; column < factor_->n; ++column)
      sum += std::log(static_cast<double*>(factor_->x)[static_cast<int*>(factor_->p)[column]]);
    return sum;
  }

 private:
  cholmod_common common_{};
  cholmod_sparse* matrix_ = nullptr;
  cholmod_factor* factor_ = nullptr;
};

double entriesOf(const Triplets& a, direct::Order order) {
  const Canonical canonical = canonicalize(
      {}, {{a.rows, a.cols, a.size()}, false, {a.rowIndices.data()}, {a.colIndices.data()}});
  return static_cast<double>(
      direct::orderRows({}, canonical.pattern.view(), {{}, order}).tree.entries);
}

TEST(CholmodFill, OursIsNearThatOfMetisAndOfAmd) {
  for (const char* name : {"poisson5:200", "poisson7:30", "poisson27:22", "solid:14", "mesh:25"}) {
    const Triplets a = mirrored(makeShape(name), Symmetry::symmetric);
    const Cholmod metis(a, CHOLMOD_METIS);
    if (!metis.hasOrdering()) GTEST_SKIP() << "this CHOLMOD has no METIS";
    EXPECT_LT(entriesOf(a, direct::Order::dissection), 1.15 * metis.entries()) << name;
    EXPECT_LT(entriesOf(a, direct::Order::minimumDegree), 1.15 * Cholmod(a, CHOLMOD_AMD).entries())
        << name;
  }
}

using CholmodFactor = BackendTest;

TEST_P(CholmodFactor, HasOurSolutionAndDeterminant) {
  const std::filesystem::path folder = dataFolder("matrices");
  if (folder.empty()) GTEST_SKIP() << "SPGPU_TEST_DATA does not hold the folder matrices";
  for (const std::string name : {"1138_bus", "bcsstk13", "bcsstk18", "Dubcova1", "Journals"}) {
    SCOPED_TRACE(name);
    const Problem problem(handle(), readTriplets(folder / (name + ".mtx.gz")), Type::realDouble);
    const client::OwnedSolver solver = problem.solver("preconditioner=direct");
    const Solution ours = problem.solve(solver.get(), Numbers(problem.rows(), 1));
    ASSERT_TRUE(succeeds(ours.status));
    Cholmod theirs(problem.triplets(), CHOLMOD_AMD);
    EXPECT_LT(distance(ours.x, theirs.solve()), 1e-9);
    EXPECT_NEAR(std::stod(factOf(solver.get(), "log-determinant")), theirs.logDeterminant(), 1e-6);
  }
}

INSTANTIATE_TEST_SUITE_P(, CholmodFactor, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
