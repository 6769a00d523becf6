// Reads values through the maps of a feed, within a parallel loop.
#pragma once

#include <cstring>

#include "formats/feed.hpp"

namespace spgpu {

/// The conjugate, in which a real value stays the same to the bit.
template <class T>
SPGPU_INLINE T mirrorImage(T value) {
  return fromParts<T>(realPart(value), 0 - imaginaryPart(value));
}

/// Unlike ==, it tells the two zeros apart and finds a NaN equal to itself.
SPGPU_INLINE uint64_t bitsOf(double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

SPGPU_INLINE bool haveSameBits(ComplexDouble left, ComplexDouble right) {
  return bitsOf(left.real) == bitsOf(right.real) &&
         bitsOf(left.imaginary) == bitsOf(right.imaginary);
}

class EntryReader {
 public:
  explicit EntryReader(const EntryValues& values)
      : order_(values.map.order.data()),
        groupStarts_(values.map.groupStarts.data()),
        input_(values.input) {}

  /// For other values in the same order, which begin so many bytes later.
  [[nodiscard]] SPGPU_INLINE EntryReader after(int64_t bytes) const {
    EntryReader other = *this;
    other.input_.data = static_cast<const char*>(input_.data) + bytes;
    return other;
  }

  [[nodiscard]] SPGPU_INLINE int64_t firstInputOf(int64_t entry) const {
    if (order_ == nullptr) return entry;
    return order_[groupStarts_ != nullptr ? groupStarts_[entry] : entry];
  }

  /// With its duplicates. T is the type of the input.
  template <class T>
  [[nodiscard]] SPGPU_INLINE T typed(int64_t entry) const {
    T sum = inputAt<T>(firstInputOf(entry));
    if (groupStarts_ == nullptr) return sum;
    for (int64_t next = groupStarts_[entry] + 1; next < groupStarts_[entry + 1]; ++next)
      sum = sum + inputAt<T>(order_[next]);
    return sum;
  }

  /// The same in the type that holds all others exactly.
  SPGPU_INLINE ComplexDouble operator[](int64_t entry) const {
    if (input_.type == Type::realDouble) return convert<ComplexDouble>(typed<double>(entry));
    if (input_.type == Type::realFloat) return convert<ComplexDouble>(typed<float>(entry));
    if (input_.type == Type::complexDouble) return typed<ComplexDouble>(entry);
    return convert<ComplexDouble>(typed<ComplexFloat>(entry));
  }

 private:
  template <class T>
  [[nodiscard]] SPGPU_INLINE T inputAt(int64_t position) const {
    const T value =
        static_cast<const T*>(input_.data)[input_.isUniform ? 0 : position & ~conjugateBit];
    return (position & conjugateBit) != 0 ? mirrorImage(value) : value;
  }

  const int64_t* order_;
  const int64_t* groupStarts_;
  ValuesView input_;
};

}  // namespace spgpu
