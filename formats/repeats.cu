#include "formats/repeats.hpp"

#include <algorithm>

#include "formats/entries.hpp"
#include "formats/feed_reader.hpp"
#include "runtime/primitives.hpp"
#include "runtime/team.hpp"

namespace spgpu {
namespace {

struct RepeatPolicy {
  static constexpr int samples = 1024;
  static constexpr int mostHashedEntries = 256;  ///< Longer rows are never coded.
  static constexpr int placesPerRow = 4;
  static constexpr int entriesPerLane = 6;
};

struct RowHashes {
  uint64_t offsets;
  uint64_t values;  ///< With the offsets, and never 0.
};

struct Rows {
  PatternView pattern;
  EntryReader values;

  /// A sum over the entries, so that lanes can share them.
  [[nodiscard]] SPGPU_INLINE RowHashes hash(const Team& team, int64_t row) const {
    const int64_t first = pattern.offsets[row];
    const int64_t end =
        first + lesser<int64_t>(pattern.length(row), RepeatPolicy::mostHashedEntries);
    RowHashes hashes{};
    team.each(first, end, [&](int64_t entry) {
      const ComplexDouble value = values[entry];
      const uint64_t offset = scramble(pattern.columns[entry] - row);
      hashes.offsets += offset;
      hashes.values += scramble(offset ^ bitsOf(value.real) ^
                                (value.imaginary != 0 ? scramble(bitsOf(value.imaginary)) : 0));
    });
    return {team.sum(hashes.offsets), team.sum(hashes.values) | 1};
  }

  /// In this lane's share.
  [[nodiscard]] SPGPU_INLINE bool areSame(const Team& team, int64_t row, int64_t other) const {
    bool areSame = pattern.length(row) == pattern.length(other);
    const int64_t shift = pattern.offsets[other] - pattern.offsets[row];
    team.each(pattern.offsets[row], areSame ? pattern.offsets[row + 1] : 0, [&](int64_t entry) {
      areSame &= pattern.columns[entry] - row == pattern.columns[entry + shift] - other;
      areSame &= haveSameBits(values[entry], values[entry + shift]);
    });
    return areSame;
  }
};

/// An open hash table, from the hash of a row to the first row that has it.
struct FirstRows {
  struct Place {
    uint64_t hash;
    int64_t fromEnd;
  };

  Place* places;  ///< A power of 2 of them, all zero at first.
  uint64_t mask;
  int64_t rows;
  int most;

  /// Gives up once `taken` is over the most, so it ends even if the table is full.
  SPGPU_INLINE void insert(uint64_t hash, int64_t row, int64_t& taken) const {
    for (uint64_t probe = hash >> 1; peek(&taken) <= most; ++probe) {
      Place& place = places[probe & mask];
      uint64_t found = peek(&place.hash);
      if (found == 0) found = claim(&place.hash, hash);
      if (found == 0) atomicIncrease(&taken, 1);
      if (found == 0 || found == hash) return atomicRaise(&place.fromEnd, rows - row);
    }
  }

  SPGPU_INLINE int64_t operator[](uint64_t hash) const {
    uint64_t probe = hash >> 1;
    while (places[probe & mask].hash != hash) ++probe;
    return rows - places[probe & mask].fromEnd;
  }

 private:
  template <class Word>
  SPGPU_INLINE static Word peek(const Word* word) {
#ifdef __CUDA_ARCH__
    return *static_cast<const volatile Word*>(word);
#else
    return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
  }

  /// Writes the word if it is 0, and returns what it was.
  SPGPU_INLINE static uint64_t claim(uint64_t* word, uint64_t hash) {
#ifdef __CUDA_ARCH__
    return atomicCAS(reinterpret_cast<unsigned long long*>(word), 0, hash);
#else
    return __sync_val_compare_and_swap(word, 0, hash);
#endif
  }
};

double repeatedShare(std::vector<uint64_t> hashes) {
  std::sort(hashes.begin(), hashes.end());
  const auto repeats = hashes.end() - std::unique(hashes.begin(), hashes.end());
  return static_cast<double>(repeats) / static_cast<double>(hashes.size());
}

}  // namespace

bool hasUniformValues(const Queue& queue, const PatternView& pattern, const EntryValues& values) {
  const EntryReader reader(values);
  const auto isLikeFirst = [=] SPGPU_HOST_DEVICE(int64_t /*row*/, int64_t entry) {
    return haveSameBits(reader[entry], reader[0]) && isFinite(reader[0]);
  };
  return pattern.entries > 1 && allEntriesPass(queue, pattern, isLikeFirst);
}

Repetition measureRepetition(const Queue& queue, const PatternView& pattern,
                             const EntryValues& values) {
  constexpr int samples = RepeatPolicy::samples;
  const Rows rows{pattern, EntryReader(values)};
  const Buffer<uint64_t> hashes(queue, int64_t{2} * samples);
  uint64_t* hash = hashes.data();
  const auto measure = [=] SPGPU_HOST_DEVICE(int64_t sample) {
    const RowHashes found =
        rows.hash({0, 1, nullptr}, static_cast<int64_t>(scramble(sample) % pattern.rows));
    hash[sample] = found.offsets;
    hash[samples + sample] = found.values;
  };
  forEach(queue, samples, measure, bandRows);
  std::vector<uint64_t> all(hashes.size());
  copyBytes(queue, all.data(), hash, hashes.bytes());
  return {repeatedShare({all.begin(), all.begin() + samples}),
          repeatedShare({all.begin() + samples, all.end()})};
}

std::optional<DistinctRows> findDistinctRows(const Queue& queue, const PatternView& pattern,
                                             const EntryValues& values, int most) {
  const Rows rows{pattern, EntryReader(values)};
  const Buffer<uint64_t> hashes(queue, pattern.rows);
  uint64_t* hash = hashes.data();
  const TeamShape shape{
      lanesFor(pattern.entries / greater(pattern.rows, 1) / RepeatPolicy::entriesPerLane)};
  forEachTeam(queue, pattern.rows, shape, [=] SPGPU_HOST_DEVICE(const Team& team, int64_t row) {
    const uint64_t found = rows.hash(team, row).values;
    if (team.leads()) hash[row] = found;
  });

  const int64_t size = int64_t{RepeatPolicy::placesPerRow} << bitsFor(most);
  const auto places = Buffer<FirstRows::Place>::filled(queue, size, 0);
  const FirstRows firstOf{places.data(), static_cast<uint64_t>(size - 1), pattern.rows, most};
  const auto insert = [=] SPGPU_HOST_DEVICE(int64_t row, int64_t & taken) {
    // Most rows are like the one before, and would only queue for the same place.
    if (row == 0 || hash[row] != hash[row - 1]) firstOf.insert(hash[row], row, taken);
  };
  if (tally<int64_t>(queue, pattern.rows, insert) > most) return {};

  const Buffer<int64_t> ranks(queue, int64_t{pattern.rows} + 1);
  int64_t* rank = ranks.data();
  forEach(queue, pattern.rows,
          [=] SPGPU_HOST_DEVICE(int64_t row) { rank[row] = firstOf[hash[row]] == row ? 1 : 0; });
  DistinctRows distinct{{queue, sizesToOffsets(queue, rank, pattern.rows)}, {queue, pattern.rows}};
  int* firsts = distinct.firsts.data();
  uint16_t* codes = distinct.codes.data();
  const auto collisions = Buffer<int>::filled(queue, 1, 0);
  int* collides = collisions.data();
  forEachTeam(queue, pattern.rows, shape, [=] SPGPU_HOST_DEVICE(const Team& team, int64_t row) {
    const int64_t first = firstOf[hash[row]];
    if (!rows.areSame(team, row, first)) relaxedStore(collides, 1);
    if (!team.leads()) return;
    codes[row] = static_cast<uint16_t>(rank[first]);
    if (first == row) firsts[rank[row]] = static_cast<int>(row);
  });
  if (fetch(queue, collides) != 0) return {};
  return distinct;
}

}  // namespace spgpu
