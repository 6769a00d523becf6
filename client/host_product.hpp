// Products on the host in double precision, which owe nothing to the library.
#pragma once

#include "client/uploaded_csr.hpp"
#include "io/array.hpp"

namespace spgpu::client {

/// Calls visit(row, sum) for each row of A·x, on several threads.
template <class T, class Element, class Visit>
void multiplyOnHost(const UploadedCsr& uploaded, const Element& x, const Visit& visit) {
  const PatternView& pattern = uploaded.host;
  const auto* values = reinterpret_cast<const T*>(uploaded.hostValues.data());
#pragma omp parallel for
  for (int row = 0; row < pattern.rows; ++row) {
    DoubleOf<T> sum{};
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      sum = multiplyAdd(convert<DoubleOf<T>>(values[entry]),
                        convert<DoubleOf<T>>(x(pattern.columns[entry])), sum);
    }
    visit(row, sum);
  }
}

/// With one column of X, which has the matrix's type. Null stands for the identity.
inline std::vector<ComplexDouble> productOnHost(const UploadedCsr* matrix, const HostArray& x,
                                                int64_t column) {
  std::vector<ComplexDouble> product(matrix != nullptr ? matrix->host.rows : x.rows);
  withType(x.type, [&](auto zero) {
    using T = decltype(zero);
    const T* top = elementsOf<T>(x.values) + column * x.rows;
    const auto keep = [&](int row, auto sum) { product[row] = convert<ComplexDouble>(sum); };
    if (matrix != nullptr)
      return multiplyOnHost<T>(
          *matrix, [&](int row) { return top[row]; }, keep);
    for (int row = 0; row < x.rows; ++row) keep(row, top[row]);
  });
  return product;
}

}  // namespace spgpu::client
