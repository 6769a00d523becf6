// Strings of `key=value` words, in which matrices and solvers are given their options.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

namespace spgpu {

using Names = std::initializer_list<std::string_view>;

/// Each way to read the value throws if it is none of that kind.
struct OptionWord {
  std::string_view key;
  std::string_view value;

  /// Its position among `known`.
  [[nodiscard]] int choice(Names known) const;
  [[nodiscard]] int wholeNumber(int least, int most) const;
  /// Finite, and not negative.
  [[nodiscard]] double tolerance() const;
};

/// Throws, listing the keys, if a word has another.
std::vector<OptionWord> splitOptions(std::string_view words, Names keys);

}  // namespace spgpu
