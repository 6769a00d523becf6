// Looks at one hack of the mixed layout as dense blocks: groups of rows with the same columns, and
// runs of consecutive columns. Neither need have one size, so broken blocks cost little.
#pragma once

#include "formats/hack_survey.hpp"

namespace spgpu {

struct BlockPolicy {
  /// What a step costs a warp, however few of its lanes have an entry, in bytes of index.
  static constexpr int bytesPerStep = 32;
  /// Rows that share nothing are not worth a pass over their columns.
  static constexpr int fewestFollowers = 8;
};

class BlockSurvey {
 public:
  SPGPU_HOST_DEVICE BlockSurvey(const PatternView& pattern, int64_t band)
      : rows_(pattern, band, Hack::mostRuns * Run::longest),
        leaders_(~lanes::vote([&](int lane) { return rows_.repeatsRowAbove(lane); })) {}

  [[nodiscard]] SPGPU_INLINE const HackSurvey& rows() const { return rows_; }
  [[nodiscard]] SPGPU_INLINE uint32_t leaders() const { return leaders_; }

  SPGPU_INLINE static int costOf(const Hack& hack, int64_t indexBytes) {
    return static_cast<int>(indexBytes) + BlockPolicy::bytesPerStep * hack.entrySteps();
  }

  /// Changes the hack to the blocks that cost least, if that is under `budget`.
  SPGPU_HOST_DEVICE bool undercut(Hack& hack, int budget) const {
    const int groups = lanes::count(leaders_);
    if (bandRows - groups < BlockPolicy::fewestFollowers) return false;
    lanes::Own<RunCounts> counts;
    lanes::each([&](int lane) {
      if (hasBit(leaders_, lane)) counts[lane] = countRuns(lane);
    });
    bool isCheaper = false;
    for (int size = 1; size <= Run::longest; ++size) {
      const int runs = lanes::greatest([&](int lane) { return counts[lane].ofSize[size - 1]; });
      if (runs > Hack::mostRuns) continue;
      Hack blocks{0,
                  0,
                  rows_.longRows(),
                  HackKind::blocks,
                  static_cast<uint8_t>(runs),
                  static_cast<uint8_t>(groups),
                  0,
                  0};
      blocks.blockSize = size & 15;
      const int cost = costOf(blocks, int64_t{runs} * groups * int64_t{sizeof(Run)});
      if (cost >= budget) continue;
      hack = blocks;
      budget = cost;
      isCheaper = true;
    }
    return isCheaper;
  }

  /// The one that starts at this entry of the row.
  [[nodiscard]] SPGPU_INLINE Run runAt(int lane, int rank, int longest) const {
    if (rank >= rows_.length(lane)) return {};
    return Run::of(rows_.column(lane, rank), consecutiveFrom(lane, rank, longest));
  }

 private:
  struct RunCounts {
    int ofSize[Run::longest];
  };

  [[nodiscard]] SPGPU_INLINE int consecutiveFrom(int lane, int rank, int most) const {
    const int first = rows_.column(lane, rank);
    const int end = lesser(most, rows_.length(lane) - rank);
    int length = 1;
    while (length < end && rows_.column(lane, rank + length) == first + length) ++length;
    return length;
  }

  [[nodiscard]] SPGPU_INLINE RunCounts countRuns(int lane) const {
    RunCounts counts{};
    for (int rank = 0; rank < rows_.length(lane);) {
      const int length = consecutiveFrom(lane, rank, INT_MAX);
      for (int size = 1; size <= Run::longest; ++size)
        counts.ofSize[size - 1] += (length + size - 1) / size;
      rank += length;
    }
    return counts;
  }

  HackSurvey rows_;
  uint32_t leaders_;
};

}  // namespace spgpu
