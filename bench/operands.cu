#include "bench/operands.hpp"

#include "runtime/parallel.hpp"

namespace spgpu::bench {
namespace {

/// Finds the row and column of an element of a block without gaps.
struct Coordinates {
  bool byRow;
  int64_t leading;

  [[nodiscard]] SPGPU_INLINE int64_t row(int64_t index) const {
    return byRow ? index / leading : index % leading;
  }
  [[nodiscard]] SPGPU_INLINE int64_t column(int64_t index) const {
    return byRow ? index % leading : index / leading;
  }
};

template <class T>
void fillInput(const Queue& queue, const Bytes& block, Coordinates at) {
  auto* x = reinterpret_cast<T*>(block.data());
  forEach(queue, block.size() / sizeof(T), [=] SPGPU_HOST_DEVICE(int64_t index) {
    const T base = baseElement<T>(at.row(index), at.column(index) % baseVectors);
    const double scale = columnScale(at.column(index));
    x[index] = fromParts<T>(scale * realPart(base), scale * imaginaryPart(base));
  });
}

template <class T>
bool matches(const Queue& queue, const Bytes& block, Coordinates at, const Expected* expected) {
  const auto* y = reinterpret_cast<const T*>(block.data());
  const int64_t count = block.size() / sizeof(T);
  return count == findFirst(queue, count, [=] SPGPU_HOST_DEVICE(int64_t index) {
           const Expected& row = expected[at.row(index)];
           const int64_t vector = at.column(index) % baseVectors;
           const double scale = columnScale(at.column(index));
           const ComplexDouble sum = row.sums[vector];
           const double error = fabs(realPart(y[index]) / scale - sum.real) +
                                fabs(imaginaryPart(y[index]) / scale - sum.imaginary);
           if (!std::isfinite(row.tolerances[vector])) return std::isfinite(error);
           return !(error <= row.tolerances[vector]);  // NaN fails.
         });
}

}  // namespace

Operands::Operands(const client::UploadedCsr& workload, const client::Form& form)
    : queue_(workload.queue),
      type_(workload.type),
      x_(allocateBlock(queue_, workload.inputRows(form.op), form.count, sizeOf(type_), "X")),
      y_(allocateBlock(queue_, workload.outputRows(form.op), form.count, sizeOf(type_), "Y")) {
  const bool byRow = form.layout == SPGPU_ROW_MAJOR;
  call_ = {form, x_.data(), byRow ? form.count : workload.inputRows(form.op), y_.data(),
           byRow ? form.count : workload.outputRows(form.op)};
  withType(type_, [&](auto zero) { fillInput<decltype(zero)>(queue_, x_, {byRow, call_.ldx}); });
}

bool Operands::verify(const Work& product, const Buffer<Expected>& expected) const {
  fillBytes(queue_, y_.data(), 0xff, y_.bytes());
  product();
  const Coordinates at{call_.layout == SPGPU_ROW_MAJOR, call_.ldy};
  return withType(
      type_, [&](auto zero) { return matches<decltype(zero)>(queue_, y_, at, expected.data()); });
}

}  // namespace spgpu::bench
