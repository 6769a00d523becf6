#include "formats/symmetry.hpp"

#include "formats/entries.hpp"
#include "formats/feed_reader.hpp"

namespace spgpu {
namespace {

SPGPU_INLINE int64_t mirrorOf(const PatternView& pattern, int64_t row, int64_t entry) {
  return entryAt(pattern, pattern.columns[entry], static_cast<int>(row));
}

struct ValuesMatch {
  EntryReader values;
  Symmetry symmetry;
  Equality equality;

  SPGPU_INLINE bool operator()(int64_t entry, int64_t mirror) const {
    const ComplexDouble own = values[entry];
    const ComplexDouble other =
        symmetry == Symmetry::hermitian ? mirrorImage(values[mirror]) : values[mirror];
    return areEqual(own.real, other.real) && areEqual(own.imaginary, other.imaginary);
  }

  [[nodiscard]] SPGPU_INLINE bool areEqual(double left, double right) const {
    if (equality == Equality::ofBits) return bitsOf(left) == bitsOf(right);
    return left == right || (std::isnan(left) && std::isnan(right));
  }
};

struct IsMirrored {
  PatternView pattern;
  ValuesMatch match;

  SPGPU_INLINE bool operator()(int64_t row, int64_t entry) const {
    const int64_t mirror = mirrorOf(pattern, row, entry);
    return mirror >= 0 && match(entry, mirror);
  }
};

struct Coordinates {
  int64_t row;
  int64_t column;
  int64_t mirror;
};

Coordinates locate(const Queue& queue, const PatternView& pattern, int64_t entry) {
  return tally<Coordinates>(queue, 1, [=] SPGPU_HOST_DEVICE(int64_t, Coordinates & found) {
    const int64_t row = rowOfEntry(pattern, entry);
    found = {row, pattern.columns[entry], mirrorOf(pattern, row, entry)};
  });
}

const char* declaration(Symmetry symmetry) {
  return symmetry == Symmetry::hermitian ? "symmetry=hermitian, but " : "symmetry=symmetric, but ";
}

const char* relation(Symmetry symmetry, Type type) {
  return symmetry == Symmetry::hermitian && isComplexType(type)
             ? " is not exactly the conjugate of "
             : " is not exactly equal to ";
}

}  // namespace

Symmetry findSymmetry(const Queue& queue, const PatternView& pattern, const EntryValues& values,
                      Equality equality) {
  if (pattern.rows != pattern.cols) return Symmetry::unknown;
  const auto holds = [&](Symmetry symmetry) {
    return allEntriesPass(queue, pattern,
                          IsMirrored{pattern, {EntryReader(values), symmetry, equality}});
  };
  if (holds(Symmetry::symmetric)) return Symmetry::symmetric;
  return isComplexType(values.input.type) && holds(Symmetry::hermitian) ? Symmetry::hermitian
                                                                        : Symmetry::unknown;
}

void requireSymmetry(const Queue& queue, const PatternView& pattern, const EntryValues& values,
                     Symmetry symmetry) {
  require(pattern.rows == pattern.cols, declaration(symmetry), "A has ", pattern.rows, " rows and ",
          pattern.cols, " columns");
  const int64_t entry = firstEntryToFail(
      queue, pattern, IsMirrored{pattern, {EntryReader(values), symmetry, Equality::ofNumbers}});
  if (entry == pattern.entries) return;
  const auto [row, column, mirror] = locate(queue, pattern, entry);
  const std::string own = text(declaration(symmetry), "the entry in row ", row, ", column ", column,
                               " (counted from 0)");
  require(mirror >= 0, own, " has none across the diagonal; give both triangles");
  require(mirror != entry, own, " is not real");
  fail(Status::invalidArgument, own, relation(symmetry, values.input.type),
       "the one across the diagonal");
}

Buffer<int64_t> findMirrors(const Queue& queue, const PatternView& pattern) {
  Buffer<int64_t> mirrors(queue, pattern.entries);
  int64_t* mirror = mirrors.data();
  forEachEntry(queue, pattern, [=] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
    mirror[entry] = mirrorOf(pattern, row, entry);
  });
  return mirrors;
}

void requireSymmetry(const Queue& queue, const Buffer<int64_t>& mirrors, const EntryValues& values,
                     Symmetry symmetry) {
  const ValuesMatch match{EntryReader(values), symmetry, Equality::ofNumbers};
  const int64_t* mirror = mirrors.data();
  const int64_t entry = findFirst(queue, mirrors.size(), [=] SPGPU_HOST_DEVICE(int64_t index) {
    return mirror[index] >= index && !match(index, mirror[index]);
  });
  if (entry == mirrors.size()) return;
  using Positions = std::array<int64_t, 2>;
  const auto [own, other] =
      tally<Positions>(queue, 1, [=] SPGPU_HOST_DEVICE(int64_t, Positions & found) {
        found = {match.values.firstInputOf(entry), match.values.firstInputOf(mirror[entry])};
      });
  require(own != other, declaration(symmetry), "values[", own, "] is on the diagonal and not real");
  fail(Status::invalidArgument, declaration(symmetry), "values[", own, "]",
       relation(symmetry, values.input.type), "values[", other, "], across the diagonal");
}

}  // namespace spgpu
