#include "mpi/split.hpp"

#include <algorithm>
#include <climits>

#include "runtime/error.hpp"

namespace spgpu::mpi {
namespace {

class HostIndices {
 public:
  HostIndices(const Queue& queue, const Indices& given, int64_t count) : indices_(given) {
    if (count == 0 || isLocal(Queue{}, given.data)) return;
    copy_ = {Queue{}, given.bytes(count)};
    copyBytes(queue, copy_.data(), given.data, copy_.size());
    indices_.data = copy_.data();
  }

  int64_t operator[](int64_t place) const { return indices_[place]; }

 private:
  Indices indices_;
  Bytes copy_;
};

void checkOffsets(const HostIndices& offsets, const InputPattern& given) {
  require(offsets[0] == given.base, "rowOffsets[0] is ", offsets[0], ", but baseIndex is ",
          given.base);
  const int64_t rows = given.shape.rows;
  for (int64_t row = 0; row < rows; ++row) {
    require(offsets[row + 1] >= offsets[row], "rowOffsets[", row + 1, "] is ", offsets[row + 1],
            ", less than the one before it");
  }
  require(offsets[rows] - given.base == given.shape.entries, "rowOffsets[", rows, "] is ",
          offsets[rows], ", but nnz is ", given.shape.entries, " and baseIndex is ", given.base);
}

}  // namespace

Split split(const Queue& queue, const InputPattern& given, int64_t firstColumn,
            int64_t allColumns) {
  Split parts;
  if (given.rows.data == nullptr) return parts;  // There are no rows.
  const HostIndices offsets(queue, given.rows, int64_t{given.shape.rows} + 1);
  const HostIndices columns(queue, given.columns, given.shape.entries);
  checkOffsets(offsets, given);

  parts.local.columns.reserve(given.shape.entries);
  parts.local.sources.reserve(given.shape.entries);
  for (int row = 0; row < given.shape.rows; ++row) {
    for (int64_t entry = offsets[row] - given.base; entry < offsets[row + 1] - given.base;
         ++entry) {
      require(columns[entry] >= given.base && columns[entry] - given.base < allColumns,
              "colIndices[", entry, "] is ", columns[entry], ", but all ranks together have ",
              allColumns, " columns, from ", given.base);
      const int64_t column = columns[entry] - given.base;
      const bool isOwn = column >= firstColumn && column < firstColumn + given.shape.cols;
      (isOwn ? parts.local : parts.remote).sources.push_back(entry);
      if (isOwn) {
        parts.local.columns.push_back(static_cast<int>(column - firstColumn));
      } else {
        parts.ghosts.push_back(column);
      }
    }
    parts.local.offsets.push_back(parts.local.size());
    const auto remoteCount = static_cast<int64_t>(parts.ghosts.size());
    if (remoteCount == parts.remote.offsets.back()) continue;
    parts.remote.offsets.push_back(remoteCount);
    parts.boundary.push_back(row);
  }

  std::vector<int64_t>& ghosts = parts.ghosts;
  std::sort(ghosts.begin(), ghosts.end());
  ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
  require(ghosts.size() <= INT_MAX, "the rows have more than ", INT_MAX, " columns of other ranks");
  for (const int64_t entry : parts.remote.sources) {
    const auto ghost = std::lower_bound(ghosts.begin(), ghosts.end(), columns[entry] - given.base);
    parts.remote.columns.push_back(static_cast<int>(ghost - ghosts.begin()));
  }
  return parts;
}

}  // namespace spgpu::mpi
