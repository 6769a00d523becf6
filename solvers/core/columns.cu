#include "solvers/core/columns.hpp"

#include "engine/vectors.hpp"
#include "solvers/core/steps.cuh"

namespace spgpu::solvers {
namespace {

template <class T>
struct FindNorm {
  using Sums = typename Norm<T>::Sum;
  double* result;

  SPGPU_INLINE bool begin() const { return true; }
  SPGPU_INLINE void operator()(Sums& sums, T value) const { sums = Norm<T>::add(sums, value, {}); }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    if constexpr (std::is_same_v<T, DoubleOf<T>>) {
      *result = sums.root();
    } else {
      *result = std::sqrt(sums.total);  // It may be too large for a float.
    }
  }
};

}  // namespace

void combine(const Space& space, double gain, const Columns& x, double keep, const Columns& y) {
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    for (int column = 0; column < y.count; ++column) {
      const T* source = gain != 0 ? static_cast<const T*>(x.data) + column * x.pitch : nullptr;
      T* target = static_cast<T*>(y.data) + column * y.pitch;
      update<Chain<T, 1>>(space.context,
                          {{space.rows},
                           {reads(source), keep != 0 ? updates(target) : writes(target)},
                           {{fromParts<T>(gain, 0.0)}, {fromParts<T>(keep, 0.0)}}});
    }
  });
}

void subtractFrom(const Space& space, const Columns& b, const Columns& x, const Columns& r) {
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    const T one = fromParts<T>(1, 0);
    update<Chain<T, 2>>(
        space.context, {{space.rows},
                        {reads(static_cast<const T*>(x.data)), reads(static_cast<const T*>(b.data)),
                         updates(static_cast<T*>(r.data))},
                        {{zero, one}, {one, -one}}});
  });
}

void findNorm(const Space& space, const Columns& column, double* result) {
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    sweep(space, FindNorm<T>{result}, reads(static_cast<const T*>(column.data)));
  });
}

}  // namespace spgpu::solvers
