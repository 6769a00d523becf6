#include "formats/long_rows.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

struct PiecePolicy {
  // A small product is over in microseconds, so none of its pieces may take long. In a large
  // one, long pieces need fewer partial sums.
  static constexpr int64_t shortest = 256;
  static constexpr int64_t longest = 1024;
  static constexpr int64_t piecesToFillDevice = 16384;
};

/// Row by row, the pieces that run together would sweep all of x many times over. In this order
/// they read one stretch of it, which the cache can hold. A whole row stays with its neighbours.
Buffer<Piece> inOrderOfColumns(const Queue& queue, const PatternView& pattern,
                               const LongRows& longRows) {
  const Piece* pieces = longRows.pieces.data();
  const int64_t pieceLength = longRows.pieceLength;
  Buffer<uint64_t> keys(queue, longRows.pieces.size());
  uint64_t* key = keys.data();
  forEach(queue, keys.size(), [=] SPGPU_HOST_DEVICE(int64_t index) {
    const Piece piece = pieces[index];
    const int64_t middle = pattern.offsets[piece.row] + piece.rank * pieceLength + piece.length / 2;
    key[index] = piece.siblings > 1 ? pattern.columns[middle]
                                    : int64_t{piece.row} * pattern.cols / pattern.rows;
  });
  const Buffer<int64_t> origins = sortKeys(queue, keys, bitsFor(pattern.cols));
  Buffer<Piece> ordered(queue, keys.size());
  const int64_t* origin = origins.data();
  Piece* target = ordered.data();
  forEach(queue, ordered.size(),
          [=] SPGPU_HOST_DEVICE(int64_t index) { target[index] = pieces[origin[index]]; });
  return ordered;
}

}  // namespace

int pieceLengthFor(int64_t entries) {
  return static_cast<int>(
      std::clamp(int64_t{1} << bitsFor(entries / PiecePolicy::piecesToFillDevice),
                 PiecePolicy::shortest, PiecePolicy::longest));
}

LongRows cutLongRows(const Queue& queue, const PatternView& pattern, const uint32_t* masks,
                     PieceEntries placement) {
  const int64_t pieceLength = pieceLengthFor(pattern.entries);
  const int64_t bands = bandCount(pattern.rows);
  const Buffer<int64_t> counts(queue, 3 * (bands + 1));
  int64_t* pieceStarts = counts.data();
  int64_t* partialStarts = pieceStarts + bands + 1;
  int64_t* entryStarts = partialStarts + bands + 1;

  const auto count = [=] SPGPU_HOST_DEVICE(int64_t band) {
    pieceStarts[band] = partialStarts[band] = entryStarts[band] = 0;
    for (int lane = 0; lane < bandRows; ++lane) {
      if (!hasBit(masks[band], lane)) continue;
      const int64_t length = pattern.length(band * bandRows + lane);
      const int64_t siblings = divideUp(length, pieceLength);
      pieceStarts[band] += siblings;
      partialStarts[band] += siblings > 1 ? siblings : 0;
      entryStarts[band] += length;
    }
  };
  forEach(queue, bands, count, bandRows);
  LongRows longRows{{queue, sizesToOffsets(queue, pieceStarts, bands)},
                    static_cast<int>(sizesToOffsets(queue, partialStarts, bands)),
                    static_cast<int>(pieceLength),
                    sizesToOffsets(queue, entryStarts, bands)};

  Piece* pieces = longRows.pieces.data();
  const auto cut = [=] SPGPU_HOST_DEVICE(int64_t band) {
    Piece* next = pieces + pieceStarts[band];
    auto partial = static_cast<int>(partialStarts[band]);
    int64_t packed = entryStarts[band];
    for (int lane = 0; lane < bandRows; ++lane) {
      if (!hasBit(masks[band], lane)) continue;
      const auto row = static_cast<int>(band * bandRows + lane);
      const int64_t length = pattern.length(row);
      const int64_t first = placement == PieceEntries::packed ? packed : pattern.offsets[row];
      const auto siblings = static_cast<int>(divideUp(length, pieceLength));
      const auto part = static_cast<int>(next - pieces);
      for (int rank = 0; rank < siblings; ++rank) {
        const int64_t skipped = rank * pieceLength;
        const auto size = static_cast<int>(lesser(pieceLength, length - skipped));
        *next++ = {first + skipped, size, row, rank, siblings, partial, part};
      }
      partial += siblings > 1 ? siblings : 0;
      packed += length;
    }
  };
  forEach(queue, bands, cut, bandRows);
  if (longRows.partials > 0) longRows.pieces = inOrderOfColumns(queue, pattern, longRows);
  return longRows;
}

}  // namespace spgpu
