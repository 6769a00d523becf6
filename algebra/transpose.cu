#include "algebra/transpose.hpp"

#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

template <class T>
struct PickValue {
  const T* source;
  const int64_t* order;
  T* destination;
  bool conjugates;

  SPGPU_HOST_DEVICE void operator()(int64_t entry) const {
    destination[entry] = conjugateIf(conjugates, source[order[entry]]);
  }
};

}  // namespace

Csr transpose(const Queue& queue, const PatternView& pattern, ValuesView values, bool conjugates) {
  Canonical sorted = transpose(queue, pattern);
  Csr result{
      std::move(sorted.pattern), values.type, {queue, pattern.entries * sizeOf(values.type)}};
  withType(values.type, [&](auto zero) {
    using T = decltype(zero);
    forEach(queue, pattern.entries,
            PickValue<T>{static_cast<const T*>(values.data), sorted.inputMap.order.data(),
                         reinterpret_cast<T*>(result.values.data()), conjugates});
  });
  return result;
}

}  // namespace spgpu
