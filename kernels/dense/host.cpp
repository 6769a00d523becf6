// Dense products with OpenMP. The shape alone divides the work, so the number of threads does not
// change the result.
#include <omp.h>

#include <array>
#include <vector>

#include "kernels/dense/host_vector.hpp"

namespace spgpu::host {
namespace {

template <class T>
struct DensePolicy {
  static constexpr int tile = 64;  ///< Of C, each way.
  static constexpr int depth = 256 / sizeof(T);
  static constexpr int stripRows = 128 / sizeof(T);  ///< Sums that fit in registers.
  static constexpr int64_t tasksWanted = 64;
  static constexpr int64_t shortestPart = 4096;
  static constexpr double termsWorthThreads = 5e4;
};

/// A stretch of a factor, widened and conjugated, with its outer index running fastest.
template <class T>
struct Panel {
  using Policy = DensePolicy<T>;

  template <class Input>
  void fill(const Factor<Input>& factor, int64_t outer, int outers, int64_t inner, int inners) {
    const auto copy = [&](int across, int along) {
      values[along][across] =
          conjugateIf(factor.conjugate, T{widen(*factor.at(outer + across, inner + along))});
    };
    for (int slow = 0; slow < (factor.alongInner ? outers : inners); ++slow) {
      if (factor.alongInner) {
        for (int along = 0; along < inners; ++along) copy(slow, along);
      } else {
        for (int across = 0; across < outers; ++across) copy(across, slow);
      }
    }
  }

  std::array<std::array<T, Policy::tile>, Policy::depth> values{};
};

template <int Rows, class T>
void addStrip(const Panel<T>& a, const Panel<T>& b, int top, int column, int inners, T* sums) {
  std::array<T, Rows> strip;
  for (int row = 0; row < Rows; ++row) strip[row] = sums[top + row];
  for (int along = 0; along < inners; ++along) {
    const T factor = b.values[along][column];
#pragma omp simd
    for (int row = 0; row < Rows; ++row)
      strip[row] = multiplyAdd(a.values[along][top + row], factor, strip[row]);
  }
  for (int row = 0; row < Rows; ++row) sums[top + row] = strip[row];
}

/// One thread's working memory.
template <class T>
struct Tile {
  using Policy = DensePolicy<T>;

  /// Calls deliver(row, column, sum) with the sums over [first, end).
  template <class Input, class Deliver>
  void multiply(const Gemm<T, Input>& job, int64_t top, int64_t left, int64_t first, int64_t end,
                const Deliver& deliver) {
    const auto rows = static_cast<int>(lesser<int64_t>(Policy::tile, job.m - top));
    const auto columns = static_cast<int>(lesser<int64_t>(Policy::tile, job.n - left));
    for (int column = 0; column < columns; ++column) sums[column] = {};
    for (int64_t inner = first; inner < end; inner += Policy::depth) {
      const auto inners = static_cast<int>(lesser<int64_t>(Policy::depth, end - inner));
      a.fill(job.a, top, rows, inner, inners);
      b.fill(job.b, left, columns, inner, inners);
      for (int column = 0; column < columns; ++column) {
        int row = 0;  // What the last strip sums beyond the tile is never delivered.
        for (; row + Policy::stripRows <= rows; row += Policy::stripRows) {
          addStrip<Policy::stripRows>(a, b, row, column, inners, sums[column].data());
        }
        for (; row < rows; row += 4) addStrip<4>(a, b, row, column, inners, sums[column].data());
      }
    }
    for (int column = 0; column < columns; ++column) {
      for (int row = 0; row < rows; ++row) deliver(top + row, left + column, sums[column][row]);
    }
  }

  Panel<T> a;
  Panel<T> b;
  std::array<std::array<T, Policy::tile>, Policy::tile> sums;
};

}  // namespace

template <class T, class Input>
void gemm(const Gemm<T, Input>& job) {
  using Policy = DensePolicy<T>;
  if constexpr (std::is_same_v<T, Input> && !std::is_integral_v<T>) {
    if (multiplyVector(job)) return;
  }
  const int64_t tileRows = divideUp(job.m, Policy::tile);
  const int64_t tiles = tileRows * divideUp(job.n, Policy::tile);
  const int64_t length =
      greater(divideUp(job.k, divideUp(Policy::tasksWanted, tiles)), Policy::shortestPart);
  const int64_t parts = divideUp(job.k, length);
  const int64_t area = parts > 1 ? job.m * job.n : 0;
  std::vector<T> partials(parts * area);
  const bool threaded =
      static_cast<double>(job.m * job.n) * static_cast<double>(job.k) > Policy::termsWorthThreads;
  std::vector<Tile<T>> workspaces(threaded ? omp_get_max_threads() : 1);

#pragma omp parallel for schedule(guided) if (threaded)
  for (int64_t task = 0; task < tiles * parts; ++task) {
    const int64_t tile = task % tiles;
    const int64_t part = task / tiles;
    const auto deliver = [&](int64_t row, int64_t column, T sum) {
      if (parts == 1) return job.finish(row, column, sum);
      partials[part * area + column * job.m + row] = sum;
    };
    workspaces[omp_get_thread_num()].multiply(job, tile % tileRows * Policy::tile,
                                              tile / tileRows * Policy::tile, part * length,
                                              lesser((part + 1) * length, job.k), deliver);
  }
  for (int64_t element = 0; element < area; ++element) {
    T sum{};
    for (int64_t part = 0; part < parts; ++part) sum = add(sum, partials[part * area + element]);
    job.finish(element % job.m, element / job.m, sum);
  }
}

#define SPGPU_STAMP_PAIR(T, Input) template void gemm(const Gemm<T, Input>&);
#define SPGPU_STAMP(T) SPGPU_STAMP_PAIR(T, T)
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)
SPGPU_FOR_EACH_NARROW_GEMM(SPGPU_STAMP_PAIR)

}  // namespace spgpu::host
