#include "bench/workload.hpp"

#include <climits>

#include "matrices/patterns.hpp"

namespace spgpu::bench {
namespace {

constexpr uint64_t imaginaryStream = 101;

void randomizeImaginaryParts(Type type, const Bytes& bytes, int64_t count) {
  withType(type, [&](auto zero) {
    using T = decltype(zero);
    auto* values = reinterpret_cast<T*>(bytes.data());
#pragma omp parallel for
    for (int64_t entry = 0; entry < count; ++entry) {
      values[entry] = fromParts<T, double>(realPart(values[entry]),
                                           2 * randomUnit(imaginaryStream, entry, 0) - 1);
    }
  });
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
    : queue(queue),
      type(type),
      host(matrix.pattern.view()),
      hostValues(matrix.valuesAs(type)),
      wideOffsets(host.entries > INT_MAX),
      offsets(uploadOffsets(queue, host, wideOffsets)),
      columns(Buffer<int>::copyOf(queue, host.columns, host.entries)) {
  if (inventImaginaryParts && isComplexType(type)) {
    randomizeImaginaryParts(type, hostValues, host.entries);
  }
  values = Bytes::copyOf(queue, hostValues.data(), hostValues.size());
}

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
