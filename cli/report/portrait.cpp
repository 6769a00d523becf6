#include "cli/report/portrait.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace spgpu::cli {
namespace {

constexpr int64_t cellsInPortrait = 96;

int shadeOf(int64_t count, int64_t fullest) {
  if (count == 0) return 0;
  // A step for each factor of four, so that a few stray entries show beside a band.
  const auto steps =
      static_cast<int>(std::log2(static_cast<double>(fullest) / static_cast<double>(count)) / 2);
  return std::max(Picture::darkest - steps, 1);
}

}  // namespace

Picture::Picture(const PatternView& pattern, int64_t mostCells) {
  if (pattern.rows == 0 || pattern.cols == 0) return;
  const int64_t longest = std::max(pattern.rows, pattern.cols);
  height = divideUp(pattern.rows * std::min(longest, mostCells), longest);
  width = divideUp(pattern.cols * std::min(longest, mostCells), longest);
  std::vector<int64_t> counts(height * width);
  for (int row = 0; row < pattern.rows; ++row) {
    const int64_t line = row * height / pattern.rows;
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      ++counts[line * width + pattern.columns[entry] * width / pattern.cols];
    }
  }
  const int64_t fullest = *std::max_element(counts.begin(), counts.end());
  for (const int64_t count : counts) shades.push_back(shadeOf(count, fullest));
}

std::string Picture::toText() const {
  constexpr std::array<const char*, darkest + 1> cells{"  ", "░░", "▒▒", "▓▓", "██"};
  if (shades.empty()) return {};
  std::string edge;
  for (int64_t cell = 0; cell < width; ++cell) edge += "──";
  std::string picture = "  ┌" + edge + "┐\n";
  for (int64_t line = 0; line < height; ++line) {
    picture += "  │";
    for (int64_t cell = 0; cell < width; ++cell) picture += cells.at(shades[line * width + cell]);
    picture += "│\n";
  }
  return picture + "  └" + edge + "┘\n";
}

Portrait::Portrait(std::string name, const PatternView& pattern, std::string comments)
    : name(std::move(name)),
      shape(pattern),
      comments(std::move(comments)),
      picture(pattern, cellsInPortrait) {
  for (int row = 0; row < pattern.rows; ++row) {
    size_t bits = 0;
    while ((pattern.offsets[row + 1] - pattern.offsets[row]) >> bits > 0) ++bits;
    rowsByLength.resize(std::max(rowsByLength.size(), bits + 1));
    ++rowsByLength[bits];
  }
}

}  // namespace spgpu::cli
