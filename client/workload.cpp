#include "client/workload.hpp"

#include <climits>

#include "matrices/patterns.hpp"

namespace spgpu::bench {
namespace {

constexpr uint64_t imaginaryStream = 101;

/// Replaces each value by change(entry, value).
template <class Change>
Bytes changed(Type type, Bytes bytes, const Change& change) {
  withType(type, [&](auto zero) {
    using T = decltype(zero);
    auto* values = reinterpret_cast<T*>(bytes.data());
    const int64_t count = bytes.size() / sizeOf(type);
#pragma omp parallel for
    for (int64_t entry = 0; entry < count; ++entry) values[entry] = change(entry, values[entry]);
  });
  return bytes;
}

Bytes withImaginaryParts(Type type, Bytes bytes) {
  return changed(type, std::move(bytes), [](int64_t entry, auto value) {
    return fromParts<decltype(value), double>(realPart(value),
                                              2 * randomUnit(imaginaryStream, entry, 0) - 1);
  });
}

Bytes transposedValues(const Workload& original, InputMap map, bool conjugates) {
  Bytes values(Queue{}, original.hostValues.size());
  gatherValues({}, {{original.host.entries, {}}, std::move(map)},
               {original.type, original.hostValues.data()}, original.type, values.data());
  return changed(original.type, std::move(values),
                 [=](int64_t /*entry*/, auto value) { return conjugateIf(conjugates, value); });
}

Bytes uploadOffsets(const Queue& queue, const PatternView& pattern, bool wide) {
  const int64_t count = int64_t{pattern.rows} + 1;
  if (wide) return Bytes::copyOf(queue, pattern.offsets, count * int64_t{sizeof(int64_t)});
  const std::vector<int> narrow(pattern.offsets, pattern.offsets + count);
  return Bytes::copyOf(queue, narrow.data(), count * int64_t{sizeof(int)});
}

}  // namespace

Workload::Workload(const Queue& queue, const HostMatrix& matrix, Type type,
                   bool inventImaginaryParts)
    : Workload(queue, matrix.pattern.view(), type,
               inventImaginaryParts && isComplexType(type)
                   ? withImaginaryParts(type, matrix.valuesAs(type))
                   : matrix.valuesAs(type)) {}

Workload::Workload(const Queue& queue, const PatternView& pattern, Type type, Bytes givenValues)
    : queue(queue),
      type(type),
      host(pattern),
      hostValues(std::move(givenValues)),
      wideOffsets(host.entries > INT_MAX),
      offsets(uploadOffsets(queue, host, wideOffsets)),
      columns(Buffer<int>::copyOf(queue, host.columns, host.entries)),
      values(Bytes::copyOf(queue, hostValues.data(), hostValues.size())) {}

TransposedWorkload::TransposedWorkload(const Workload& original, spgpuOperation_t op)
    : transposed_(transpose({}, original.host)),
      workload_(original.queue, transposed_.pattern.view(), original.type,
                transposedValues(original, std::move(transposed_.inputMap), op == SPGPU_OP_C)) {}

client::OwnedMatrix Workload::create(spgpuHandle_t handle, const std::string& options,
                                     const void* givenValues) const {
  spgpuMatrix_t matrix = nullptr;
  client::check(spgpuMatrixCreateCsr(
      handle, &matrix, static_cast<spgpuType_t>(type), host.rows, host.cols, host.entries,
      wideOffsets ? SPGPU_INDEX_64 : SPGPU_INDEX_32, offsets.data(), SPGPU_INDEX_32, columns.data(),
      givenValues, 0, options.c_str()));
  return client::OwnedMatrix(matrix);
}

}  // namespace spgpu::bench
