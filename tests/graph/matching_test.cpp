#include "graph/matching.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace spgpu::graph {
namespace {

constexpr int order = 6;

/// By trying every permutation.
int64_t leastSum(const std::vector<int>& costs) {
  std::vector<int> columns(order);
  std::iota(columns.begin(), columns.end(), 0);
  int64_t least = INT64_MAX;
  do {
    int64_t sum = 0;
    for (int row = 0; row < order; ++row) sum += costs[row * order + columns[row]];
    least = std::min(least, sum);
  } while (std::next_permutation(columns.begin(), columns.end()));
  return least;
}

TEST(Matching, HasTheLeastSumAndDualsThatProveIt) {
  std::vector<int64_t> offsets(order + 1);
  std::vector<int> columns(size_t{order} * order);
  for (int row = 0; row <= order; ++row) offsets[row] = int64_t{row} * order;
  for (size_t entry = 0; entry < columns.size(); ++entry)
    columns[entry] = static_cast<int>(entry % order);
  const PatternView dense{{order, order, offsets.back()}, offsets.data(), columns.data()};
  std::mt19937 random(1);
  int singular = 0;
  for (int turn = 0; turn < 400; ++turn) {
    std::vector<int> costs(columns.size());
    for (int& cost : costs)
      cost = random() % 2 == 0 ? unusable : static_cast<int>(random() % 9) - 4;
    const Matching found = matchRows(dense, costs.data());
    EXPECT_TRUE(
        std::is_permutation(found.columnOfRow.begin(), found.columnOfRow.end(), columns.begin()));
    const int64_t least = leastSum(costs);
    ASSERT_EQ(found.unmatchedRow >= 0, least > unusable / 2) << turn;
    if (found.unmatchedRow >= 0) {
      ++singular;
      continue;
    }
    int64_t sum = 0;
    for (int row = 0; row < order; ++row) {
      sum += costs[row * order + found.columnOfRow[row]];
      for (int column = 0; column < order; ++column) {
        const int64_t slack =
            costs[row * order + column] - found.rowDuals[row] - found.columnDuals[column];
        EXPECT_TRUE(column == found.columnOfRow[row] ? slack == 0 : slack >= 0) << turn;
      }
    }
    EXPECT_EQ(sum, least) << turn;
  }
  EXPECT_GT(singular, 20);
  EXPECT_LT(singular, 200);
}

}  // namespace
}  // namespace spgpu::graph
