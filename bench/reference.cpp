#include "bench/reference.hpp"

#include <omp.h>

#include <algorithm>
#include <limits>

namespace spgpu::bench {
namespace {

double magnitude(ComplexDouble value) {
  return std::abs(value.real) + std::abs(value.imaginary);
}

/// Calls visit(output, input, entry) for the entries whose output row is in [first, last).
template <class Visit>
void forEachTerm(const PatternView& pattern, bool transposed, int64_t first, int64_t last,
                 const Visit& visit) {
  for (int64_t row = transposed ? 0 : first; row < (transposed ? pattern.rows : last); ++row) {
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      const int64_t column = pattern.columns[entry];
      if (!transposed) {
        visit(row, column, entry);
      } else if (column >= first && column < last) {
        visit(column, row, entry);
      }
    }
  }
}

template <class T>
Buffer<Expected> computeOnHost(const client::UploadedCsr& workload, spgpuOperation_t op,
                               bool singleStorage) {
  using Limits = std::numeric_limits<RealOf<T>>;
  const int64_t outputs = workload.outputRows(op);
  const Buffer<T> inputs(Queue{}, int64_t{workload.inputRows(op)} * baseVectors);
#pragma omp parallel for
  for (int64_t index = 0; index < inputs.size(); ++index) {
    inputs[index] = baseElement<T>(index / baseVectors, index % baseVectors);
  }

  auto expected = Buffer<Expected>::filled(Queue{}, outputs, 0);
  const auto lengths = Buffer<int>::filled(Queue{}, outputs, 0);
  const auto* values = reinterpret_cast<const T*>(workload.hostValues.data());
  const auto addTerm = [&](int64_t output, int64_t input, int64_t entry) {
    const T stored =
        singleStorage ? convert<T>(convert<SingleOf<T>>(values[entry])) : values[entry];
    const auto value = convert<ComplexDouble>(conjugateIf(op == SPGPU_OP_C, stored));
    Expected& row = expected[output];
    for (int vector = 0; vector < baseVectors; ++vector) {
      const auto factor = convert<ComplexDouble>(inputs[input * baseVectors + vector]);
      row.sums[vector] = multiplyAdd(value, factor, row.sums[vector]);
      row.tolerances[vector] += magnitude(value) * magnitude(factor);
    }
    ++lengths[output];
  };
#pragma omp parallel
  {
    const int64_t first = outputs * omp_get_thread_num() / omp_get_num_threads();
    const int64_t last = outputs * (omp_get_thread_num() + 1) / omp_get_num_threads();
    forEachTerm(workload.host, op != SPGPU_OP_N, first, last, addTerm);
    for (int64_t row = first; row < last; ++row) {
      // The worst case of a sum in any order, for both sides, and of terms that underflow.
      const double roundings = (isComplex<T> ? 2.0 : 1.0) * (lengths[row] + 2);
      for (double& tolerance : expected[row].tolerances) {
        tolerance = roundings * (Limits::epsilon() * tolerance + Limits::min());
      }
    }
  }
  return expected;
}

}  // namespace

Buffer<Expected> computeExpected(const client::UploadedCsr& workload, spgpuOperation_t op,
                                 bool singleStorage) {
  Buffer<Expected> expected = withType(workload.type, [&](auto zero) {
    return computeOnHost<decltype(zero)>(workload, op, singleStorage);
  });
  if (workload.queue.onHost()) return expected;
  return Buffer<Expected>::copyOf(workload.queue, expected.data(), expected.size());
}

}  // namespace spgpu::bench
