// Strings of `key=value` words, in which matrices and solvers are given their options.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spgpu {

using Names = std::vector<std::string_view>;

/// "a, b, c"
std::string joined(const Names& names);

/// The fewest digits that give the number back, as in "1e-8".
std::string shortest(double number);

/// Each way to read the value throws if it is none of that kind.
struct OptionWord {
  std::string_view key;
  std::string_view value;

  /// Its position among `known`.
  [[nodiscard]] int choice(const Names& known) const;
  [[nodiscard]] int wholeNumber(int least, int most) const;
  [[nodiscard]] double tolerance(double most) const;
};

/// Throws, listing the keys, if a word has another.
std::vector<OptionWord> splitOptions(std::string_view words, const Names& keys);

}  // namespace spgpu
