#include "cli/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace spgpu::cli {
namespace {

constexpr int64_t mostCells = 24;  // Along a side. A cell is two characters wide.
constexpr std::array shades{"░░", "▒▒", "▓▓", "██"};

const char* shadeOf(int64_t count, int64_t fullest) {
  if (count == 0) return "  ";
  // A step for each factor of four, so that a few stray entries show beside a band.
  const auto steps =
      static_cast<size_t>(std::log2(static_cast<double>(fullest) / static_cast<double>(count)) / 2);
  return shades.at(shades.size() - 1 - std::min(steps, shades.size() - 1));
}

}  // namespace

std::string drawPattern(const PatternView& pattern) {
  if (pattern.rows == 0 || pattern.cols == 0) return {};
  const int64_t longest = std::max(pattern.rows, pattern.cols);
  const int64_t height = divideUp(pattern.rows * std::min(longest, mostCells), longest);
  const int64_t width = divideUp(pattern.cols * std::min(longest, mostCells), longest);
  std::vector<int64_t> counts(height * width);
  for (int row = 0; row < pattern.rows; ++row) {
    const int64_t line = row * height / pattern.rows;
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      ++counts[line * width + pattern.columns[entry] * width / pattern.cols];
    }
  }

  const int64_t fullest = *std::max_element(counts.begin(), counts.end());
  std::string edge;
  for (int64_t cell = 0; cell < width; ++cell) edge += "──";
  std::string picture = "  ┌" + edge + "┐\n";
  for (int64_t line = 0; line < height; ++line) {
    picture += "  │";
    for (int64_t cell = 0; cell < width; ++cell) {
      picture += shadeOf(counts[line * width + cell], fullest);
    }
    picture += "│\n";
  }
  return picture + "  └" + edge + "┘\n";
}

}  // namespace spgpu::cli
