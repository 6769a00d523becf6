#include "algebra/levels.hpp"

#include "algebra/rows.cuh"
#include "kernels/triangular/in_order.cuh"

namespace spgpu {
namespace {

constexpr int bitsOfLaneBits = 3;

/// The entries of a pattern that lie strictly on one side of its diagonal.
struct OneSide {
  PatternView pattern;
  Side side;

  struct Span {
    int64_t first;
    int64_t end;
    int64_t diagonal;  ///< `noEntry` if there is none.
  };

  [[nodiscard]] SPGPU_INLINE Span spanOf(int row) const {
    const int64_t first = pattern.offsets[row];
    const int64_t end = pattern.offsets[row + 1];
    const int64_t middle = lowerBound(pattern.columns, first, end, row);
    const bool hasDiagonal = middle < end && pattern.columns[middle] == row;
    const int64_t diagonal = hasDiagonal ? middle : noEntry;
    return side == Side::lower ? Span{first, middle, diagonal}
                               : Span{middle + (hasDiagonal ? 1 : 0), end, diagonal};
  }
  /// In the order of a plain substitution.
  [[nodiscard]] SPGPU_INLINE int rowAt(int64_t step) const {
    return static_cast<int>(side == Side::lower ? step : pattern.rows - 1 - step);
  }
};

/// A thread for each row. It polls the rows of other warps that it depends on, from the furthest
/// on, and learns of those in its own warp by shuffles. No lane waits for more than its own row
/// needs, or all warps might form one chain.
struct FindLevel : OneSide {
  static constexpr int inFlight = 4;
  int* levels;

  __device__ __forceinline__ void operator()(int64_t step) const {
    bool isOpen = step < pattern.rows;
    const int row = isOpen ? rowAt(step) : 0;
    const auto lane = static_cast<int>(step % warpLanes);
    const Span span = spanOf(row);
    const int direction = side == Side::lower ? 1 : -1;
    const int* next = pattern.columns + (side == Side::lower ? span.first : span.end - 1);
    int left = isOpen ? static_cast<int>(span.end - span.first) : 0;
    unsigned neighbours = 0;  // The lanes whose levels it still lacks.
    for (; left > 0; --left) {
      const int distance = direction * (row - next[(left - 1) * direction]);
      if (distance > lane) break;
      neighbours |= 1U << (lane - distance);
    }

    int level = 0;
    while (__any_sync(~0U, isOpen) != 0) {
      const int taken = takeKnown(next, direction, left, level);
      next += taken * direction;
      left -= taken;
      const auto isFinal = [&] { return isOpen && left == 0 && neighbours == 0; };
      if (__any_sync(~0U, isFinal()) == 0) continue;
      for (unsigned lanes = __ballot_sync(~0U, isOpen && left == 0); lanes != 0;
           lanes &= lanes - 1) {
        const int source = __ffs(static_cast<int>(lanes)) - 1;
        const int found = __shfl_sync(~0U, neighbours == 0 ? level : -1, source);
        if (found < 0 || (neighbours >> source & 1) == 0) continue;
        level = greater(level, found + 1);
        neighbours ^= 1U << source;
      }
      if (!isFinal()) continue;
      cuda::publish(levels + row, level);
      isOpen = false;
    }
  }

  /// Raises the level above those of the next few rows, as far as they are known. Returns how many.
  __device__ __forceinline__ int takeKnown(const int* next, int direction, int left,
                                           int& level) const {
    int found[inFlight];
    for (int index = 0; index < inFlight; ++index) {
      found[index] = cuda::loadIf<cuda::Access::coherent>(
          index < left, levels + (index < left ? next[index * direction] : 0), -1);
    }
    int taken = 0;
    for (int index = 0; index < inFlight; ++index) {
      if (taken < index || found[index] < 0) continue;
      level = greater(level, found[index] + 1);
      ++taken;
    }
    return taken;
  }
};

Buffer<int> findLevels(const Queue& queue, const OneSide& triangle) {
  const int rows = triangle.pattern.rows;
  auto levels = Buffer<int>::filled(queue, int64_t{rows} + 1, 0xff);  // The last is the ticket.
  if (!queue.onHost()) {
    cuda::forEachByTicket(queue, rows, reinterpret_cast<unsigned*>(levels.data() + rows),
                          FindLevel{triangle, levels.data()});
    return levels;
  }
  for (int step = 0; step < rows; ++step) {
    const int row = triangle.rowAt(step);
    const OneSide::Span span = triangle.spanOf(row);
    int level = 0;
    for (int64_t entry = span.first; entry < span.end; ++entry)
      level = greater(level, levels[triangle.pattern.columns[entry]] + 1);
    levels[row] = level;
  }
  return levels;
}

/// A row's level, and then the bits of its lanes. Returns the number of levels too.
std::pair<Buffer<uint64_t>, int> keysOfRows(const Queue& queue, const OneSide& triangle) {
  const Buffer<int> levels = findLevels(queue, triangle);
  Buffer<uint64_t> keys(queue, triangle.pattern.rows);
  const int* level = levels.data();
  uint64_t* key = keys.data();
  const auto count =
      tally<int64_t>(queue, keys.size(), [=] SPGPU_HOST_DEVICE(int64_t row, int64_t & most) {
        const OneSide::Span span = triangle.spanOf(static_cast<int>(row));
        const int64_t lanes = divideUp(span.end - span.first, Slice::entriesPerLane);
        key[row] = uint64_t{static_cast<uint32_t>(level[row])} << bitsOfLaneBits |
                   bitsFor(lesser<int64_t>(lanes, warpLanes));
        if (relaxedLoad(&most) <= level[row]) atomicRaise(&most, level[row] + int64_t{1});
      });
  return {std::move(keys), static_cast<int>(count)};
}

/// From the sorted keys.
void cutIntoSlices(const Queue& queue, const Buffer<uint64_t>& keys, int levels,
                   TriangleLayout& layout) {
  constexpr int levelsAfterGate = 4;
  const int64_t rows = keys.size();
  const uint64_t* key = keys.data();
  layout.levelStarts = {queue, int64_t{levels} + 1};
  int* levelStart = layout.levelStarts.data();
  forEach(queue, layout.levelStarts.size(), [=] SPGPU_HOST_DEVICE(int64_t level) {
    levelStart[level] =
        static_cast<int>(lowerBound(key, 0, rows, static_cast<uint64_t>(level) << bitsOfLaneBits));
  });

  const Buffer<int64_t> numbers(queue, rows + 1);
  int64_t* number = numbers.data();
  constexpr uint64_t laneMask = (1 << bitsOfLaneBits) - 1;
  forEach(queue, rows, [=] SPGPU_HOST_DEVICE(int64_t position) {
    const int64_t first =
        lowerBound(key, levelStart[key[position] >> bitsOfLaneBits], position, key[position]);
    number[position] = (position - first) % (warpLanes >> (key[position] & laneMask)) == 0 ? 1 : 0;
  });
  layout.slices = {queue, sizesToOffsets(queue, number, rows)};
  Slice* slices = layout.slices.data();
  forEach(queue, rows, [=] SPGPU_HOST_DEVICE(int64_t position) {
    if (number[position + 1] == number[position]) return;
    const auto level = static_cast<int>(key[position] >> bitsOfLaneBits);
    const auto laneBits = static_cast<uint8_t>(key[position] & laneMask);
    const int64_t end = lowerBound(key, position, lesser(position + (warpLanes >> laneBits), rows),
                                   key[position] + 1);
    slices[number[position]] = {static_cast<int>(position),
                                levelStart[greater(level + 1 - levelsAfterGate, 0)] - 1,
                                static_cast<uint8_t>(end - position), laneBits};
  });
}

/// Copies the rows into their order, with positions for their columns.
void fillTriangle(const Queue& queue, const OneSide& triangle, const Buffer<int64_t>& sorted,
                  DiagonalSlots diagonal, TriangleLayout& layout, SlotMap& map) {
  const int rows = triangle.pattern.rows;
  const Buffer<int> positions(queue, rows);
  const Buffer<int64_t> sources(queue, rows);
  layout.order = {queue, rows};
  layout.pattern = {rows, rows, {queue, int64_t{rows} + 1}, {}};
  const int64_t* rowAt = sorted.data();
  int* positionOf = positions.data();
  int64_t* source = sources.data();
  int* order = layout.order.data();
  int64_t* offsets = layout.pattern.offsets.data();
  forEach(queue, rows, [=] SPGPU_HOST_DEVICE(int64_t position) {
    const int row = order[position] = static_cast<int>(rowAt[position]);
    const OneSide::Span span = triangle.spanOf(row);
    positionOf[row] = static_cast<int>(position);
    source[position] = span.first;
    offsets[position] = span.end - span.first;
  });
  const int64_t entries = sizesToOffsets(queue, offsets, rows);
  layout.pattern.columns = {queue, entries};
  const int64_t slots = entries + (diagonal == DiagonalSlots::kept ? rows : 0);
  map = {slots, {queue, slots}};
  int* columns = layout.pattern.columns.data();
  int64_t* entryOf = map.entries.data();
  forEachRow(queue, layout.pattern.view(), [=] SPGPU_HOST_DEVICE(const Row& row) {
    row.each([&](int64_t slot) {
      entryOf[slot] = source[row.index] + slot - row.first;
      columns[slot] = positionOf[triangle.pattern.columns[entryOf[slot]]];
    });
    if (slots > entries && row.leads())
      entryOf[entries + row.index] = triangle.spanOf(order[row.index]).diagonal;
  });
}

template <class T>
struct NoteZero {
  TriangleView triangle;
  const T* values;

  SPGPU_HOST_DEVICE void operator()(int64_t position, int64_t& toEnd) const {
    if (isZero(values[triangle.entries + position]))
      atomicRaise(&toEnd, triangle.rows - triangle.order[position]);
  }
};

}  // namespace

TriangleLayout buildTriangle(const Queue& queue, const PatternView& pattern, Side side,
                             DiagonalSlots diagonal, SlotMap& map) {
  const OneSide triangle{pattern, side};
  auto [keys, levels] = keysOfRows(queue, triangle);
  const Buffer<int64_t> sorted = sortKeys(queue, keys, bitsFor(levels) + bitsOfLaneBits);
  TriangleLayout layout;
  cutIntoSlices(queue, keys, levels, layout);
  keys = {};
  fillTriangle(queue, triangle, sorted, diagonal, layout, map);
  return layout;
}

// By position every triangle is a lower one, so the transpose is analysed as an upper one.
TriangleLayout transposeTriangle(const Queue& queue, const TriangleView& triangle,
                                 DiagonalSlots diagonal, SlotMap& map) {
  const Canonical turned = transpose(queue, triangle);
  TriangleLayout layout = buildTriangle(queue, turned.pattern.view(), Side::upper, diagonal, map);
  const int64_t* slotOf = turned.inputMap.order.data();
  int64_t* entries = map.entries.data();
  int* order = layout.order.data();
  forEach(queue, map.slots, [=] SPGPU_HOST_DEVICE(int64_t slot) {
    entries[slot] = slot < triangle.entries ? slotOf[entries[slot]]
                                            : triangle.entries + order[slot - triangle.entries];
  });
  forEach(queue, triangle.rows, [=] SPGPU_HOST_DEVICE(int64_t position) {
    order[position] = triangle.order[order[position]];
  });
  return layout;
}

int firstZeroOnDiagonal(const Queue& queue, const TriangleView& triangle, ValuesView values) {
  return triangle.rows - static_cast<int>(withType(values.type, [&](auto zero) {
           using T = decltype(zero);
           return tally<int64_t>(queue, triangle.rows,
                                 NoteZero<T>{triangle, static_cast<const T*>(values.data)});
         }));
}

}  // namespace spgpu
