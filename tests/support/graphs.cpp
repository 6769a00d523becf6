#include "tests/support/graphs.hpp"

#include <set>

namespace spgpu::test {
namespace {

/// Calls join(other) for the earlier rows that a row is joined to.
using Join = std::function<void(int)>;
using Rule = std::function<void(int row, int rows, std::mt19937& random, const Join& join)>;

void joinInGrid(int row, int side, const Join& join) {
  if (row % side > 0) join(row - 1);
  join(row - side);
}

int sideOf(int rows) {
  return 1 + static_cast<int>(std::sqrt(rows));
}

const std::map<std::string, Rule>& rules() {
  // clang-format off
  static const std::map<std::string, Rule> all{
      {"diagonal", [](int, int, auto&, auto&) {}},
      {"chain", [](int row, int, auto&, auto& join) { join(row - 1); }},
      {"star", [](int, int, auto&, auto& join) { join(0); }},
      {"stars", [](int row, int, auto&, auto& join) { join(row % 40 > 0 ? row / 40 * 40 : row - 40); }},
      {"tree", [](int row, int, auto& random, auto& join) { join(random() % (row + 1)); }},
      {"grid", [](int row, int rows, auto&, auto& join) { joinInGrid(row, sideOf(rows), join); }},
      {"expander", [](int row, int, auto& random, auto& join) {
         for (int edge = 0; edge < 3; ++edge) join(random() % (row + 1));
       }},
      {"border", [](int row, int rows, auto& random, auto& join) {
         const int border = 1 + rows / 25;
         for (int edge = 0; edge < 12 && row >= border; ++edge) join(random() % border);
       }},
      {"cliques", [](int row, int, auto&, auto& join) {
         for (int other = row / 150 * 150; other < row; ++other) join(other);
       }},
      {"islands", [](int row, int, auto&, auto& join) {
         const int first = 1 << (bitsFor(row + 2) - 1);
         joinInGrid(row, sideOf(first), [&](int other) { if (other >= first) join(other); });
       }},
      {"denseRows", [](int row, int rows, auto&, auto& join) {
         joinInGrid(row, sideOf(rows), join);
         for (int dense = 0; dense < 3; ++dense) join(dense);
       }},
      {"repeatedRows", [](int row, int rows, auto&, auto& join) {
         const auto joinNode = [&](int node) { for (int part = 0; part < 3; ++part) join(3 * node + part); };
         joinNode(row / 3);
         joinInGrid(row / 3, sideOf(rows / 3), joinNode);
       }}};
  // clang-format on
  return all;
}

}  // namespace

std::vector<std::string> awkwardGraphNames() {
  std::vector<std::string> names;
  for (const auto& [name, rule] : rules()) names.push_back(name);
  return names;
}

Triplets makeAwkward(const std::string& name, int rows) {
  std::mt19937 random(rows);
  Triplets matrix{rows, rows};
  std::vector<double> diagonal(rows, 0.5);
  for (int row = 0; row < rows; ++row) {
    std::set<int> others;
    rules().at(name)(row, rows, random, [&](int other) {
      if (other >= 0 && other < row) others.insert(other);
    });
    for (const int other : others) {
      const Number value = randomNumber(random);
      append(matrix, row, other, value);
      append(matrix, other, row, std::conj(value));
      diagonal[row] += std::abs(value);
      diagonal[other] += std::abs(value);
    }
  }
  for (int row = 0; row < rows; ++row) append(matrix, row, row, diagonal[row]);
  return matrix;
}

Triplets makeSmoothKernel(int rows, double least) {
  constexpr int reach = 45;
  Triplets matrix{rows, rows};
  for (int row = 0; row < rows; ++row) {
    for (int column = std::max(row - reach, 0); column < std::min(row + reach + 1, rows); ++column)
      append(matrix, row, column,
             std::exp(-(row - column) * (row - column) / 36.0) + (row == column ? least : 0));
  }
  return matrix;
}

}  // namespace spgpu::test
