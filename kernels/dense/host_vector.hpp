// A matrix times one vector with OpenMP, straight from the matrix: a copy into panels would cost
// more than the sums. The shape alone decides their order.
#pragma once

#include <array>
#include <vector>

#include "kernels/dense/gemm.hpp"

namespace spgpu::host {

template <class T>
struct VectorPolicy {
  static constexpr int together = 4;            ///< Lines of A that share a pass over the vector.
  static constexpr int lanes = 32 / sizeof(T);  ///< Separate sums along a line.
  static constexpr int stretch = 8192 / sizeof(T);  ///< Of the vector, which stays in L1.
  static constexpr int64_t linesPerTask = 64;
  static constexpr int64_t shortestLine = 256;
  static constexpr int64_t termsWorthThreads = 50000;
};

/// The dots of so many lines of A with a stretch of the vector.
template <int Lines, bool Conjugates, class T>
void addDots(const T* a, int64_t pitch, const T* x, int length, T* sums) {
  constexpr int lanes = VectorPolicy<T>::lanes;
  std::array<std::array<T, lanes>, Lines> parts{};
  const auto term = [&](int line, int index, T sum) {
    return multiplyAdd(conjugateIf(Conjugates, a[line * pitch + index]), x[index], sum);
  };
  int index = 0;
  for (; index + lanes <= length; index += lanes) {
#pragma GCC unroll 4
    for (int line = 0; line < Lines; ++line) {
#pragma omp simd
      for (int lane = 0; lane < lanes; ++lane)
        parts[line][lane] = term(line, index + lane, parts[line][lane]);
    }
  }
  for (int line = 0; line < Lines; ++line) {
    for (const T& part : parts[line]) sums[line] = sums[line] + part;
    for (int rest = index; rest < length; ++rest) sums[line] = term(line, rest, sums[line]);
  }
}

/// For an A whose lines run along the sum.
template <bool Conjugates, class T>
void multiplyByDots(const Gemm<T>& job) {
  using Policy = VectorPolicy<T>;
  const int64_t groups = divideUp(job.m, Policy::linesPerTask);
  const int64_t length = roundUp(divideUp(job.k, divideUp(64, groups)), Policy::stretch);
  const int64_t parts = divideUp(job.k, length);
  std::vector<T> partials(parts * job.m);
#pragma omp parallel for if (job.m * job.k > Policy::termsWorthThreads)
  for (int64_t task = 0; task < groups * parts; ++task) {
    const int64_t top = task % groups * Policy::linesPerTask;
    const int64_t bottom = lesser(top + Policy::linesPerTask, job.m);
    const int64_t part = task / groups;
    T* sums = partials.data() + part * job.m;
    for (int64_t first = part * length; first < lesser((part + 1) * length, job.k);
         first += Policy::stretch) {
      const auto count = static_cast<int>(lesser<int64_t>(Policy::stretch, job.k - first));
      const T* x = job.b.at(0, first);
      int64_t line = top;
      for (; line + Policy::together <= bottom; line += Policy::together) {
        addDots<Policy::together, Conjugates>(job.a.at(line, first), job.a.outerStride, x, count,
                                              sums + line);
      }
      for (; line < bottom; ++line)
        addDots<1, Conjugates>(job.a.at(line, first), 0, x, count, sums + line);
    }
  }
  for (int64_t line = 0; line < job.m; ++line) {
    T sum{};
    for (int64_t part = 0; part < parts; ++part) sum = sum + partials[part * job.m + line];
    job.finish(line, 0, sum);
  }
}

/// Adds so many lines of A, each times its element of the vector.
template <int Lines, class T>
void addLines(const Gemm<T>& job, int64_t top, int64_t first, int count, T* sums) {
  std::array<T, Lines> factors;
  for (int line = 0; line < Lines; ++line) factors[line] = *job.b.at(0, first + line);
  const T* a = job.a.at(top, first);
  const int64_t pitch = job.a.innerStride;
#pragma omp simd
  for (int row = 0; row < count; ++row) {
    T sum = sums[row];
#pragma GCC unroll 4
    for (int line = 0; line < Lines; ++line)
      sum = multiplyAdd(a[line * pitch + row], factors[line], sum);
    sums[row] = sum;
  }
}

/// For an A whose lines run across the sum. The result may be one of them.
template <class T>
void multiplyByLines(const Gemm<T>& job) {
  using Policy = VectorPolicy<T>;
#pragma omp parallel for firstprivate(job) if (job.m * job.k > Policy::termsWorthThreads)
  for (int64_t top = 0; top < job.m; top += Policy::stretch) {
    const auto count = static_cast<int>(lesser<int64_t>(Policy::stretch, job.m - top));
    std::array<T, Policy::stretch> sums{};
    int64_t line = 0;
    for (; line + Policy::together <= job.k; line += Policy::together)
      addLines<Policy::together>(job, top, line, count, sums.data());
    for (; line < job.k; ++line) addLines<1>(job, top, line, count, sums.data());
    for (int row = 0; row < count; ++row) job.finish(top + row, 0, sums[row]);
  }
}

/// False, and nothing is done, unless the product has one column and A long lines without gaps.
template <class T>
bool multiplyVector(const Gemm<T>& job) {
  if (job.n != 1 || job.b.conjugate) return false;
  if (job.a.alongInner) {
    if (job.k < VectorPolicy<T>::shortestLine || job.a.innerStride != 1 || job.b.innerStride != 1)
      return false;
    isComplex<T>&& job.a.conjugate ? multiplyByDots<isComplex<T>>(job) : multiplyByDots<false>(job);
    return true;
  }
  if (job.m < VectorPolicy<T>::shortestLine || job.a.outerStride != 1 || job.a.conjugate)
    return false;
  multiplyByLines(job);
  return true;
}

}  // namespace spgpu::host
