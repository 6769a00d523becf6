#include "formats/canonical.hpp"

#include "formats/entries.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

int64_t fetchIndex(const Queue& queue, Indices indices, int64_t position) {
  if (indices.wide) return fetch(queue, static_cast<const int64_t*>(indices.data) + position);
  return fetch(queue, static_cast<const int*>(indices.data) + position);
}

/// The caller's row or column indices, checked, as 32-bit and base 0.
Buffer<int> importIndices(const Queue& queue, Indices given, int64_t count, int base, int limit,
                          const char* name, const char* unit) {
  const Staged staged(queue, given.data, given.bytes(count));
  const Indices indices{staged.data(), given.wide};
  Buffer<int> imported(queue, count);
  int* result = imported.data();
  const int64_t bad = findFirst(queue, count, [=] SPGPU_HOST_DEVICE(int64_t position) {
    const int64_t index = indices[position];
    if (index < base || index - base >= limit) return true;
    result[position] = static_cast<int>(index - base);
    return false;
  });
  if (bad < count) {
    fail(Status::invalidArgument, name, '[', bad, "] is ", fetchIndex(queue, indices, bad),
         ", out of range: the matrix has ", limit, ' ', unit, " and baseIndex is ", base);
  }
  return imported;
}

Buffer<int64_t> importOffsets(const Queue& queue, const InputPattern& input) {
  const int64_t rows = input.shape.rows;
  const int base = input.base;
  if (input.rows.data == nullptr) return Buffer<int64_t>::filled(queue, rows + 1, 0);
  const Staged staged(queue, input.rows.data, input.rows.bytes(rows + 1));
  const Indices offsets{staged.data(), input.rows.wide};
  const int64_t first = fetchIndex(queue, offsets, 0);
  require(first == base, "rowOffsets[0] is ", first, ", but must equal baseIndex, ", base);

  Buffer<int64_t> imported(queue, rows + 1);
  int64_t* result = imported.data();
  const int64_t bad = findFirst(queue, rows + 1, [=] SPGPU_HOST_DEVICE(int64_t row) {
    result[row] = greater<int64_t>(offsets[row], base) - base;
    return row > 0 && offsets[row] < offsets[row - 1];
  });
  if (bad <= rows) {
    fail(Status::invalidArgument, "rowOffsets[", bad, "] is ", fetchIndex(queue, offsets, bad),
         ", less than the offset before it");
  }
  const int64_t last = fetchIndex(queue, offsets, rows);
  require(last - base == input.shape.entries, "rowOffsets[", rows, "] is ", last,
          ", but must equal nnz + baseIndex, ", input.shape.entries + base);
  return imported;
}

bool rowsAscend(const Queue& queue, const PatternView& pattern) {
  const auto disorder = Buffer<int64_t>::filled(queue, 1, 0);
  int64_t* found = disorder.data();
  forEachEntry(
      queue, pattern,
      [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
        if (entry > pattern.offsets[row] && pattern.columns[entry] <= pattern.columns[entry - 1]) {
          atomicRaise(found, 1);
        }
      },
      columnsForThread);
  return fetch(queue, found) == 0;
}

Buffer<uint64_t> keysOf(const Queue& queue, const PatternView& pattern, const KeyCoder& coder,
                        bool transposed) {
  Buffer<uint64_t> keys(queue, pattern.entries);
  uint64_t* key = keys.data();
  forEachEntry(queue, pattern, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    const int column = pattern.columns[entry];
    key[entry] = transposed ? coder.key(column, row) : coder.key(row, column);
  });
  return keys;
}

Buffer<uint64_t> keysOf(const Queue& queue, const Buffer<int>& rows, const Buffer<int>& columns,
                        const KeyCoder& coder) {
  Buffer<uint64_t> keys(queue, rows.size());
  uint64_t* key = keys.data();
  const int* row = rows.data();
  const int* column = columns.data();
  forEach(queue, keys.size(), [=] SPGPU_HOST_DEVICE(int64_t entry) {
    key[entry] = coder.key(row[entry], column[entry]);
  });
  return keys;
}

/// Drops repeated keys from a sorted list, and returns where each run of equal keys began; or
/// nothing if none was repeated.
Buffer<int64_t> dropRepeats(const Queue& queue, Buffer<uint64_t>& keys) {
  const int64_t count = keys.size();
  const uint64_t* key = keys.data();
  const auto startsRun = [=] SPGPU_HOST_DEVICE(int64_t index) {
    return index == 0 || index == count || key[index] != key[index - 1];
  };
  const Buffer<int64_t> ranks(queue, count + 1);
  int64_t* rank = ranks.data();
  forEach(queue, count,
          [=] SPGPU_HOST_DEVICE(int64_t index) { rank[index] = startsRun(index) ? 1 : 0; });
  const int64_t distinct = sizesToOffsets(queue, rank, count);
  if (distinct == count) return {};

  Buffer<uint64_t> distinctKeys(queue, distinct);
  Buffer<int64_t> runStarts(queue, distinct + 1);
  uint64_t* distinctKey = distinctKeys.data();
  int64_t* runStart = runStarts.data();
  forEach(queue, count + 1, [=] SPGPU_HOST_DEVICE(int64_t index) {
    if (!startsRun(index)) return;
    runStart[rank[index]] = index;
    if (index < count) distinctKey[rank[index]] = key[index];
  });
  keys = std::move(distinctKeys);
  return runStarts;
}

/// From keys that ascend and are distinct.
Pattern patternOf(const Queue& queue, int rows, int cols, const KeyCoder& coder,
                  const Buffer<uint64_t>& keys, int64_t columnShift) {
  const int64_t entries = keys.size();
  Pattern pattern{rows, cols, {queue, int64_t{rows} + 1}, {queue, entries}};
  const uint64_t* key = keys.data();
  int64_t* offsets = pattern.offsets.data();
  int* columns = pattern.columns.data();
  forEach(queue, pattern.offsets.size(), [=] SPGPU_HOST_DEVICE(int64_t row) {
    offsets[row] = lowerBound(key, 0, entries, coder.key(row, 0));
  });
  forEach(queue, entries, [=] SPGPU_HOST_DEVICE(int64_t entry) {
    columns[entry] = static_cast<int>(coder.column(key[entry]) + columnShift);
  });
  return pattern;
}

}  // namespace

Canonical compressKeys(const Queue& queue, int rows, int cols, const KeyCoder& coder,
                       Buffer<uint64_t> keys, int64_t columnShift) {
  InputMap inputMap;
  inputMap.order = sortKeys(queue, keys, coder.rowBits + coder.columnBits);
  inputMap.groupStarts = dropRepeats(queue, keys);
  return {patternOf(queue, rows, cols, coder, keys, columnShift), std::move(inputMap)};
}

Canonical canonicalize(const Queue& queue, const InputPattern& input) {
  const Shape& shape = input.shape;
  const KeyCoder coder(shape.rows, shape.cols);
  const auto importColumns = [&] {
    return importIndices(queue, input.columns, shape.entries, input.base, shape.cols, "colIndices",
                         "columns");
  };
  Buffer<uint64_t> keys;
  if (input.compressed) {
    Pattern pattern{shape.rows, shape.cols, importOffsets(queue, input), importColumns()};
    if (rowsAscend(queue, pattern.view())) return {std::move(pattern), {}};
    keys = keysOf(queue, pattern.view(), coder, false);
  } else {
    const Buffer<int> rows = importIndices(queue, input.rows, shape.entries, input.base, shape.rows,
                                           "rowIndices", "rows");
    keys = keysOf(queue, rows, importColumns(), coder);
  }
  return compressKeys(queue, shape.rows, shape.cols, coder, std::move(keys));
}

Canonical transpose(const Queue& queue, const PatternView& pattern) {
  const KeyCoder coder(pattern.cols, pattern.rows);
  Buffer<uint64_t> keys = keysOf(queue, pattern, coder, true);
  Buffer<int64_t> order = sortKeys(queue, keys, coder.rowBits + coder.columnBits, coder.columnBits);
  return {patternOf(queue, pattern.cols, pattern.rows, coder, keys, 0), {std::move(order), {}}};
}

}  // namespace spgpu
