#include "formats/csr.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

/// Returns the first entry that is too large, or `count`.
template <class From, class To>
int64_t convertValues(const Queue& queue, int64_t count, const void* source, void* destination) {
  const auto* from = static_cast<const From*>(source);
  auto* to = static_cast<To*>(destination);
  return findFirst(queue, count, [=] SPGPU_HOST_DEVICE(int64_t entry) {
    const auto value = convert<ComplexDouble>(from[entry]);
    to[entry] = convert<To>(value);
    return overflows<To>(value);
  });
}

template <class To, class From>
void exportAs(const Queue& queue, const Buffer<From>& indices, int base, const void* result) {
  const Buffer<To> converted(queue, indices.size());
  const From* from = indices.data();
  To* to = converted.data();
  forEach(queue, indices.size(), [=] SPGPU_HOST_DEVICE(int64_t position) {
    to[position] = static_cast<To>(from[position] + base);
  });
  copyBytes(queue, const_cast<void*>(result), to, converted.bytes());
}

template <class T>
void moveArray(const Queue& queue, Buffer<T>& array) {
  if (array.device() != queue.device) array = Buffer<T>::copyOf(queue, array.data(), array.size());
}

/// Rows of that length, whose columns count up and start again after the last.
Pattern evenPattern(const Queue& queue, int rows, int length) {
  Pattern pattern{rows, rows, {queue, int64_t{rows} + 1}, {queue, int64_t{rows} * length}};
  int64_t* offsets = pattern.offsets.data();
  int* columns = pattern.columns.data();
  const int64_t entries = pattern.columns.size();
  forEach(queue, entries + 1, [=] SPGPU_HOST_DEVICE(int64_t index) {
    if (index <= rows) offsets[index] = index * length;
    if (index < entries) columns[index] = static_cast<int>(index < rows ? index : index % rows);
  });
  return pattern;
}

}  // namespace

Pattern diagonalPattern(const Queue& queue, int rows) {
  return evenPattern(queue, rows, 1);
}

Pattern densePattern(const Queue& queue, int rows) {
  return evenPattern(queue, rows, rows);
}

Csr Csr::allocate(const Queue& queue, const Shape& shape, Type type) {
  return {{shape.rows, shape.cols, {queue, int64_t{shape.rows} + 1}, {queue, shape.entries}},
          type,
          {queue, shape.entries * sizeOf(type)}};
}

Bytes Csr::valuesAs(const Queue& queue, Type wanted) const {
  require(isComplexType(wanted) || !isComplexType(type),
          "the matrix has complex values, but the type asked for is ", nameOf(wanted));
  const int64_t count = pattern.columns.size();
  Bytes result(queue, count * sizeOf(wanted));
  const int64_t tooLarge = withType(type, [&](auto from) {
    return withType(wanted, [&](auto to) {
      return convertValues<decltype(from), decltype(to)>(queue, count, values.data(),
                                                         result.data());
    });
  });
  if (tooLarge == count) return result;
  std::vector<int64_t> offsets(pattern.rows);
  copyBytes(queue, offsets.data(), pattern.offsets.data(), pattern.rows * int64_t{sizeof(int64_t)});
  fail(Status::invalidArgument, "the value in row ",
       std::upper_bound(offsets.begin(), offsets.end(), tooLarge) - offsets.begin(), ", column ",
       fetch(queue, pattern.columns.data() + tooLarge) + 1, " is too large for ", nameOf(wanted));
}

void Csr::exportTo(const Queue& queue, Indices offsets, Indices columns, int base,
                   void* result) const {
  const auto exportOffsets = offsets.wide ? exportAs<int64_t, int64_t> : exportAs<int, int64_t>;
  const auto exportColumns = columns.wide ? exportAs<int64_t, int> : exportAs<int, int>;
  exportOffsets(queue, pattern.offsets, base, offsets.data);
  exportColumns(queue, pattern.columns, base, columns.data);
  copyBytes(queue, result, values.data(), values.bytes());
}

Csr moveTo(const Queue& queue, Csr matrix) {
  moveArray(queue, matrix.pattern.offsets);
  moveArray(queue, matrix.pattern.columns);
  moveArray(queue, matrix.values);
  return matrix;
}

}  // namespace spgpu
