#include "formats/classic/converters.hpp"
#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu::classic {

// The matrix's size is not known, so both numbers of a block go into one key.
Groups groupByBlock(const Coordinates& coo, BlockShape block) {
  const KeyCoder coder(int64_t{coo.rows} / block.rows + 1, int64_t{coo.cols} / block.cols + 1);
  return {
      coo.entries, 1, int64_t{1} << (coder.rowBits + coder.columnBits), 0, [&](int entry) {
        return std::pair{0, coder.key(coo.row(entry) / block.rows, coo.column(entry) / block.cols)};
      }};
}

void fillBlocks(const Coordinates& coo, ConstValues source, BlockShape block, int* blockRows,
                int* blockCols, Values values) {
  const Groups groups = groupByBlock(coo, block);
  Buffer<uint64_t> firstEntries(Queue{}, groups.count());
  forEachOnHost(groups.count(), [&](int64_t group) {
    firstEntries[group] = groups.inputMap.order[groups.start(group)];
  });
  const Buffer<int64_t> order = sortKeys({}, firstEntries, bitsFor(coo.entries));

  const int64_t area = int64_t{block.rows} * block.cols;
  forEachOnHost(groups.count(), [&](int64_t place) {
    const auto first = static_cast<int64_t>(firstEntries[place]);
    blockRows[place] = static_cast<int>(coo.row(first) / block.rows);
    blockCols[place] = static_cast<int>(coo.column(first) / block.cols);
    values.clear(place * area, area);
    groups.forEachMember(order[place], [&](int64_t entry) {
      const int64_t within =
          coo.row(entry) % block.rows + coo.column(entry) % block.cols * block.rows;
      values.copy(place * area + within, source.at(entry));
    });
  });
}

}  // namespace spgpu::classic
