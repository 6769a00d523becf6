#include <algorithm>
#include <climits>

#include "formats/classic/converters.hpp"
#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu::classic {
namespace {

int longestOf(const int* lengths, int64_t first, int64_t end) {
  return first < end ? *std::max_element(lengths + first, lengths + end) : 0;
}

/// Pads its values with zeros to `width`.
void copyRow(const ConstEll& source, int64_t row, int length, const Ell& target, int64_t place,
             int width) {
  for (int64_t step = 0; step < length; ++step) {
    target.values.copy(place + step * target.valuesPitch,
                       source.values.at(row + step * source.valuesPitch));
    target.indices[place + step * target.indicesPitch] =
        source.indices[row + step * source.indicesPitch];
  }
  for (int64_t step = length; step < width; ++step)
    target.values.clear(place + step * target.valuesPitch);
}

}  // namespace

int countRowLengths(const Coordinates& coo, int* lengths) {
  std::fill_n(lengths, coo.rows, 0);
  for (int entry = 0; entry < coo.entries; ++entry) ++lengths[coo.row(entry)];
  return longestOf(lengths, 0, coo.rows);
}

void fillEll(const Coordinates& coo, ConstValues values, const Ell& ell, int width, int base) {
  const Groups groups(coo.entries, coo.rows, 1, 0, [&](int entry) {
    return std::pair{coo.row(entry), 0};
  });
  const auto startOf = [&](int64_t row) { return groups.start(groups.pattern.offsets[row]); };
  for (int64_t row = 0; row < coo.rows; ++row) {
    const int64_t length = startOf(row + 1) - startOf(row);
    require(length <= width, "ellMaxRowSize is ", width, ", but row ", row + coo.base, " has ",
            length, " entries");
  }
  forEachOnHost(coo.rows, [&](int64_t row) {
    int64_t step = 0;
    for (int64_t place = startOf(row); place < startOf(row + 1); ++place, ++step) {
      const int64_t entry = groups.inputMap.order[place];
      ell.values.copy(row + step * ell.valuesPitch, values.at(entry));
      ell.indices[row + step * ell.indicesPitch] = static_cast<int>(coo.column(entry) + base);
    }
    for (; step < width; ++step) {
      ell.values.clear(row + step * ell.valuesPitch);
      ell.indices[row + step * ell.indicesPitch] = base;
    }
  });
}

void sortEllRows(int rows, const ConstEll& source, const int* sourceLengths, const Ell& target,
                 int* targetLengths, int* origins) {
  const int width = longestOf(sourceLengths, 0, rows);
  Buffer<uint64_t> keys(Queue{}, rows);  // From the last row up, which settles ties.
  forEachOnHost(rows,
                [&](int64_t place) { keys[place] = width - sourceLengths[rows - 1 - place]; });
  const Buffer<int64_t> order = sortKeys({}, keys, bitsFor(int64_t{width} + 1));
  forEachOnHost(rows, [&](int64_t place) {
    const int row = origins[place] = static_cast<int>(rows - 1 - order[place]);
    targetLengths[place] = sourceLengths[row];
    copyRow(source, row, sourceLengths[row], target, place, width);
  });
}

Buffer<int64_t> stackHacks(int rows, const int* lengths, int hackSize) {
  const int64_t hacks = divideUp(rows, hackSize);
  Buffer<int64_t> heights(Queue{}, hacks + 1);
  forEachOnHost(hacks, [&](int64_t hack) {
    heights[hack] =
        longestOf(lengths, hack * hackSize, lesser<int64_t>((hack + 1) * hackSize, rows));
  });
  const int64_t height = sizesToOffsets({}, heights.data(), hacks);
  if (hacks > 0 && (height > INT_MAX || heights[hacks - 1] * hackSize > INT_MAX)) {
    fail(Status::unsupported, "HELL needs ", height, " steps of ", hackSize,
         " slots, more than its 32-bit hack offsets can reach; use a matrix object");
  }
  return heights;
}

void fillHell(int rows, const ConstEll& source, const int* lengths, int hackSize, Values values,
              int* indices, int* hackOffsets) {
  const Buffer<int64_t> heights = stackHacks(rows, lengths, hackSize);
  const Ell target{values, indices, hackSize, hackSize};
  const auto fillHack = [&](int64_t hack) {
    hackOffsets[hack] = static_cast<int>(heights[hack] * hackSize);
    const auto width = static_cast<int>(heights[hack + 1] - heights[hack]);
    for (int64_t lane = 0; width > 0 && lane < hackSize; ++lane) {
      const int64_t row = hack * hackSize + lane;
      copyRow(source, row, row < rows ? lengths[row] : 0, target, hackOffsets[hack] + lane, width);
    }
  };
  forEachOnHost(heights.size() - 1, fillHack, hackSize);
}

}  // namespace spgpu::classic
