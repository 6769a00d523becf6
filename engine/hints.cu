#include "engine/hints.hpp"

#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

template <class T>
struct FailsToImport {
  GivenRows given;
  DoubleOf<T>* values;

  SPGPU_HOST_DEVICE bool operator()(int64_t index) const {
    const T value = static_cast<const T*>(
        given.data)[index / given.cols * given.rowStride + index % given.cols * given.columnStride];
    values[index] = convert<DoubleOf<T>>(value);
    return !isFinite(value);
  }
};

}  // namespace

Hint importHint(const Queue& queue, const GivenRows& given) {
  const int64_t count = int64_t{given.rows} * given.cols;
  if (count == 0) return nullptr;
  const int64_t span =
      (given.rows - 1) * given.rowStride + (given.cols - 1) * given.columnStride + 1;
  const Staged staged(queue, given.data, span * sizeOf(given.type));
  GivenRows local = given;
  local.data = staged.data();
  return withType(given.type, [&](auto zero) {
    using T = decltype(zero);
    DenseRows rows{given.rows, given.cols, {queue, count * int64_t{sizeof(DoubleOf<T>)}}};
    const int64_t bad =
        findFirst(queue, count, FailsToImport<T>{local, elementsOf<DoubleOf<T>>(rows.values)});
    require(bad == count, given.name, " has a value that is not finite in row ", bad / given.cols,
            ", column ", bad % given.cols, " (counted from 0)");
    return std::make_shared<const DenseRows>(std::move(rows));
  });
}

}  // namespace spgpu
