#include "algebra/sum.hpp"
#include "formats/canonical.hpp"
#include "formats/entries.hpp"
#include "graph/compression.hpp"
#include "runtime/hash.hpp"
#include "runtime/parallel.hpp"
#include "runtime/primitives.hpp"

namespace spgpu::graph {
namespace {

int64_t meanLength(const PatternView& a) {
  return 1 + a.entries / greater(a.rows, 1);
}

/// If the triangles have equally many entries, only one needs to find its mirror images.
bool isSymmetric(const Queue& queue, const PatternView& a) {
  const auto addSurplus = [=] SPGPU_HOST_DEVICE(int64_t row, int64_t & surplus) {
    const auto from = [&](int64_t column) {
      return lowerBound(a.columns, a.offsets[row], a.offsets[row + 1], static_cast<int>(column));
    };
    const int64_t own = (from(row) - a.offsets[row]) - (a.offsets[row + 1] - from(row + 1));
    if (own != 0) atomicIncrease(&surplus, own);
  };
  const auto hasMirror = [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    return a.columns[entry] >= row || entryAt(a, a.columns[entry], static_cast<int>(row)) >= 0;
  };
  return tally<int64_t>(queue, a.rows, addSurplus) == 0 &&
         firstEntryToFail(queue, a, hasMirror) == a.entries;
}

/// For two rows that are neighbours. Either may lack its diagonal.
SPGPU_INLINE bool haveOnePattern(const PatternView& a, int one, int other) {
  const auto skipBoth = [&](int64_t entry, int row) {
    while (entry < a.offsets[row + 1] && (a.columns[entry] == one || a.columns[entry] == other))
      ++entry;
    return entry;
  };
  for (int64_t first = a.offsets[one], second = a.offsets[other];; ++first, ++second) {
    first = skipBoth(first, one);
    second = skipBoth(second, other);
    const bool isAtEnd = first == a.offsets[one + 1];
    if (isAtEnd != (second == a.offsets[other + 1])) return false;
    if (isAtEnd) return true;
    if (a.columns[first] != a.columns[second]) return false;
  }
}

/// For each row, the first one with its pattern.
Buffer<int> findLeaders(const Queue& queue, const PatternView& a) {
  const Buffer<uint64_t> hashBuffer(queue, a.rows);
  Buffer<int> leaderBuffer(queue, a.rows);
  uint64_t* hashes = hashBuffer.data();
  int* leaders = leaderBuffer.data();
  const auto hash = [=] SPGPU_HOST_DEVICE(int64_t row) {
    uint64_t sum = scramble(row);
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry)
      sum += a.columns[entry] != row ? scramble(a.columns[entry]) : 0;
    hashes[row] = sum;
  };
  const auto lead = [=] SPGPU_HOST_DEVICE(int64_t row) {
    leaders[row] = static_cast<int>(row);
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const int other = a.columns[entry];
      if (other >= row) return;
      if (hashes[other] != hashes[row] || !haveOnePattern(a, static_cast<int>(row), other))
        continue;
      leaders[row] = other;
      return;
    }
  };
  forEach(queue, a.rows, hash, meanLength(a));
  forEach(queue, a.rows, lead, meanLength(a));
  return leaderBuffer;
}

template <class T>
Array<T> download(const Queue& queue, const Buffer<T>& buffer) {
  Array<T> copy(buffer.size());
  // All threads touch its pages, which would take one thread longer than the copy.
  fillBytes({}, copy.data(), 0, buffer.bytes());
  copyBytes(queue, copy.data(), buffer.data(), buffer.bytes());
  return copy;
}

/// The vertices, and the edges between their leaders.
struct Quotient {
  PatternView a;
  const int* leaders;
  int64_t* numbers;  ///< Of the leaders.

  [[nodiscard]] SPGPU_INLINE bool leads(int64_t row) const { return leaders[row] == row; }

  /// Returns how many, and lists them unless that is null.
  SPGPU_INLINE int listNeighbours(int64_t row, int* list) const {
    int count = 0;
    for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const int other = a.columns[entry];
      if (other == row || !leads(other)) continue;
      if (list != nullptr) list[count] = static_cast<int>(numbers[other]);
      ++count;
    }
    return count;
  }
};

CompressedGraph compressSymmetric(const Queue& queue, const PatternView& a) {
  const Buffer<int> leaders = findLeaders(queue, a);
  const Buffer<int64_t> numbers(queue, int64_t{a.rows} + 1);
  const Quotient quotient{a, leaders.data(), numbers.data()};
  forEach(queue, a.rows,
          [=] SPGPU_HOST_DEVICE(int64_t row) { quotient.numbers[row] = quotient.leads(row); });
  const int64_t size = sizesToOffsets(queue, numbers.data(), a.rows);

  const Buffer<int64_t> offsets(queue, size + 1);
  const Buffer<int> vertices(queue, a.rows);
  int64_t* offsetOf = offsets.data();
  int* vertexOf = vertices.data();
  const auto count = [=] SPGPU_HOST_DEVICE(int64_t row) {
    vertexOf[row] = static_cast<int>(quotient.numbers[quotient.leaders[row]]);
    if (quotient.leads(row)) offsetOf[vertexOf[row]] = quotient.listNeighbours(row, nullptr);
  };
  forEach(queue, a.rows, count, meanLength(a));
  const Buffer<int> adjacency(queue, sizesToOffsets(queue, offsetOf, size));
  int* lists = adjacency.data();
  const auto list = [=] SPGPU_HOST_DEVICE(int64_t row) {
    if (quotient.leads(row)) quotient.listNeighbours(row, lists + offsetOf[vertexOf[row]]);
  };
  forEach(queue, a.rows, list, meanLength(a));

  const auto vertexCount = static_cast<int>(size);
  CompressedGraph result{
      {download(queue, offsets), Array<int>(size), download(queue, adjacency), Array<int>(size)},
      {download(queue, vertices), vertexCount}};
  Graph& graph = result.graph;
  forEachOnHost(size, [&](int64_t vertex) {
    graph.degrees[vertex] = static_cast<int>(graph.starts[vertex + 1] - graph.starts[vertex]);
    graph.weights[vertex] = result.rows[static_cast<int>(vertex)].size();
  });
  return result;
}

}  // namespace

CompressedGraph compress(const Queue& queue, const PatternView& pattern) {
  if (isSymmetric(queue, pattern)) return compressSymmetric(queue, pattern);
  const Pattern both =
      addPatterns(queue, pattern, transpose(queue, pattern).pattern.view(), Type::realFloat);
  CompressedGraph compressed = compressSymmetric(queue, both.view());
  compressed.hasAddedArcs = true;
  return compressed;
}

}  // namespace spgpu::graph
