// The Cholesky factor itself, read back from its fronts.
#include "direct/cholesky.hpp"
#include "spgpu/boundary/objects.hpp"
#include "tests/support/graphs.hpp"

namespace spgpu::test {
namespace {

/// L as a dense matrix, row by row, with the matrix's row for each of its own.
class ReadFactor {
 public:
  ReadFactor(const Queue& queue, const direct::Cholesky& cholesky, Type type) {
    const FrontsView tree = cholesky.analysis()->tree();
    stored_ = decode(workTypeOf(type), download(queue, cholesky.elements()));
    rowOfColumn = toHost(queue, tree.rowOfColumn, tree.columns);
    updateRows_ = toHost(queue, tree.updateRows, cholesky.analysis()->sizes().updateRows);
    l.assign(tree.columns, Numbers(tree.columns));
    for (const Front& front : toHost(queue, tree.fronts, tree.count)) {
      for (int column = 0; column < front.pivots; ++column) read(front, column);
    }
  }

  std::vector<Numbers> l;
  std::vector<int> rowOfColumn;

 private:
  void read(const Front& front, int column) {
    for (int row = column; row < front.order; ++row) {
      const int global = row < front.pivots ? front.firstColumn + row
                                            : updateRows_.at(front.firstRow + row - front.pivots);
      const Number stored = stored_.at(front.placeOf(row, column));
      l[global][front.firstColumn + column] = row == column ? 1.0 / stored : stored;
    }
  }

  Numbers stored_;
  std::vector<int> updateRows_;
};

class CholeskyFactor : public TypedTest {
 protected:
  void expectLTimesAdjointIsA(const Triplets& triplets, direct::Order order) {
    const Problem problem(handle(), triplets, type());
    Context& context = handleOf(handle()).context;
    const auto cholesky = direct::Cholesky::of(context, *problem.matrix()->matrix, {{}, order});
    cholesky->factor(context);
    cholesky->check(context);
    const ReadFactor factor(queue(), *cholesky, type());
    const Triplets& a = problem.triplets();
    std::vector<Numbers> dense(a.rows, Numbers(a.rows));
    for (int64_t entry = 0; entry < a.size(); ++entry)
      dense[a.rowIndices[entry]][a.colIndices[entry]] += a.values[entry];

    double worst = 0;
    for (int row = 0; row < a.rows; ++row) {
      const Numbers& given = dense[factor.rowOfColumn[row]];
      Numbers product(row + 1);
      for (int inner = 0; inner <= row; ++inner) {
        const Number left = factor.l[row][inner];
        for (int column = inner; left != 0.0 && column <= row; ++column)
          product[column] += left * std::conj(factor.l[column][inner]);
      }
      for (int column = 0; column <= row; ++column) {
        const double error = std::abs(product[column] - given[factor.rowOfColumn[column]]);
        worst = std::isnan(error)
                    ? INFINITY
                    : std::max(worst, error / std::abs(given[factor.rowOfColumn[row]]));
      }
    }
    EXPECT_LT(worst, 1e-13);
  }
};

TEST_P(CholeskyFactor, TimesItsAdjointIsTheMatrix) {
  for (const std::string& name : awkwardGraphNames()) {
    SCOPED_TRACE(name);
    expectLTimesAdjointIsA(makeAwkward(name, 430), direct::Order::automatic);
  }
}

TEST_P(CholeskyFactor, EveryKernel) {
  // The first has fronts of several tiles that have both pivots and other rows.
  expectLTimesAdjointIsA(makeAwkward("expander", 420), direct::Order::natural);
  expectLTimesAdjointIsA(makeAwkward("stars", 130), direct::Order::automatic);
}

TEST_P(CholeskyFactor, IsAsAccurateWhereItsTilesAreIllConditioned) {
  if (isSingle()) GTEST_SKIP() << "rounded to single precision, the matrix is not definite";
  for (const direct::Order order : {direct::Order::natural, direct::Order::dissection})
    expectLTimesAdjointIsA(makeSmoothKernel(500, 1e-12), order);
}

TEST_P(CholeskyFactor, OfEveryOrderAroundATile) {
  for (const int rows : {1, 2, 7, 8, 9, 63, 64, 65, 127, 128, 129})
    expectLTimesAdjointIsA(makeAwkward("cliques", rows), direct::Order::automatic);
}

INSTANTIATE_TEST_SUITE_P(, CholeskyFactor, TypedTest::all(), TypedTest::name);

}  // namespace
}  // namespace spgpu::test
