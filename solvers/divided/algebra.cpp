#include "solvers/divided/algebra.hpp"

#include <algorithm>

#include "algebra/sum.hpp"
#include "algebra/transpose.hpp"
#include "engine/csr_source.hpp"
#include "solvers/divided/entries.hpp"

namespace spgpu::solvers {
namespace {

/// With more entries, whose columns are global.
Csr withEntries(const Queue& queue, CsrRef a, EntryList entries, Division& columns) {
  for (ListedEntry& entry : entries) entry.column = columns.localOf(entry.column);
  a.pattern.cols = columns.size();
  const Type type = a.values.type;
  const Csr more = assemble(queue, a.pattern.rows, a.pattern.cols, type, entries);
  Csr sum{addPatterns(queue, a.pattern, more.pattern.view(), type), type, {}};
  sum.values = {queue, sum.shape().entries * sizeOf(type)};
  addValues(queue, {1, 0}, a, {1, 0}, more.ref(), sum.pattern.view(), sum.values.data());
  return sum;
}

EntryList deliver(Ranks& ranks, const PerRank<ListedEntry>& outgoing) {
  EntryList all;
  for (const EntryList& list : allToAll(ranks, outgoing))
    all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace

Csr readRows(const Queue& queue, const Operator& system, Division& columns) {
  const Border& border = *system.border();
  const Type type = workTypeOf(border.matrix->type());
  // Ghosts are numbered in their order, so that the unknowns of a node stay side by side.
  for (const int64_t ghost : border.columns) columns.localOf(ghost);
  EntryList entries =
      entriesFromColumn(queue, CsrSource(queue, *border.matrix).read(queue, type), 0);
  for (ListedEntry& entry : entries)
    entry = {border.rows[entry.row], border.columns[entry.column], entry.value};
  const CsrSource own(queue, *system.localMatrix());
  return withEntries(queue, own.read(queue, type), std::move(entries), columns);
}

Csr withGhostRows(const Queue& queue, const CsrRef& a, const Division& rows, Division& columns) {
  const PerRank<int> borrowed = rows.findBorrowers();
  std::vector<uint8_t> isLent(rows.own());
  for (const std::vector<int>& list : borrowed) {
    for (const int row : list) isLent[row] = 1;
  }
  const EntryList lent = entriesInRows(queue, a, isLent);
  PerRank<ListedEntry> outgoing(borrowed.size());
  for (size_t rank = 0; rank < borrowed.size(); ++rank) {
    for (const int row : borrowed[rank]) {
      auto entry = std::partition_point(lent.begin(), lent.end(),
                                        [&](const ListedEntry& other) { return other.row < row; });
      for (; entry != lent.end() && entry->row == row; ++entry)
        outgoing[rank].push_back(
            {rows.globalOf(row), columns.globalOf(entry->column), entry->value});
    }
  }
  EntryList entries = deliver(rows.ranks(), outgoing);
  for (ListedEntry& entry : entries)
    entry = {rows.placeOfGhost(entry.row), columns.localOf(entry.column), entry.value};
  return stack(
      queue, a,
      assemble(queue, rows.size() - rows.own(), columns.size(), a.values.type, entries).ref());
}

Csr adjointOfDivided(const Queue& queue, const CsrRef& a, Division& rows, const Division& columns) {
  PerRank<ListedEntry> outgoing(rows.ranks().size());
  for (const ListedEntry& entry : entriesFromColumn(queue, a, columns.own())) {
    const int64_t column = columns.globalOf(entry.column);
    const int owner = columns.ownerOf(column);
    outgoing[owner].push_back({column - columns.bounds()[owner], rows.globalOf(entry.row),
                               conjugateIf(true, entry.value)});
  }
  const Csr own = leftPart(queue, a, columns.own());
  return withEntries(queue, transpose(queue, own.pattern.view(), own.valuesView(), true).ref(),
                     deliver(rows.ranks(), outgoing), rows);
}

Csr gatherDivided(const Queue& queue, const CsrRef& a, const Division& division) {
  EntryList entries = entriesFromColumn(queue, a, 0);
  for (ListedEntry& entry : entries)
    entry = {division.globalOf(entry.row), division.globalOf(entry.column), entry.value};
  const auto order = static_cast<int>(division.all());
  return assemble(queue, order, order, a.values.type, gatherAll(division.ranks(), entries));
}

}  // namespace spgpu::solvers
