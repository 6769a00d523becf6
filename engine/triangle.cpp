#include "engine/triangle.hpp"

#include "kernels/triangular/solve.hpp"
#include "runtime/error.hpp"

namespace spgpu {

Triangle::Triangle(const Queue& queue, TriangleLayout layout, SlotMap map, Type type,
                   bool isUpdatable)
    : layout_(std::move(layout)),
      feed_{std::move(map), {}},
      type_(type),
      isUpdatable_(isUpdatable),
      diagonal_(feed_.slotMap.slots > layout_.pattern.columns.size() ? DiagonalSlots::kept
                                                                     : DiagonalSlots::none),
      values_(queue, feed_.slotMap.slots * sizeOf(type)) {}

int64_t Triangle::bytes() const {
  const std::lock_guard lock(mutex_);
  const auto ownOf = [](const Triangle& triangle) {
    return triangle.layout_.bytes() + triangle.values_.bytes();
  };
  return ownOf(*this) + (transpose_ ? ownOf(*transpose_) : 0);
}

int64_t Triangle::updateBytes() const {
  const std::lock_guard lock(mutex_);
  return feed_.bytes() + (transpose_ ? transpose_->feed_.bytes() : 0);
}

void Triangle::place(const Queue& queue, ValuesView values) {
  gatherValues(queue, feed_, values, type_, values_.data());
  if (!isUpdatable_) feed_ = {};
}

void Triangle::setValues(const Queue& queue, ValuesView values) {
  const std::lock_guard lock(mutex_);
  place(queue, values);
  if (transpose_) transpose_->place(queue, this->values());
}

int Triangle::firstZeroOnDiagonal(const Queue& queue) const {
  return spgpu::firstZeroOnDiagonal(queue, view(), values());
}

bool Triangle::isPreparedFor(Operation operation) const {
  const std::lock_guard lock(mutex_);
  return operation == Operation::plain || transpose_;
}

const Triangle& Triangle::prepare(const Queue& queue, Operation operation) {
  if (operation == Operation::plain) return *this;
  const std::lock_guard lock(mutex_);
  if (transpose_) return *transpose_;
  if (queue.isCapturing()) {
    fail(Status::notPrepared,
         "the stream is being captured, and the transposed triangle is not built; "
         "make this call once before the capture begins");
  }
  SlotMap map;
  TriangleLayout layout = transposeTriangle(queue, view(), diagonal_, map);
  auto made =
      std::make_unique<Triangle>(queue, std::move(layout), std::move(map), type_, isUpdatable_);
  made->place(queue, values());
  queue.wait();
  return *(transpose_ = std::move(made));
}

void Triangle::solve(Context& context, const TriangularSolve& how, int64_t count, const void* b,
                     int64_t bPitch, void* x, int64_t xPitch) {
  constexpr int mostAtOnce = mostColumnsSubstituted;
  const Queue& queue = context.queue();
  const Triangle& ready = prepare(queue, how.operation);
  const TriangleView triangle = ready.view();
  if (triangle.rows == 0) return;
  const auto widest = static_cast<int>(lesser<int64_t>(count, mostAtOnce));
  const Scratch::Lease scratch(context.scratch(), queue,
                               substitutionBytes(triangle, widest, how.sweeps, sizeOf(type_)));
  withType(type_, [&](auto zero) {
    using T = decltype(zero);
    for (int64_t first = 0; first < count; first += mostAtOnce) {
      const Substitution<T> job{triangle,
                                elementsOf<T>(ready.values_),
                                how.hasUnitDiagonal,
                                how.conjugates != (how.operation == Operation::adjoint),
                                convert<T>(how.alpha),
                                static_cast<int>(lesser<int64_t>(count - first, mostAtOnce)),
                                {static_cast<const T*>(b) + first * bPitch, 1, bPitch},
                                {static_cast<T*>(x) + first * xPitch, 1, xPitch}};
      how.sweeps > 0 ? substituteBySweeps(queue, job, how.sweeps, scratch.data())
                     : substitute(queue, job, scratch.data());
    }
  });
}

}  // namespace spgpu
