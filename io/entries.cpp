// The text is taken in blocks. While one thread reads the next, the others parse this one's
// stretches.
#include "io/entries.hpp"

#include <omp.h>

#include <algorithm>
#include <deque>
#include <exception>

#include "io/entry_parser.hpp"

namespace spgpu {
namespace {

struct ReadPolicy {
  static constexpr size_t stretchBytes = 1 << 16;  ///< Also the first block; later ones double,
  static constexpr size_t blockBytesPerThread = 1 << 20;
  static constexpr size_t mostBlockBytes = 1 << 24;
};

/// Whole lines, and after them the start of the next.
struct Block {
  /// Takes over that start from the block before, and reads on.
  void fill(LineReader& source, const Block& before, size_t wanted) {
    size = before.size - before.whole;
    // A line that fills a block makes the next one larger, until it is refused as too long.
    bytes.resize(std::max(wanted, 2 * size));
    std::copy_n(before.bytes.data() + before.whole, size, bytes.data());
    size += source.read(bytes.data() + size, bytes.size() - size);
    isLast = size < bytes.size();
    whole = size;
    if (isLast) return;
    // A CR at the very end may be the first half of a line's end.
    const auto last = bytes.rbegin() + (bytes.back() == '\r' ? 1 : 0);
    whole = bytes.rend() - std::find_if(last, bytes.rend(), endsLine);
    if (size - whole > longestLine + 1) whole = size;
  }

  [[nodiscard]] std::vector<std::string_view> stretches() const {
    std::vector<std::string_view> stretches;
    const char* end = bytes.data() + whole;
    for (const char* first = bytes.data(); first < end;) {
      const char* wanted = first + std::min<size_t>(ReadPolicy::stretchBytes, end - first);
      const char* last = afterLineEnd(std::find_if(wanted, end, endsLine), end);
      stretches.emplace_back(first, last - first);
      first = last;
    }
    return stretches;
  }

  std::vector<char> bytes;
  size_t size = 0;
  size_t whole = 0;
  bool isLast = false;
};

/// Slabs grow geometrically, so that they are few and large enough to go back to the system.
Slab& slabFor(std::vector<Slab>& slabs, int64_t wanted, int64_t found, const Header& header) {
  if (slabs.empty() || slabs.back().count + wanted > slabs.back().positions.size()) {
    const int64_t room = wanted + std::min(found / 2, header.entries - found);
    slabs.push_back({{Queue{}, room}, {Queue{}, room * header.partsPerValue()}});
  }
  return slabs.back();
}

}  // namespace

std::vector<Slab> readEntries(LineReader& lines, const Header& header) {
  const size_t largestBlock =
      std::min(ReadPolicy::blockBytesPerThread * omp_get_max_threads(), ReadPolicy::mostBlockBytes);
  Preceding preceding{lines.place(), 0, {header.topOfArrayColumn(0), 0}};
  std::vector<Slab> slabs;
  std::deque<EntryParser> parsers;
  Block block;
  Block next;
  for (next.fill(lines, block, ReadPolicy::stretchBytes); !block.isLast;) {
    std::swap(block, next);
    const std::vector<std::string_view> stretches = block.stretches();
    const size_t count = stretches.size();
    while (parsers.size() < count) parsers.emplace_back(header);
    std::vector<char> wereWell(count);
    std::exception_ptr failureToRead;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t task = 0; task <= count; ++task) {
      try {
        if (task > 0) wereWell[task - 1] = parsers[task - 1].parse(stretches[task - 1]) ? 1 : 0;
        if (task == 0 && !block.isLast)
          next.fill(lines, block, std::min(2 * block.size, largestBlock));
      } catch (...) {
        failureToRead = std::current_exception();
      }
    }

    std::vector<int64_t> firsts{0};
    for (size_t task = 0; task < count; ++task) {
      parsers[task].follow(stretches[task], wereWell[task] != 0, preceding);
      firsts.push_back(firsts.back() + parsers[task].count());
    }
    if (failureToRead) std::rethrow_exception(failureToRead);
    Slab& slab = slabFor(slabs, firsts.back(), preceding.entries, header);
#pragma omp parallel for if (count > 1)
    for (size_t task = 0; task < count; ++task)
      parsers[task].copyTo(slab, slab.count + firsts[task]);
    slab.count += firsts.back();
  }
  if (preceding.entries < header.entries && header.entries != Header::uncounted) {
    preceding.place.failInFile("too few entries: ", header.entries, " declared, ",
                               preceding.entries, " found");
  }
  return slabs;
}

}  // namespace spgpu
