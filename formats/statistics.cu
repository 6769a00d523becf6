#include "formats/statistics.hpp"

#include "formats/entries.hpp"
#include "runtime/hash.hpp"
#include "runtime/team.hpp"

namespace spgpu {
namespace {

struct LocalityPolicy {
  static constexpr int64_t samples = 4096;
  static constexpr int adjacentColumns = 4;
  static constexpr int nearColumns = 16384;
  static constexpr int remoteColumns = 100000;
  static constexpr int longRow = 256;  ///< Such a row has no neighbours that share its reads.
};

struct RowTotals {
  int64_t colsLessShortest;
  int64_t longest;
  int64_t empty;
};

struct LocalityTotals {
  int64_t scattered;
  int64_t distant;
  int64_t remote;
};

struct Totals {
  RowTotals rows;
  LocalityTotals locality;
};

SPGPU_INLINE void measureRow(const PatternView& pattern, int64_t row, RowTotals& totals) {
  const int64_t length = pattern.length(row);
  raiseShared(&totals.colsLessShortest, pattern.cols - length);
  raiseShared(&totals.longest, length);
  if (length == 0) atomicIncrease(&totals.empty, 1);
}

SPGPU_INLINE void measureSample(const PatternView& pattern, int64_t sample,
                                LocalityTotals& totals) {
  const auto entry = static_cast<int64_t>(scramble(sample) % pattern.entries);
  const int64_t row = rowOfEntry(pattern, entry);
  const int64_t twin = entry + pattern.length(row);
  // Past the end of the next row, the entry before it in its own row is the nearest in time.
  const bool hasTwin = row + 1 < pattern.rows && twin < pattern.offsets[row + 2];
  const int64_t other = hasTwin ? twin : greater(pattern.offsets[row], entry - 1);
  const int64_t step = int64_t{pattern.columns[entry]} - pattern.columns[other];
  const int64_t distance = greater(step, -step);
  if (!hasTwin || distance > LocalityPolicy::adjacentColumns) {
    atomicIncrease(&totals.scattered, 1);
  }
  const int near = pattern.length(row) < LocalityPolicy::longRow ? LocalityPolicy::nearColumns
                                                                 : LocalityPolicy::adjacentColumns;
  if (distance > near) atomicIncrease(&totals.distant, 1);
  const int64_t offset = pattern.columns[entry] - row;
  if (greater(offset, -offset) > LocalityPolicy::remoteColumns) atomicIncrease(&totals.remote, 1);
}

}  // namespace

PatternStatistics measurePattern(const Queue& queue, const PatternView& pattern) {
  if (pattern.rows == 0) return {};
  const int64_t samples = pattern.entries > 0 ? LocalityPolicy::samples : 0;
  const auto measure = [=] SPGPU_HOST_DEVICE(int64_t index, Totals & totals) {
    if (index < samples) return measureSample(pattern, index, totals.locality);
    measureRow(pattern, index - samples, totals.rows);
  };
  const auto [rows, locality] = tally<Totals>(queue, samples + pattern.rows, measure);
  return {{pattern.cols - rows.colsLessShortest, rows.longest, rows.empty},
          {static_cast<double>(locality.scattered) / LocalityPolicy::samples,
           static_cast<double>(locality.distant) / LocalityPolicy::samples,
           static_cast<double>(locality.remote) / LocalityPolicy::samples}};
}

}  // namespace spgpu
