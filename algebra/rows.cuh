// Loops over a pattern with a team for each row, and the selection of some of its entries.
#pragma once

#include "formats/csr.hpp"
#include "formats/entries.hpp"
#include "runtime/primitives.hpp"
#include "runtime/team.hpp"

namespace spgpu {

/// A team and its row.
struct Row : Team {
  int index;
  int64_t first;
  int64_t end;

  /// Calls body(entry) for this lane's share of the row.
  template <class Body>
  SPGPU_INLINE void each(const Body& body) const {
    Team::each(first, end, body);
  }
};

template <class Body>
struct WithRow {
  const int64_t* offsets;
  const int* list;  ///< Null for all rows.
  Body body;

  SPGPU_INLINE void operator()(const Team& team, int64_t index) const {
    const int row = list != nullptr ? list[index] : static_cast<int>(index);
    body(Row{team, row, offsets[row], offsets[row + 1]});
  }
};

/// The size of the teams, and so the order of their sums, follows from the pattern alone.
inline int lanesForRows(const PatternView& pattern) {
  constexpr int64_t entriesPerLane = 4;
  return lanesFor(divideUp(pattern.entries, greater(pattern.rows, 1) * entriesPerLane));
}

/// Queues body(row) for every row.
template <class Body>
void forEachRow(const Queue& queue, const PatternView& pattern, const Body& body) {
  forEachTeam(queue, pattern.rows, {lanesForRows(pattern)},
              WithRow<Body>{pattern.offsets, nullptr, body});
}

/// Queues visit(row, entry, place) for the entries with keeps(row, entry). Their places are those
/// in the pattern that `select` made with the same test.
template <class Keeps, class Visit>
void forEachSelected(const Queue& queue, const PatternView& pattern, const Keeps& keeps,
                     const PatternView& selected, const Visit& visit) {
  const int64_t* places = selected.offsets;
  forEachRow(queue, pattern, [=] SPGPU_HOST_DEVICE(const Row& row) {
    row.compact(
        row.first, row.end, places[row.index],
        [&](int64_t entry) { return keeps(row.index, entry); },
        [&](int64_t entry, int64_t place) { visit(row.index, entry, place); });
  });
}

template <class T>
struct CopyValue {
  const T* source;
  T* destination;

  SPGPU_INLINE void operator()(int /*row*/, int64_t entry, int64_t place) const {
    destination[place] = source[entry];
  }
};

struct CopyColumn {
  const int* source;
  const int* newColumns;
  int* destination;

  SPGPU_INLINE void operator()(int /*row*/, int64_t entry, int64_t place) const {
    destination[place] = newColumns != nullptr ? newColumns[source[entry]] : source[entry];
  }
};

/// The entries with keeps(row, entry). `newColumns` may number their columns anew, in the same
/// order; the caller then sets `cols`.
template <class Keeps>
Pattern select(const Queue& queue, const PatternView& pattern, const Keeps& keeps,
               const int* newColumns = nullptr) {
  Pattern selected{pattern.rows, pattern.cols, {queue, int64_t{pattern.rows} + 1}, {}};
  int64_t* sizes = selected.offsets.data();
  forEachRow(queue, pattern, [=] SPGPU_HOST_DEVICE(const Row& row) {
    int size = 0;
    row.each([&](int64_t entry) { size += keeps(row.index, entry) ? 1 : 0; });
    size = row.sum(size);
    if (row.leads()) sizes[row.index] = size;
  });
  selected.columns = {queue, sizesToOffsets(queue, sizes, pattern.rows)};
  forEachSelected(queue, pattern, keeps, selected.view(),
                  CopyColumn{pattern.columns, newColumns, selected.columns.data()});
  return selected;
}

}  // namespace spgpu
