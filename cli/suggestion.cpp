#include "cli/suggestion.hpp"

#include <algorithm>

#include "io/words.hpp"

namespace spgpu::cli {
namespace {

/// The letters to add, drop, change or swap with a neighbour.
size_t slipsBetween(const std::string& typed, const std::string& meant) {
  std::vector slips(typed.size() + 1, std::vector<size_t>(meant.size() + 1));
  for (size_t from = 0; from <= typed.size(); ++from) {
    for (size_t to = 0; to <= meant.size(); ++to) {
      size_t& least = slips[from][to] = from + to;
      if (from == 0 || to == 0) continue;
      least = std::min({slips[from - 1][to] + 1, slips[from][to - 1] + 1,
                        slips[from - 1][to - 1] + (typed[from - 1] == meant[to - 1] ? 0 : 1)});
      if (from > 1 && to > 1 && typed[from - 1] == meant[to - 2] &&
          typed[from - 2] == meant[to - 1])
        least = std::min(least, slips[from - 2][to - 2] + 1);
    }
  }
  return slips.back().back();
}

}  // namespace

std::string suggest(const std::string& word, const std::vector<std::string>& known) {
  constexpr size_t shortestStem = 4;
  if (std::find(known.begin(), known.end(), word) != known.end()) return {};
  const std::string typed = lowerCase(word);
  size_t fewest = 2 + std::min<size_t>(typed.size() / 5, 2);
  std::string best;
  for (const std::string& meant : known) {
    const bool sharesStem = std::min(typed.size(), meant.size()) >= shortestStem &&
                            (meant.rfind(typed, 0) == 0 || typed.rfind(meant, 0) == 0);
    const size_t slips = sharesStem ? 1 : slipsBetween(typed, meant);
    if (slips >= fewest) continue;
    fewest = slips;
    best = meant;
  }
  return best.empty() ? "" : "; did you mean " + best + "?";
}

}  // namespace spgpu::cli
