// The numeric half of a product, for the rows that are not merged. A team holds a row of C, or of
// blocks a few, and takes A's entries one after another,
// with its lanes along the row of B. No two lanes then meet in one sum, and each has a fixed order.
#include "algebra/product_merge.hpp"
#include "algebra/rows.cuh"

namespace spgpu {
namespace {

/// With more on-chip memory for each lane, too few threads would fit on a multiprocessor.
constexpr int mostBytesPerLane = 128;

/// Rows of B with the same columns, or the part of them that falls into a piece.
struct Term {
  int64_t first;
  int length;
  int pitch = 0;  ///< From one row to the next.
  int depth = 1;
};

/// The last of the ascending columns that is not above this one, or else the first.
SPGPU_INLINE int placeOf(const int* columns, int count, int column) {
  int place = 0;
  for (int half = count / 2; half > 0; half = count / 2) {
    place += columns[place + half] <= column ? half : 0;
    count -= half;
  }
  return place;
}

template <class T, int Height>
struct SumRows {
  TypedCsr<T> a;
  TypedCsr<T> b;
  PatternView c;
  T* values;
  const uint8_t* runsInA;  ///< Both are null if the height is 1.
  const uint8_t* runsInB;
  bool isMasked;
  int capacity = 0;
  const int* rows = nullptr;         ///< Null for all.
  const RowPiece* pieces = nullptr;  ///< Null for whole rows.

  /// Where a block's rows are: `height` of them, each `pitch` after the last.
  template <class Element>
  struct Block {
    Element* first;
    int64_t pitch;
    int height;
  };

  SPGPU_INLINE void operator()(const Team& team, int64_t index) const {
    const RowPiece piece =
        pieces != nullptr ? pieces[index]
                          : RowPiece{rows != nullptr ? rows[index] : static_cast<int>(index), 0};
    const int height = heightAt(piece.row);
    const int64_t first = c.offsets[piece.row] + piece.first;
    const int64_t left = c.offsets[piece.row + 1] - first;
    if (height == 0 || left == 0 || (left > capacity && pieces == nullptr)) return;
    const auto count = static_cast<int>(lesser<int64_t>(left, capacity));
    T* sums = reinterpret_cast<T*>(team.memory);
    int* columns = reinterpret_cast<int*>(sums + Height * capacity);
    team.each(0, count, [&](int place) {
      columns[place] = c.columns[first + place];
      for (int row = 0; row < Height; ++row) sums[row * capacity + place] = {};
    });
    team.synchronise();

    const int64_t end = a.offsets[piece.row + 1];
    const int64_t pitchOfA = a.length(piece.row);
    for (int64_t entry = a.offsets[piece.row]; team.goesOn(entry < end);) {
      // The lanes fetch a term each, so that their loads overlap.
      const Term own =
          entry + team.lane < end ? termOf(entry + team.lane, end, columns, count) : Term{};
      for (int turn = 0; turn < team.size && team.goesOn(entry < end);) {
        Term term{team.from(turn, own.first), team.from(turn, own.length)};
        if constexpr (Height > 1) {
          term.pitch = team.from(turn, own.pitch);
          term.depth = team.from(turn, own.depth);
        }
        add(team, term, {a.values + entry, pitchOfA, height}, columns, count, sums, capacity);
        team.synchronise();
        turn += term.depth;
        entry += term.depth;
      }
    }
    const int64_t pitchOfC = c.length(piece.row);
    team.each(0, count, [&](int place) {
      for (int row = 0; row < height; ++row)
        values[first + row * pitchOfC + place] = sums[row * capacity + place];
    });
  }

  /// For one thread, which would otherwise go along A's row again for each piece.
  SPGPU_INLINE void sumInPlace(const Team& alone, int row) const {
    const int64_t first = c.offsets[row];
    const auto count = static_cast<int>(c.length(row));
    alone.each(0, count, [&](int place) { values[first + place] = {}; });
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const int picked = a.columns[entry];
      add(alone, {b.offsets[picked], static_cast<int>(b.length(picked))}, {a.values + entry, 0, 1},
          c.columns + first, count, values + first, 0);
    }
  }

  /// 0 for a row that an earlier one's team sums.
  [[nodiscard]] SPGPU_INLINE int heightAt(int row) const {
    if (Height > 1 && runsInA[row] % Height != 0) return 0;
    int height = 1;
    while (height < Height && runsInA[row + height] != 0) ++height;
    return height;
  }

  SPGPU_INLINE Term termOf(int64_t entry, int64_t endOfRow, const int* columns, int count) const {
    const int picked = a.columns[entry];
    int64_t first = b.offsets[picked];
    int64_t end = b.offsets[picked + 1];
    const auto pitch = static_cast<int>(end - first);
    if (pieces != nullptr) {
      first = lowerBound(b.columns, first, end, columns[0]);
      end = lowerBound(b.columns, first, lesser(end, first + count), columns[count - 1] + 1);
    }
    int depth = 1;
    while (depth < Height && entry + depth < endOfRow && runsInB[picked + depth] != 0 &&
           a.columns[entry + depth] == picked + depth)
      ++depth;
    return {first, static_cast<int>(end - first), pitch, depth};
  }

  SPGPU_INLINE void add(const Team& team, const Term& term, const Block<const T>& ofA,
                        const int* columns, int count, T* sums, int pitchOfSums) const {
    if (team.lane >= term.length) return;
    T factors[Height][Height] = {};
    eachBelow(ofA.height, [&](int row) {
      eachBelow(term.depth,
                [&](int inner) { factors[row][inner] = ofA.first[row * ofA.pitch + inner]; });
    });
    team.each(0, term.length, [&](int index) {
      const int column = b.columns[term.first + index];
      T right[Height] = {};
      eachBelow(term.depth, [&](int inner) {
        right[inner] = b.values[term.first + int64_t{inner} * term.pitch + index];
      });
      const int place = placeOf(columns, count, column);
      if (isMasked && columns[place] != column) return;
      eachBelow(ofA.height, [&](int row) {
        T sum = sums[row * pitchOfSums + place];
        eachBelow(term.depth,
                  [&](int inner) { sum = multiplyAdd(factors[row][inner], right[inner], sum); });
        sums[row * pitchOfSums + place] = sum;
      });
    });
  }

  /// With a fixed bound, so that arrays stay in registers. The count is at least 1.
  template <class Body>
  SPGPU_INLINE static void eachBelow(int count, const Body& body) {
    for (int index = 0; index < Height; ++index) {
      if (index == 0 || index < count) body(index);
    }
  }
};

template <class T, int Height>
void sumRows(const Queue& queue, const Schedule& schedule, SumRows<T, Height> sum) {
  const auto run = [&](int64_t count, int capacity) {
    sum.capacity = capacity;
    const int bytes = capacity * static_cast<int>(Height * sizeof(T) + sizeof(int));
    forEachTeam(queue, count, {greater(schedule.lanes, lanesFor(bytes / mostBytesPerLane)), bytes},
                sum);
  };
  for (const Tier& tier : schedule.tiers) {
    sum.rows = tier.rows.data();
    run(sum.rows != nullptr ? tier.rows.size() : sum.c.rows, tier.capacity);
  }
  sum.pieces = schedule.pieces.data();
  if (!queue.onHost()) return run(schedule.pieces.size(), Schedule::longestPiece);
  const auto sumRow = [&](int64_t piece) {
    if (sum.pieces[piece].first == 0) sum.sumInPlace({0, 1, nullptr}, sum.pieces[piece].row);
  };
  forEachOnHost(schedule.pieces.size(), sumRow, Schedule::longestPiece);
}

void findValues(const Queue& queue, const CsrRef& a, const CsrRef& b, const PatternView& c,
                const Schedule& schedule, int* lackingColumns, void* values) {
  if (c.entries == 0) return;
  fillMerges(queue, a, b, c, schedule, lackingColumns, values);
  withType(a.values.type, [&](auto zero) {
    using T = decltype(zero);
    const auto sumWith = [&](auto height) {
      sumRows<T, height>(queue, schedule,
                         {a.as<T>(), b.as<T>(), c, static_cast<T*>(values),
                          schedule.runs.inA.data(), schedule.runs.inB.data(), schedule.isMasked});
    };
    schedule.runs.inA.size() > 0 ? sumWith(std::integral_constant<int, Schedule::tallestBlock>{})
                                 : sumWith(std::integral_constant<int, 1>{});
  });
}

}  // namespace

Schedule Schedule::masked(int capacity) && {
  Schedule schedule{lanes, std::move(merges)};
  if (schedule.merges.empty() || !tiers.empty())
    schedule.tiers.push_back(
        {capacity, schedule.merges.empty() ? Buffer<int>() : std::move(tiers.front().rows)});
  schedule.isMasked = true;
  return schedule;
}

int64_t Schedule::bytes() const {
  int64_t bytes = pieces.bytes() + runs.inA.bytes() + runs.inB.bytes();
  for (const Tier& tier : merges) bytes += tier.rows.bytes();
  for (const Tier& tier : tiers) bytes += tier.rows.bytes();
  return bytes;
}

void multiplyValues(const Queue& queue, const CsrRef& a, const CsrRef& b, const PatternView& c,
                    const Schedule& schedule, void* values) {
  findValues(queue, a, b, c, schedule, nullptr, values);
}

Bytes multiplyValues(const Queue& queue, const CsrRef& a, const CsrRef& b, ProductPattern& c) {
  Bytes values(queue, c.pattern.columns.size() * sizeOf(a.values.type));
  findValues(queue, a, b, c.pattern.view(), c.schedule,
             std::exchange(c.lacksColumns, false) ? c.pattern.columns.data() : nullptr,
             values.data());
  return values;
}

}  // namespace spgpu
