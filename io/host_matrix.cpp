#include "io/host_matrix.hpp"

#include <algorithm>

#include "runtime/error.hpp"

namespace spgpu {

HostMatrix HostMatrix::fromEntries(const InputPattern& entries, ValuesView values) {
  const Queue host;
  Canonical canonical = canonicalize(host, entries);
  const int64_t count = canonical.pattern.columns.size();
  HostMatrix matrix{std::move(canonical.pattern), values.type, {host, count * sizeOf(values.type)}};
  gatherValues(host, {{count, {}}, std::move(canonical.inputMap)}, values, values.type,
               matrix.values.data());
  return matrix;
}

Bytes HostMatrix::valuesAs(Type wanted) const {
  require(isComplexType(wanted) || !isComplexType(type),
          "the matrix has complex values, but the type asked for is ", nameOf(wanted));
  const int64_t count = pattern.columns.size();
  Bytes result(Queue{}, count * sizeOf(wanted));
  int64_t tooLarge = count;
  withType(wanted, [&](auto zero) {
    using T = decltype(zero);
    auto* converted = reinterpret_cast<T*>(result.data());
    int64_t first = count;
#pragma omp parallel for reduction(min : first) if (count > 65536)
    for (int64_t entry = 0; entry < count; ++entry) {
      converted[entry] = convert<T>(value(entry));
      if (overflows<T>(value(entry))) first = std::min(first, entry);
    }
    tooLarge = first;
  });
  if (tooLarge == count) return result;
  const int64_t* offsets = pattern.offsets.data();
  fail(Status::invalidArgument, "the value in row ",
       std::upper_bound(offsets, offsets + pattern.rows, tooLarge) - offsets, ", column ",
       pattern.columns[tooLarge] + 1, " is too large for ", nameOf(wanted));
}

}  // namespace spgpu
