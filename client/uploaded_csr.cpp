#include "client/uploaded_csr.hpp"

#include <climits>

#include "matrices/patterns.hpp"

namespace spgpu::client {
namespace {

constexpr uint64_t imaginaryStream = 101;

Bytes withImaginaryParts(Type type, Bytes bytes) {
  withType(type, [&](auto zero) {
    using T = decltype(zero);
    auto* values = reinterpret_cast<T*>(bytes.data());
    const int64_t count = bytes.size() / sizeOf(type);
#pragma omp parallel for
    for (int64_t entry = 0; entry < count; ++entry) {
      values[entry] = fromParts<T, double>(realPart(values[entry]),
                                           2 * randomUnit(imaginaryStream, entry, 0) - 1);
    }
  });
  return bytes;
}

Bytes uploadOffsets(const Queue& queue, const PatternView& pattern, bool wide) {
  const int64_t count = int64_t{pattern.rows} + 1;
  if (wide) return Bytes::copyOf(queue, pattern.offsets, count * int64_t{sizeof(int64_t)});
  const std::vector<int> narrow(pattern.offsets, pattern.offsets + count);
  return Bytes::copyOf(queue, narrow.data(), count * int64_t{sizeof(int)});
}

}  // namespace

UploadedCsr::UploadedCsr(const Queue& queue, const Csr& matrix, Type type,
                         bool inventImaginaryParts)
    : queue(queue),
      type(type),
      host(matrix.pattern.view()),
      hostValues(inventImaginaryParts && isComplexType(type)
                     ? withImaginaryParts(type, matrix.valuesAs({}, type))
                     : matrix.valuesAs({}, type)),
      wideOffsets(host.entries > INT_MAX),
      offsets(uploadOffsets(queue, host, wideOffsets)),
      columns(Buffer<int>::copyOf(queue, host.columns, host.entries)),
      values(Bytes::copyOf(queue, hostValues.data(), hostValues.size())) {}

OwnedMatrix UploadedCsr::create(spgpuHandle_t handle, const std::string& options,
                                const void* givenValues) const {
  spgpuMatrix_t matrix = nullptr;
  check(spgpuMatrixCreateCsr(handle, &matrix, static_cast<spgpuType_t>(type), host.rows, host.cols,
                             host.entries, wideOffsets ? SPGPU_INDEX_64 : SPGPU_INDEX_32,
                             offsets.data(), SPGPU_INDEX_32, columns.data(), givenValues, 0,
                             options.c_str()));
  return OwnedMatrix(matrix);
}

}  // namespace spgpu::client
