#include <algorithm>
#include <climits>

#include "formats/classic/converters.hpp"
#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu::classic {
namespace {

/// Calls visit(diagonal, first slot, rows) for the diagonals on which the hack has a bit set.
template <class Visit>
void forEachKept(const Dia& dia, int hackSize, int64_t hack, const Visit& visit) {
  const int64_t rows = lesser<int64_t>(hackSize, dia.rows - hack * hackSize);
  for (int diagonal = 0; diagonal < dia.diagonals; ++diagonal) {
    const int64_t first = hack * hackSize + diagonal * dia.pitch;
    if (std::any_of(dia.values.at(first), dia.values.at(first + rows),
                    [](unsigned char byte) { return byte != 0; })) {
      visit(diagonal, first, rows);
    }
  }
}

}  // namespace

Groups groupByDiagonal(const Coordinates& coo, int hackSize) {
  const auto hacks = static_cast<int>(divideUp(coo.rows, hackSize));
  return {coo.entries, hacks, int64_t{coo.rows} + coo.cols + 1, -coo.rows, [&](int entry) {
            const int64_t row = coo.row(entry);
            return std::pair{lesser<int64_t>(row / hackSize, hacks - 1),
                             coo.column(entry) - row + coo.rows};
          }};
}

void fillDiagonals(const Coordinates& coo, ConstValues source, const Groups& groups, int pitch,
                   int height, Values values, int* offsets) {
  const auto fill = [&](int64_t diagonal) {
    offsets[diagonal] = groups.pattern.columns[diagonal];
    values.clear(diagonal * pitch, height);
    groups.forEachMember(diagonal, [&](int64_t entry) {
      values.copy(diagonal * pitch + coo.row(entry) % pitch, source.at(entry));
    });
  };
  forEachOnHost(groups.count(), fill, greater(height, 1));
}

Buffer<int64_t> stackDiagonals(const Dia& dia, int hackSize) {
  const int64_t hacks = divideUp(dia.rows, hackSize);
  auto heights = Buffer<int64_t>::filled({}, hacks + 1, 0);
  const auto count = [&](int64_t hack) {
    forEachKept(dia, hackSize, hack, [&](int, int64_t, int64_t) { ++heights[hack]; });
  };
  forEachOnHost(hacks, count, hackSize);
  const int64_t height = sizesToOffsets({}, heights.data(), hacks);
  if (height > INT_MAX) {
    fail(Status::unsupported, "HDIA needs ", height,
         " diagonals, more than its 32-bit hack offsets can reach; use a matrix object");
  }
  return heights;
}

void fillHdia(const Dia& dia, const int* diaOffsets, int hackSize, const int* hackOffsets,
              Values values, int* offsets) {
  const auto fillHack = [&](int64_t hack) {
    int64_t place = hackOffsets[hack];
    forEachKept(dia, hackSize, hack, [&](int diagonal, int64_t first, int64_t rows) {
      offsets[place] = diaOffsets[diagonal];
      std::memcpy(values.at(place * hackSize), dia.values.at(first), rows * values.size);
      values.clear(place++ * hackSize + rows, hackSize - rows);
    });
  };
  forEachOnHost(divideUp(dia.rows, hackSize), fillHack, hackSize);
}

}  // namespace spgpu::classic
