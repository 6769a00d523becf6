// From a file's entries to CSR, with no memory but theirs and its own. Each thread owns some rows
// and looks at all entries, which keeps the file's order within a row.
#include <omp.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "io/entries.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

constexpr int64_t entriesWorthAThread = 1 << 16;
constexpr int mostOwners = 16;
/// Until the rows are sorted, a mirrored entry's column is kept as its complement. This is neither.
constexpr int mergedAway = INT_MIN;

int trueColumn(int column) {
  return column < 0 ? ~column : column;
}

template <class T>
class Assembler {
 public:
  explicit Assembler(const Header& header)
      : header_(header),
        owners_(static_cast<int>(std::clamp<int64_t>(header.entries / entriesWorthAThread, 1,
                                                     std::min(omp_get_max_threads(), mostOwners)))),
        offsets_(Buffer<int64_t>::filled(Queue{}, int64_t{header.rows} + 2, 0)) {}

  /// offsets_[row + 1] starts as the row's first place, and ends as its end.
  void distribute(std::vector<Slab>& slabs) {
    std::vector<int64_t> bounds(owners_ + 1);
    for (int owner = 0; owner <= owners_; ++owner)
      bounds[owner] = int64_t{header_.rows} * owner / owners_;
    for (const Slab& slab : slabs) {
      visit(slab, bounds,
            [&](int row, int /*column*/, int64_t /*entry*/) { ++offsets_[row + int64_t{1}]; });
    }
    const int64_t count = sizesToOffsets(Queue{}, offsets_.data() + 1, header_.rows);
    columns_ = {Queue{}, count};
    values_ = {Queue{}, count * int64_t{sizeof(T)}};
    for (Slab& slab : slabs) {
      visit(slab, bounds, [&](int row, int column, int64_t entry) {
        const int64_t place = offsets_[row + int64_t{1}]++;
        columns_[place] = column;
        values()[place] = valueOf(slab, entry, column < 0);
      });
      slab = {};
    }
  }

  Csr finish(const Place& file) {
    int64_t merged = 0;
    int64_t clash = INT64_MAX;
    bool lacksMemory = false;
#pragma omp parallel for schedule(dynamic, 1024) reduction(+ : merged) reduction(min : clash) reduction(|| : lacksMemory) if (owners_ > 1)
    for (int row = 0; row < header_.rows; ++row) {
      try {
        merged += tidy(row, clash);
      } catch (const std::bad_alloc&) {
        lacksMemory = true;
      }
    }
    if (lacksMemory) throw std::bad_alloc();
    if (clash != INT64_MAX) {
      // The file might mean either their sum or a full matrix.
      const int64_t row = clash % header_.cols + 1;
      const int64_t column = clash / header_.cols + 1;
      file.failInFile("the ", nameOf(header_.symmetry), " file stores both (", row, ',', column,
                      ") and (", column, ',', row, "); keep one triangle, or call it general");
    }
    if (merged > 0) compact(columns_.size() - merged);
    offsets_.shorten(int64_t{header_.rows} + 1);
    return {{header_.rows, header_.cols, std::move(offsets_), std::move(columns_)},
            typeOf<T>,
            std::move(values_)};
  }

 private:
  [[nodiscard]] T* values() const {
    return reinterpret_cast<T*>(values_.data());
  }

  /// Calls take(row, column, entry) on the thread that owns the row.
  template <class Take>
  void visit(const Slab& slab, const std::vector<int64_t>& bounds, const Take& take) const {
    const bool mirrors = header_.symmetry != FileSymmetry::general;
#pragma omp parallel for if (owners_ > 1)
    for (int owner = 0; owner < owners_; ++owner) {
      const auto owns = [first = bounds[owner], end = bounds[owner + 1]](int row) {
        return row >= first && row < end;
      };
      for (int64_t entry = 0; entry < slab.count; ++entry) {
        const Position position = slab.positions[entry];
        if (owns(position.row)) take(position.row, position.column, entry);
        if (mirrors && owns(position.column) && position.column != position.row)
          take(position.column, ~position.row, entry);
      }
    }
  }

  [[nodiscard]] T valueOf(const Slab& slab, int64_t entry, bool isMirrored) const {
    if (header_.field == Field::pattern) return fromParts<T>(1, 0);
    const T value = reinterpret_cast<const T*>(slab.parts.data())[entry];
    if (!isMirrored) return value;
    return header_.symmetry == FileSymmetry::skew
               ? -value
               : conjugateIf(header_.symmetry == FileSymmetry::hermitian, value);
  }

  /// Sorts the row and sums its duplicates, and returns how many those were. Lowers `clash` to
  /// the row-major place of an entry that is stored in both triangles.
  int64_t tidy(int row, int64_t& clash) const {
    int* first = columns_.data() + offsets_[row];
    int* end = columns_.data() + offsets_[row + int64_t{1}];
    const auto isDisorder = [](int left, int right) {
      return trueColumn(left) >= trueColumn(right);
    };
    if (std::adjacent_find(first, end, isDisorder) == end) {
      std::transform(first, end, first, trueColumn);
      return 0;
    }
    T* value = values() + offsets_[row];
    std::vector<std::pair<int, T>> entries(end - first);
    for (size_t index = 0; index < entries.size(); ++index)
      entries[index] = {first[index], value[index]};
    std::stable_sort(entries.begin(), entries.end(), [](const auto& left, const auto& right) {
      return trueColumn(left.first) < trueColumn(right.first);
    });
    int64_t kept = 0;
    for (size_t index = 0; index < entries.size(); ++index) {
      const int column = trueColumn(entries[index].first);
      if (kept == 0 || first[kept - 1] != column) {
        first[kept] = column;
        value[kept++] = entries[index].second;
        continue;
      }
      value[kept - 1] = value[kept - 1] + entries[index].second;
      if (entries[index].first != entries[index - 1].first)
        clash = std::min(clash, int64_t{row} * header_.cols + column);
    }
    std::fill(first + kept, end, mergedAway);
    return end - first - kept;
  }

  void compact(int64_t count) {
    int64_t kept = 0;
    for (int64_t row = 0, place = 0; row < header_.rows; ++row) {
      for (; place < offsets_[row + 1]; ++place) {
        if (columns_[place] == mergedAway) continue;
        columns_[kept] = columns_[place];
        values()[kept++] = values()[place];
      }
      offsets_[row + 1] = kept;
    }
    columns_.shorten(count);
    values_.shorten(count * int64_t{sizeof(T)});
  }

  const Header& header_;
  int owners_;
  Buffer<int64_t> offsets_;
  Buffer<int> columns_;
  Bytes values_;
};

template <class T>
Csr assembleAs(std::vector<Slab>& slabs, const Header& header, const Place& file) {
  Assembler<T> assembler(header);
  assembler.distribute(slabs);
  return assembler.finish(file);
}

}  // namespace

Csr assemble(std::vector<Slab> slabs, const Header& header, const Place& file) {
  if (header.field == Field::complex) return assembleAs<ComplexDouble>(slabs, header, file);
  return assembleAs<double>(slabs, header, file);
}

}  // namespace spgpu
