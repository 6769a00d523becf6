#include "bench/peers/peer_formats.hpp"

#include <climits>

#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu::bench {
namespace {

constexpr int sliceRows = 32;
constexpr int64_t mostPadding = 3;
constexpr int largestBlock = 16;

/// Values are moved as words, whatever their type.
struct Source {
  explicit Source(const client::UploadedCsr& workload)
      : rows(workload.host.rows),
        words(sizeOf(workload.type) / 4),
        offsets(reinterpret_cast<const int*>(workload.offsets.data())),
        columns(workload.columns.data()),
        values(reinterpret_cast<const uint32_t*>(workload.values.data())) {}

  [[nodiscard]] SPGPU_INLINE int length(int64_t row) const {
    return row < rows ? offsets[row + 1] - offsets[row] : 0;
  }
  SPGPU_INLINE void copyValue(int64_t entry, unsigned char* destination, int64_t slot) const {
    for (int word = 0; word < words; ++word) {
      reinterpret_cast<uint32_t*>(destination)[slot * words + word] = values[entry * words + word];
    }
  }

  int rows;
  int words;
  const int* offsets;
  const int* columns;
  const uint32_t* values;
};

bool hasBlocks(const client::UploadedCsr& workload, int size) {
  const Source source(workload);
  if (source.rows % size != 0 || workload.host.cols % size != 0) return false;
  const auto breaksBlocks = [=] SPGPU_HOST_DEVICE(int64_t row) {
    const int64_t top = row - row % size;
    if (source.length(row) % size != 0 || source.length(row) != source.length(top)) return true;
    for (int rank = 0; rank < source.length(row); ++rank) {
      const int corner = source.columns[source.offsets[top] + rank - rank % size];
      const int column = source.columns[source.offsets[row] + rank];
      if (corner % size != 0 || column != corner + rank % size) return true;
    }
    return false;
  };
  return findFirst(workload.queue, source.rows, breaksBlocks) == source.rows;
}

}  // namespace

std::optional<PeerArrays> toSlicedEll(const client::UploadedCsr& workload) {
  const Queue& queue = workload.queue;
  const Source source(workload);
  const int64_t slices = divideUp(source.rows, sliceRows);
  const Buffer<int64_t> sizes(queue, slices + 1);
  int64_t* starts = sizes.data();
  forEach(queue, slices, [=] SPGPU_HOST_DEVICE(int64_t slice) {
    int64_t longest = 0;
    for (int lane = 0; lane < sliceRows; ++lane) {
      longest = greater<int64_t>(longest, source.length(slice * sliceRows + lane));
    }
    starts[slice] = longest * sliceRows;
  });
  const int64_t slots = sizesToOffsets(queue, starts, slices);
  if (slots > mostPadding * workload.host.entries || slots > INT_MAX) return {};

  PeerArrays arrays{sliceRows,
                    {queue, slices + 1},
                    Buffer<int>::filled(queue, slots, 0xff),
                    Bytes::filled(queue, slots * sizeOf(workload.type), 0)};
  int* offsets = arrays.offsets.data();
  int* columns = arrays.columns.data();
  unsigned char* values = arrays.values.data();
  forEach(queue, slices + 1,
          [=] SPGPU_HOST_DEVICE(int64_t slice) { offsets[slice] = starts[slice]; });
  forEach(queue, source.rows, [=] SPGPU_HOST_DEVICE(int64_t row) {
    for (int rank = 0; rank < source.length(row); ++rank) {
      const int64_t slot = starts[row / sliceRows] + rank * sliceRows + row % sliceRows;
      columns[slot] = source.columns[source.offsets[row] + rank];
      source.copyValue(source.offsets[row] + rank, values, slot);
    }
  });
  queue.wait();
  return arrays;
}

std::optional<PeerArrays> toBsr(const client::UploadedCsr& workload) {
  int size = largestBlock;
  while (size > 1 && !hasBlocks(workload, size)) --size;
  if (size == 1) return {};

  const Queue& queue = workload.queue;
  const Source source(workload);
  const int area = size * size;
  PeerArrays arrays{size,
                    {queue, source.rows / size + 1},
                    {queue, workload.host.entries / area},
                    {queue, workload.values.size()}};
  int* offsets = arrays.offsets.data();
  int* columns = arrays.columns.data();
  unsigned char* values = arrays.values.data();
  forEach(queue, arrays.offsets.size(),
          [=] SPGPU_HOST_DEVICE(int64_t row) { offsets[row] = source.offsets[row * size] / area; });
  forEach(queue, source.rows, [=] SPGPU_HOST_DEVICE(int64_t row) {
    for (int rank = 0; rank < source.length(row); ++rank) {
      const int64_t entry = source.offsets[row] + rank;
      const int64_t block = offsets[row / size] + rank / size;
      const int64_t within = row % size * size + rank % size;
      if (within == 0) columns[block] = source.columns[entry] / size;
      source.copyValue(entry, values, block * area + within);
    }
  });
  return arrays;
}

}  // namespace spgpu::bench
