// Eliminating through entries of the levels i and j gives one of level i + j + 1. So those of each
// level of fill are among the products of the lower and the upper entries of earlier levels.
#include "algebra/fill.hpp"

#include "algebra/product.hpp"
#include "algebra/rows.cuh"
#include "algebra/sum.hpp"

namespace spgpu {
namespace {

struct IsBeside {
  const int* columns;
  bool isLeft;

  SPGPU_INLINE bool operator()(int row, int64_t entry) const {
    return isLeft ? columns[entry] < row : columns[entry] > row;
  }
};

struct IsNotIn {
  const int* columns;
  PatternView other;

  SPGPU_INLINE bool operator()(int row, int64_t entry) const {
    return entryAt(other, row, columns[entry]) == noEntry;
  }
};

struct FillLevel {
  FillLevel(const Queue& queue, int level, const PatternView& entries)
      : level(level),
        lower(select(queue, entries, IsBeside{entries.columns, true})),
        upper(select(queue, entries, IsBeside{entries.columns, false})) {}

  int level;
  Pattern lower;
  Pattern upper;
};

std::optional<Pattern> withWholeDiagonal(const Queue& queue, const PatternView& a, Type type) {
  const auto lacksIt = [=] SPGPU_HOST_DEVICE(int64_t row) {
    return entryAt(a, row, static_cast<int>(row)) == noEntry;
  };
  if (findFirst(queue, a.rows, lacksIt) == a.rows) return {};
  return addPatterns(queue, a, diagonalPattern(queue, a.rows).view(), type);
}

Pattern productWithin(const Queue& queue, const Pattern& a, const Pattern& b, Type type,
                      std::optional<int64_t> mostEntries) {
  if (!mostEntries) return multiplyPatterns(queue, a.view(), b.view(), type).value();
  auto product = multiplyPatterns(queue, a.view(), b.view(), type, {*mostEntries});
  require(product.has_value(), "the factors would have over ", *mostEntries,
          " entries, which is too much to try unasked");
  return std::move(*product);
}

/// Of that level or an earlier one. Nothing if no two levels add up to it.
std::optional<Pattern> entriesThrough(const Queue& queue, const std::vector<FillLevel>& levels,
                                      int level, Type type, std::optional<int64_t> mostEntries) {
  std::optional<Pattern> reached;
  for (const FillLevel& left : levels) {
    for (const FillLevel& right : levels) {
      if (left.level + right.level + 1 != level) continue;
      Pattern product = productWithin(queue, left.lower, right.upper, type, mostEntries);
      reached =
          reached ? addPatterns(queue, reached->view(), product.view(), type) : std::move(product);
    }
  }
  return reached;
}

}  // namespace

std::optional<Pattern> patternWithFill(const Queue& queue, const PatternView& a, int fill,
                                       Type type, std::optional<int64_t> mostEntries) {
  std::optional<Pattern> all = withWholeDiagonal(queue, a, type);
  std::vector<FillLevel> levels;  // Only those that have entries.
  if (fill > 0) levels.emplace_back(queue, 0, a);
  for (int level = 1; level <= fill && level <= 2 * levels.back().level + 1; ++level) try {
      const std::optional<Pattern> reached =
          entriesThrough(queue, levels, level, type, mostEntries);
      if (!reached) continue;
      const PatternView known = all ? all->view() : a;
      const Pattern added = select(queue, reached->view(), IsNotIn{reached->columns.data(), known});
      if (added.columns.size() == 0) continue;
      all = addPatterns(queue, known, added.view(), type);
      if (level < fill) levels.emplace_back(queue, level, added.view());
    } catch (const Error& error) {
      if (error.status() != Status::outOfMemory) throw;
      fail(error.status(), "the fill of level ", level, " does not fit: ", error.what());
    }
  return all;
}

}  // namespace spgpu
