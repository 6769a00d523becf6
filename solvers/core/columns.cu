#include "solvers/core/columns.hpp"

#include "engine/vectors.hpp"
#include "runtime/hash.hpp"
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

template <class T>
struct WeighRow {
  const T* weights;
  const T* x;
  int64_t pitchOfX;
  T* y;
  int64_t pitchOfY;
  int count;
  bool conjugates;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const T weight = conjugateIf(conjugates, weights[row]);
    for (int column = 0; column < count; ++column)
      y[column * pitchOfY + row] = times(weight, x[column * pitchOfX + row]);
  }
};

template <class T>
struct FillRandomly {
  T* column;
  uint64_t first;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    column[row] = fromParts<T>(static_cast<double>(scramble(first + row)) * 0x1p-63 - 1, 0.0);
  }
};

template <class T>
struct SignRandomly {
  const T* x;
  T* y;
  RealOf<T> gain;
  uint64_t first;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    y[row] = scaled(x[row], scramble(first + row) >> 63 != 0 ? gain : -gain);
  }
};

uint64_t firstRowOf(const Space& space) {
  return space.ranks != nullptr ? space.ranks->firstRow : 0;
}

}  // namespace

double scaleNearOne(Type type, double norm) {
  const int mostExponent = singleOf(type) == type ? 126 : 1022;
  return std::ldexp(1.0, -std::clamp(std::ilogb(norm), -mostExponent, mostExponent));
}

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
    runPass(space, FindNorm<T>{result}, reads(static_cast<const T*>(column.data)));
  });
}

double normOf(const Space& space, const Columns& column) {
  return weightedNorm(space, nullptr, column);
}

double weightedNorm(const Space& space, const void* weights, const Columns& column) {
  const WorkColumns copy(space, 1);
  const Scratch::Lease result(space.context.scratch(), space.queue(), sizeof(double));
  weights != nullptr ? weigh(space, weights, column, copy.all())
                     : combine(space, 1, column, 0, copy.all());
  findNorm(space, copy.all(), static_cast<double*>(result.data()));
  return fetch(space.queue(), static_cast<const double*>(result.data()));
}

void weigh(const Space& space, const void* weights, const Columns& x, const Columns& y,
           bool conjugatesWeights) {
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    forEach(space.queue(), space.rows,
            WeighRow<T>{static_cast<const T*>(weights), static_cast<const T*>(x.data), x.pitch,
                        static_cast<T*>(y.data), y.pitch, y.count, conjugatesWeights});
  });
}

void fillRandomly(const Space& space, const Columns& column, int seed) {
  const uint64_t first = (static_cast<uint64_t>(seed) << 48) + firstRowOf(space);
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    forEach(space.queue(), space.rows, FillRandomly<T>{static_cast<T*>(column.data), first});
  });
}

void signRandomly(const Space& space, double gain, const Columns& x, const Columns& y) {
  withType(space.type, [&](auto zero) {
    using T = decltype(zero);
    forEach(space.queue(), space.rows,
            SignRandomly<T>{static_cast<const T*>(x.data), static_cast<T*>(y.data),
                            static_cast<RealOf<T>>(gain), firstRowOf(space)});
  });
}

}  // namespace spgpu::solvers
