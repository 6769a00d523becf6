#include "algebra/transpose.hpp"

#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

template <class T>
struct PickValue {
  const T* source;
  const int64_t* order;  ///< Null for the same place.
  T* destination;
  bool conjugates;

  SPGPU_HOST_DEVICE void operator()(int64_t entry) const {
    destination[entry] = conjugateIf(conjugates, source[order != nullptr ? order[entry] : entry]);
  }
};

void pickValues(const Queue& queue, int64_t count, ValuesView source, const int64_t* order,
                void* destination, bool conjugates) {
  withType(source.type, [&](auto zero) {
    using T = decltype(zero);
    forEach(queue, count,
            PickValue<T>{static_cast<const T*>(source.data), order, static_cast<T*>(destination),
                         conjugates});
  });
}

}  // namespace

Csr transpose(const Queue& queue, const PatternView& pattern, ValuesView values, bool conjugates) {
  Canonical sorted = transpose(queue, pattern);
  return {std::move(sorted.pattern), values.type,
          transposeValues(queue, sorted.inputMap.order, values, conjugates)};
}

Bytes transposeValues(const Queue& queue, const Buffer<int64_t>& order, ValuesView values,
                      bool conjugates) {
  Bytes result(queue, order.size() * sizeOf(values.type));
  pickValues(queue, order.size(), values, order.data(), result.data(), conjugates);
  return result;
}

void conjugate(const Queue& queue, Type type, void* values, int64_t count) {
  if (isComplexType(type)) pickValues(queue, count, {type, values}, nullptr, values, true);
}

}  // namespace spgpu
