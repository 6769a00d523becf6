// Orderings, and the elimination trees that they lead to.
#include "direct/ordering.hpp"

#include <omp.h>

#include <set>

#include "direct/fill.hpp"
#include "formats/canonical.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/problem.hpp"

namespace spgpu::test {
namespace {

using direct::Order;

direct::OrderedGraph ordered(const Queue& queue, const Triplets& a, Order order) {
  const Canonical canonical = canonicalize(
      queue, {{a.rows, a.cols, a.size()}, false, {a.rowIndices.data()}, {a.colIndices.data()}});
  return direct::orderRows(queue, canonical.pattern.view(), {{}, order});
}

/// The position of each row. -1 for one that has none.
std::vector<int> positionsIn(const direct::OrderedGraph& graph, int rows) {
  std::vector<int> positions(rows, -1);
  int next = 0;
  for (const int vertex : graph.tree.vertices) {
    for (const int row : graph.compressed.rows[vertex]) positions.at(row) = next++;
  }
  return positions;
}

/// By eliminating, as the textbook does.
int64_t entriesOfFactor(const Triplets& a, const std::vector<int>& positions) {
  std::vector<std::set<int>> columns(a.rows);
  for (int64_t entry = 0; entry < a.size(); ++entry) {
    const auto [column, row] =
        std::minmax(positions[a.rowIndices[entry]], positions[a.colIndices[entry]]);
    if (row > column) columns.at(column).insert(row);
  }
  int64_t entries = a.rows;
  for (const std::set<int>& column : columns) {
    entries += static_cast<int64_t>(column.size());
    if (!column.empty()) columns[*column.begin()].insert(std::next(column.begin()), column.end());
  }
  return entries;
}

using Orderings = BackendTest;

TEST_P(Orderings, TheFillIsForeseenWithoutOne) {
  for (const char* name : {"poisson5:150", "poisson7:24", "poisson27:20", "solid:12", "mesh:12",
                           "poisson5:90+poisson7:12+poisson5:3"}) {
    const direct::OrderedGraph found = ordered(queue(), makeProblem(name), Order::automatic);
    const direct::Fill fill = direct::estimateFill(found.compressed.graph);
    EXPECT_NEAR(std::log(fill.flops / found.tree.flops), 0, std::log(5)) << name;
    EXPECT_NEAR(std::log(fill.entries / found.tree.entries), 0, std::log(3)) << name;
  }
  for (const std::string& name : awkwardGraphNames()) {
    for (const int rows : {1, 2, 3000}) {
      const Triplets a = makeAwkward(name, rows);
      const direct::Fill fill =
          direct::estimateFill(ordered(queue(), a, Order::natural).compressed.graph);
      EXPECT_GT(fill.entries, 0) << name;
      EXPECT_LE(fill.entries, 1.0 * a.rows * a.rows) << name;
      EXPECT_LE(fill.flops, 2 * std::pow(a.rows, 3)) << name;
    }
  }
}

TEST_P(Orderings, ArePermutationsWhoseCountsAreRight) {
  for (const std::string& name : awkwardGraphNames()) {
    for (const int rows : {0, 1, 2, 3, 41, 401, 1300}) {
      const Triplets a = makeAwkward(name, rows);
      for (const Order order : {Order::dissection, Order::minimumDegree}) {
        SCOPED_TRACE(text(name, ' ', rows, ' ', direct::nameOf(order)));
        const direct::OrderedGraph graph = ordered(queue(), a, order);
        const std::vector<int> positions = positionsIn(graph, rows);
        ASSERT_EQ(graph.tree.rows, rows);
        ASSERT_THAT(positions, testing::Each(testing::Ge(0)));
        EXPECT_EQ(graph.tree.entries, entriesOfFactor(a, positions));
      }
    }
  }
}

TEST_P(Orderings, TakeAPatternWithItsTranspose) {
  const Triplets whole = makeAwkward("grid", 900);
  Triplets lower{whole.rows, whole.cols};
  for (int64_t entry = 0; entry < whole.size(); ++entry) {
    if (whole.rowIndices[entry] > whole.colIndices[entry])
      append(lower, whole.rowIndices[entry], whole.colIndices[entry], 1);
  }
  EXPECT_EQ(positionsIn(ordered(queue(), lower, Order::automatic), whole.rows),
            positionsIn(ordered(queue(), whole, Order::automatic), whole.rows));
}

TEST_P(Orderings, MergeRowsWithOnePattern) {
  EXPECT_EQ(ordered(queue(), makeAwkward("repeatedRows", 1200), Order::natural).tree.size(), 400);
  EXPECT_EQ(ordered(queue(), makeAwkward("cliques", 450), Order::natural).tree.size(), 3);
}

TEST_P(Orderings, DependNeitherOnTheThreadsNorOnTheDevice) {
  const int usual = omp_get_max_threads();
  for (const char* name : {"grid", "islands", "tree"}) {
    const Triplets a = makeAwkward(name, 50000);
    omp_set_num_threads(1);
    const std::vector<int> alone = positionsIn(ordered({}, a, Order::dissection), a.rows);
    omp_set_num_threads(5);
    EXPECT_TRUE(positionsIn(ordered(queue(), a, Order::dissection), a.rows) == alone) << name;
  }
  omp_set_num_threads(usual);
}

TEST_P(Orderings, KeepSparseWhatCanBe) {
  constexpr int rows = 20000;
  for (const char* name : {"chain", "star", "stars", "tree"})
    EXPECT_LT(ordered(queue(), makeAwkward(name, rows), Order::automatic).tree.entries, 3 * rows)
        << name;
  const auto entriesOf = [&](const char* name) {
    return ordered(queue(), makeAwkward(name, rows), Order::automatic).tree.entries;
  };
  EXPECT_LT(entriesOf("denseRows"), 1.1 * (entriesOf("grid") + 3 * rows));
}

TEST_P(Orderings, WithoutSmallSeparatorsAutoTakesTheBetter) {
  const Triplets a = makeAwkward("expander", 5000);
  EXPECT_EQ(ordered(queue(), a, Order::automatic).tree.flops,
            std::min(ordered(queue(), a, Order::dissection).tree.flops,
                     ordered(queue(), a, Order::minimumDegree).tree.flops));
}

TEST_P(Orderings, TheHostDissectsOnlyWhereThatPays) {
  EXPECT_EQ(ordered(queue(), makeProblem("poisson5:100"), Order::automatic).order,
            queue().onHost() ? Order::minimumDegree : Order::dissection);
  EXPECT_EQ(ordered(queue(), makeProblem("poisson7:30"), Order::automatic).order,
            Order::dissection);
}

INSTANTIATE_TEST_SUITE_P(, Orderings, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
