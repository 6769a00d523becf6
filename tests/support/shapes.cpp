#include "tests/support/shapes.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "matrices/generators.hpp"

namespace spgpu::test {
namespace {

class Builder {
 public:
  Builder(int rows, int cols, unsigned seed = 1) : matrix_{rows, cols}, random_(seed) {}

  int below(int limit) { return static_cast<int>(random_() % limit); }

  /// Entries outside the matrix are left out.
  Builder& entry(int row, int column) {
    if (row >= matrix_.rows || column < 0 || column >= matrix_.cols) return *this;
    matrix_.rowIndices.push_back(row);
    matrix_.colIndices.push_back(column);
    matrix_.values.push_back(randomNumber(random_));
    return *this;
  }

  Builder& block(int top, int bottom, int left, int right) {
    for (int row = top; row < bottom; ++row) {
      for (int column = left; column < right; ++column) entry(row, column);
    }
    return *this;
  }

  /// One entry in `holeEvery` is missing.
  Builder& diagonals(int top, int bottom, const std::vector<int>& offsets, int holeEvery = 0) {
    for (int row = top; row < bottom; ++row) {
      for (const int offset : offsets) {
        if (holeEvery == 0 || below(holeEvery) > 0) entry(row, row + offset);
      }
    }
    return *this;
  }

  Builder& blockTridiagonal(int top, int bottom, int size) {
    for (int row = top; row + size <= bottom; row += size) {
      block(row, row + size, row - size, row + 2 * size);
    }
    return *this;
  }

  /// A mesh whose nodes have up to `most` neighbours anywhere, and `size` unknowns, of which one in
  /// `eliminateEvery` is gone.
  Builder& nodes(int top, int bottom, int size, int most, int eliminateEvery = 0) {
    std::vector<int> starts{0};
    while (starts.back() < std::max(bottom, matrix_.cols)) {
      int kept = 0;
      for (int unknown = 0; unknown < size; ++unknown)
        kept += eliminateEvery == 0 || below(eliminateEvery) > 0 ? 1 : 0;
      starts.push_back(starts.back() + kept);
    }
    const auto count = static_cast<int>(starts.size()) - 1;
    for (int node = 0; node < count; ++node) {
      for (int left = most / 2 + below(most - most / 2 + 1); left > 0; --left) {
        const int other = below(count);
        block(std::max(top, starts[node]), std::min(bottom, starts[node + 1]), starts[other],
              starts[other + 1]);
      }
    }
    return *this;
  }

  /// Rows of 0 to `longest` entries, unsorted and maybe repeated, in the first `width` columns.
  Builder& scattered(int top, int bottom, int longest, int width) {
    for (int row = top; row < bottom; ++row) {
      for (int left = below(longest + 1); left > 0; --left) entry(row, below(width));
    }
    return *this;
  }

  /// Keeps the values random, but not with their entries.
  Builder& shuffled() {
    std::shuffle(matrix_.rowIndices.begin(), matrix_.rowIndices.end(), std::mt19937(random_));
    std::shuffle(matrix_.colIndices.begin(), matrix_.colIndices.end(), std::mt19937(random_));
    return *this;
  }

  // NOLINTNEXTLINE(google-explicit-constructor): a chain of calls ends in its matrix.
  operator Triplets() const { return matrix_; }

 private:
  Triplets matrix_;
  std::mt19937 random_;
};

Triplets aroundHack(int rows) {
  return Builder(rows, rows).diagonals(0, rows, {-1, 0, 1}).entry(rows - 1, 0);
}

/// Stretches of diagonals, of blocks and of scattered entries, with long rows among them.
Triplets everyKind(int cols) {
  Builder builder(301, cols);
  builder.nodes(256, 288, 3, 9, 12);
  builder.diagonals(0, 64, {-7, -1, 0, 1, 9, 500}, 40).blockTridiagonal(64, 130, 3);
  builder.scattered(130, 192, 20, 40).scattered(192, 256, 12, 30).scattered(288, 301, 3, 30);
  for (int window = 0; window < 35; ++window) builder.entry(192 + window % 32, window * 2048 + 5);
  return builder.block(20, 21, 0, 100).block(140, 141, 0, 700).block(300, 301, cols - 300, cols);
}

using Recipes = std::map<std::string, std::function<Triplets()>>;

const Recipes& smallShapes() {
  static const Recipes recipes{
      {"zeroByZero", [] { return Builder(0, 0); }},
      {"noRows", [] { return Builder(0, 7); }},
      {"noColumns", [] { return Builder(7, 0); }},
      {"noEntries", [] { return Builder(40, 33); }},
      {"oneByOne", [] { return Builder(1, 1).entry(0, 0); }},
      {"emptyRows", [] { return Builder(200, 90).scattered(3, 9, 5, 90).block(130, 131, 2, 9); }},
      {"oneFullRow", [] { return Builder(70, 600).diagonals(0, 70, {0}).block(37, 38, 0, 600); }},
      {"oneFullColumn", [] { return Builder(600, 70).diagonals(0, 70, {0}).block(0, 600, 5, 6); }},
      {"wide", [] { return Builder(5, 400).scattered(0, 5, 90, 400); }},
      {"tall", [] { return Builder(400, 5).scattered(0, 400, 3, 5); }},
      {"rows31", [] { return aroundHack(31); }},
      {"rows32", [] { return aroundHack(32); }},
      {"rows33", [] { return aroundHack(33); }},
      {"rows257", [] { return aroundHack(257); }},
      {"corners", [] { return Builder(99, 77).entry(0, 76).entry(98, 0); }},
      {"duplicates", [] { return Builder(40, 6).scattered(0, 40, 14, 6); }},
      {"unsorted",
       [] {
         return Builder(90, 90).diagonals(0, 90, {8, 0, -3}).shuffled();
       }},
      {"holes",
       [] {
         return Builder(150, 160).diagonals(0, 150, {-12, -1, 0, 1, 12}, 12);
       }},
      {"blocks", [] { return Builder(105, 105).blockTridiagonal(0, 105, 5); }},
      {"nodes",
       [] {
         Builder builder(340, 400);
         for (int size = 2; size <= 8; ++size)
           builder.nodes(size * 48 - 96, size * 48 - 48, size, 5, 9);
         return builder;
       }},
      {"longNodes", [] { return Builder(40, 1500).nodes(0, 40, 8, 70).block(9, 10, 0, 1500); }},
      {"longestHack", [] { return Builder(3, 300).block(0, 2, 0, 255).block(2, 3, 1, 257); }},
      {"hubs", [] { return Builder(170, 900).scattered(0, 170, 9, 20).scattered(0, 99, 2, 900); }},
  };
  return recipes;
}

Triplets generated(const std::string& name) {
  const Csr matrix = generateMatrix(name);
  const PatternView pattern = matrix.pattern.view();
  Builder builder(pattern.rows, pattern.cols);
  for (int row = 0; row < pattern.rows; ++row) {
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      builder.entry(row, pattern.columns[entry]);
    }
  }
  return builder;
}

}  // namespace

Number randomNumber(std::mt19937& random) {
  std::uniform_real_distribution<double> part(-1, 1);
  return {part(random), part(random)};
}

std::vector<std::string> smallShapeNames() {
  std::vector<std::string> names;
  for (const auto& [name, recipe] : smallShapes()) names.push_back(name);
  return names;
}

Triplets makeShape(const std::string& name) {
  if (name == "everyKind") return everyKind(70000);  // More than 16-bit columns reach.
  if (name == "everyKindNarrow") return everyKind(2000);
  if (name == "millionColumns") {
    constexpr int cols = 1100003;
    return Builder(40, cols).scattered(0, 40, 9, cols).entry(39, cols - 1);
  }
  if (name == "largeScattered") return Builder(40000, 50000).scattered(0, 40000, 16, 50000);
  return isGeneratorName(name) ? generated(name) : smallShapes().at(name)();
}

Triplets randomShape(unsigned seed) {
  std::mt19937 random(seed);
  const auto rows = static_cast<int>(1 + random() % 300);
  const auto cols = static_cast<int>(1 + random() % 700);
  Builder builder(rows, cols, seed);
  for (int top = 0, bottom = 0; top < rows; top = bottom) {
    bottom = top + 1 + builder.below(90);
    const int kind = builder.below(6);
    if (kind == 0) builder.diagonals(top, bottom, {-builder.below(50), 1, builder.below(99)}, 20);
    if (kind == 1) builder.blockTridiagonal(top, bottom, 2 + builder.below(6));
    if (kind == 2) builder.scattered(top, bottom, builder.below(40), cols);
    if (kind == 4) builder.nodes(top, bottom, 2 + builder.below(7), builder.below(9), 10);
    if (kind == 3) builder.block(top, top + 1, 0, builder.below(cols));
  }
  return builder;
}

}  // namespace spgpu::test
