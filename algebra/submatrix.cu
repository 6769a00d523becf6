#include "algebra/submatrix.hpp"

#include "algebra/rows.cuh"

namespace spgpu {
namespace {

struct IsInside {
  const int* columns;
  const int* rowPlaces;
  const int* columnPlaces;

  SPGPU_INLINE bool operator()(int row, int64_t entry) const {
    return rowPlaces[row] >= 0 && columnPlaces[columns[entry]] >= 0;
  }
};

template <class T>
struct WriteFactor {
  const double* factors;
  T* values;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    values[row] = fromParts<T>(factors != nullptr ? factors[row] : 1, 0.0);
  }
};

}  // namespace

Subset Subset::of(const Queue& queue, const Buffer<uint8_t>& flags, uint8_t wanted) {
  const uint8_t* flag = flags.data();
  const Buffer<int64_t> counts(queue, flags.size() + 1);
  int64_t* before = counts.data();
  forEach(queue, flags.size(),
          [=] SPGPU_HOST_DEVICE(int64_t index) { before[index] = flag[index] == wanted ? 1 : 0; });
  Subset subset{{queue, sizesToOffsets(queue, before, flags.size())}, {queue, flags.size()}};
  int* members = subset.members.data();
  int* places = subset.places.data();
  forEach(queue, flags.size(), [=] SPGPU_HOST_DEVICE(int64_t index) {
    places[index] = flag[index] == wanted ? static_cast<int>(before[index]) : -1;
    if (flag[index] == wanted) members[before[index]] = static_cast<int>(index);
  });
  return subset;
}

Csr submatrix(const Queue& queue, const CsrRef& a, const Subset& rows, const Subset& columns) {
  const IsInside isInside{a.pattern.columns, rows.places.data(), columns.places.data()};
  // This still has the other rows, which are empty.
  Pattern padded = select(queue, a.pattern, isInside, columns.places.data());
  const int64_t entries = padded.columns.size();
  Bytes values(queue, entries * sizeOf(a.values.type));
  withWorkType(a.values.type, [&](auto zero) {
    using T = decltype(zero);
    forEachSelected(queue, a.pattern, isInside, padded.view(),
                    CopyValue<T>{a.as<T>().values, elementsOf<T>(values)});
  });
  const int count = rows.size();
  Pattern pattern{count, columns.size(), {queue, int64_t{count} + 1}, std::move(padded.columns)};
  const int* members = rows.members.data();
  const int64_t* from = padded.offsets.data();
  int64_t* to = pattern.offsets.data();
  forEach(queue, int64_t{count} + 1, [=] SPGPU_HOST_DEVICE(int64_t row) {
    to[row] = row < count ? from[members[row]] : entries;
  });
  return {std::move(pattern), a.values.type, std::move(values)};
}

Csr gatherMatrix(const Queue& queue, Type type, const Buffer<int>& sources, int length,
                 const double* factors) {
  Csr gather{diagonalPattern(queue, static_cast<int>(sources.size())), type,
             Bytes(queue, sources.size() * sizeOf(type))};
  gather.pattern.cols = length;
  copyBytes(queue, gather.pattern.columns.data(), sources.data(), sources.bytes());
  withType(type, [&](auto zero) {
    using T = decltype(zero);
    forEach(queue, sources.size(), WriteFactor<T>{factors, elementsOf<T>(gather.values)});
  });
  return gather;
}

}  // namespace spgpu
