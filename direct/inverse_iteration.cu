#include "direct/inverse_iteration.hpp"
#include "formats/csr.hpp"
#include "runtime/hash.hpp"
#include "runtime/parallel.hpp"

namespace spgpu::direct {
namespace {

constexpr int rowsInPart = 128;

/// Over some rows, of the start r and the scaled solution x.
struct Sums {
  double dot;
  double squares;
  double largest;
  int row;
};

template <class T>
struct Probe {
  int rows;
  const double* diagonal;
  T* x;
  Sums* parts;  ///< Null for the start.

  SPGPU_INLINE void operator()(int64_t index) const {
    if (parts == nullptr) {
      x[index] = fromParts<T>(std::sqrt(diagonal[index]) * randomFor(index), 0.0);
      return;
    }
    Sums sums{};
    for (int64_t row = index * rowsInPart; row < lesser<int64_t>(rows, (index + 1) * rowsInPart);
         ++row) {
      const T value = scaled(x[row], std::sqrt(diagonal[row]));
      const double square = addSquare(value);
      sums.dot += randomFor(row) * realPart(value);
      sums.squares += square;
      if (square > sums.largest) sums = {sums.dot, sums.squares, square, static_cast<int>(row)};
    }
    parts[index] = sums;
  }
};

}  // namespace

LeastMode findLeastMode(Context& context, Type type, int rows, const double* diagonal,
                        const std::function<void(void* x)>& solve) {
  const Queue& queue = context.queue();
  const int64_t count = divideUp(rows, rowsInPart);
  const Scratch::Lease lease(context.scratch(), queue,
                             count * sizeof(Sums) + int64_t{rows} * sizeOf(type));
  auto* parts = static_cast<Sums*>(lease.data());
  withWorkType(type, [&](auto zero) {
    auto* x = reinterpret_cast<decltype(zero)*>(parts + count);
    forEach(queue, rows, Probe<decltype(zero)>{rows, diagonal, x, nullptr});
    solve(x);
    forEach(queue, count, Probe<decltype(zero)>{rows, diagonal, x, parts}, rowsInPart);
  });
  Sums all{};
  for (const Sums& part : toHost(queue, parts, count)) {
    const Sums& largest = part.largest > all.largest ? part : all;
    all = {all.dot + part.dot, all.squares + part.squares, largest.largest, largest.row};
  }
  return {std::fabs(all.dot) / all.squares, all.row};
}

}  // namespace spgpu::direct
