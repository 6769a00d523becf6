// The numeric half of a product. A team holds a row of C and takes A's entries one after another,
// with its lanes along the row of B. No two lanes then meet in one sum, and each has a fixed order.
#include "algebra/product.hpp"
#include "algebra/rows.cuh"

namespace spgpu {
namespace {

/// With more on-chip memory for each lane, too few threads would fit on a multiprocessor.
constexpr int mostBytesPerLane = 128;

/// A row of B, times an entry of A.
template <class T>
struct Term {
  int64_t first;
  int length;
  T factor;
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

template <class T>
struct SumRows {
  TypedCsr<T> a;
  TypedCsr<T> b;
  PatternView c;
  T* values;
  int capacity;
  bool isMasked;
  const int* rows;         ///< Null for all.
  const RowPiece* pieces;  ///< Null for whole rows.

  SPGPU_INLINE void operator()(const Team& team, int64_t index) const {
    const RowPiece piece =
        pieces != nullptr ? pieces[index]
                          : RowPiece{rows != nullptr ? rows[index] : static_cast<int>(index), 0};
    const int64_t first = c.offsets[piece.row] + piece.first;
    const int64_t left = c.offsets[piece.row + 1] - first;
    if (left == 0 || (left > capacity && pieces == nullptr)) return;
    const auto count = static_cast<int>(lesser<int64_t>(left, capacity));
    T* sums = reinterpret_cast<T*>(team.memory);
    int* columns = reinterpret_cast<int*>(sums + capacity);
    team.each(0, count, [&](int place) {
      columns[place] = c.columns[first + place];
      sums[place] = {};
    });
    team.synchronise();

    const int64_t end = a.offsets[piece.row + 1];
    for (int64_t entry = a.offsets[piece.row]; team.goesOn(entry < end); entry += team.size) {
      // The lanes fetch a term each, so that their loads overlap.
      const Term<T> own =
          entry + team.lane < end ? termOf(entry + team.lane, columns, count) : Term<T>{};
      for (int turn = 0; turn < team.size; ++turn) {
        const int length = team.from(turn, own.length);
        if (!team.goesOn(length > 0)) continue;
        add(team, {team.from(turn, own.first), length, team.from(turn, own.factor)}, columns, count,
            sums);
        team.synchronise();
      }
    }
    team.each(0, count, [&](int place) { values[first + place] = sums[place]; });
  }

  /// For one thread, which would otherwise go along A's row again for each piece.
  SPGPU_INLINE void sumInPlace(const Team& alone, int row) const {
    const int64_t first = c.offsets[row];
    const auto count = static_cast<int>(c.length(row));
    alone.each(0, count, [&](int place) { values[first + place] = {}; });
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const int picked = a.columns[entry];
      add(alone, {b.offsets[picked], static_cast<int>(b.length(picked)), a.values[entry]},
          c.columns + first, count, values + first);
    }
  }

  SPGPU_INLINE Term<T> termOf(int64_t entry, const int* columns, int count) const {
    int64_t first = b.offsets[a.columns[entry]];
    int64_t end = b.offsets[a.columns[entry] + 1];
    if (pieces != nullptr) {
      first = lowerBound(b.columns, first, end, columns[0]);
      end = lowerBound(b.columns, first, lesser(end, first + count), columns[count - 1] + 1);
    }
    return {first, static_cast<int>(end - first), a.values[entry]};
  }

  SPGPU_INLINE void add(const Team& team, const Term<T>& term, const int* columns, int count,
                        T* sums) const {
    team.each(0, term.length, [&](int index) {
      const int column = b.columns[term.first + index];
      const T value = b.values[term.first + index];
      const int place = placeOf(columns, count, column);
      if (!isMasked || columns[place] == column)
        sums[place] = multiplyAdd(term.factor, value, sums[place]);
    });
  }
};

template <class T>
void sumRows(const Queue& queue, const Schedule& schedule, SumRows<T> sum) {
  const auto run = [&](int64_t count, int capacity) {
    sum.capacity = capacity;
    const int bytes = capacity * static_cast<int>(sizeof(T) + sizeof(int));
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

}  // namespace

Schedule Schedule::masked(int capacity) const {
  Schedule schedule{lanes};
  schedule.tiers.push_back({capacity, {}});
  schedule.isMasked = true;
  return schedule;
}

int64_t Schedule::bytes() const {
  int64_t bytes = pieces.bytes();
  for (const Tier& tier : tiers) bytes += tier.rows.bytes();
  return bytes;
}

void multiplyValues(const Queue& queue, const CsrRef& a, const CsrRef& b, const PatternView& c,
                    const Schedule& schedule, void* values) {
  withType(a.values.type, [&](auto zero) {
    using T = decltype(zero);
    sumRows<T>(
        queue, schedule,
        {a.as<T>(), b.as<T>(), c, static_cast<T*>(values), 0, schedule.isMasked, nullptr, nullptr});
  });
}

Bytes multiplyValues(const Queue& queue, const CsrRef& a, const CsrRef& b,
                     const ProductPattern& c) {
  Bytes values(queue, c.pattern.columns.size() * sizeOf(a.values.type));
  multiplyValues(queue, a, b, c.pattern.view(), c.schedule, values.data());
  return values;
}

}  // namespace spgpu
