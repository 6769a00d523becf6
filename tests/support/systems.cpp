#include "tests/support/systems.hpp"

#include <algorithm>
#include <numeric>

// NOLINTBEGIN(readability-identifier-naming): LAPACK's names.
extern "C" {
void zgesv_(const int* order, const int* count, void* a, const int* lda, int* pivots, void* b,
            const int* ldb, int* info);
void zheev_(const char* job, const char* side, const int* order, void* a, const int* lda,
            double* values, void* work, const int* room, double* realWork, int* info, size_t,
            size_t);
}
// NOLINTEND(readability-identifier-naming)

namespace spgpu::test {
namespace {

/// Column by column.
Numbers denseOf(const Triplets& a) {
  Numbers dense(static_cast<size_t>(a.rows) * a.cols);
  for (int64_t entry = 0; entry < a.size(); ++entry)
    dense[static_cast<size_t>(a.colIndices[entry]) * a.rows + a.rowIndices[entry]] +=
        a.values[entry];
  return dense;
}

std::vector<int> permutation(int count, std::mt19937& random, bool isShuffled = true) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  if (isShuffled) std::shuffle(numbers.begin(), numbers.end(), random);
  return numbers;
}

}  // namespace

Triplets RandomSystem::make() const {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform(0, 1);
  const auto draw = [&] {
    const double real = (0.25 + uniform(random)) * (random() % 2 == 0 ? 1 : -1);
    return Number(real, uniform(random) - 0.5);
  };
  const auto drawScales = [&] {
    return tabulate(rows, [&](size_t /*row*/) {
      return std::ldexp(1.0, static_cast<int>(random() % (2 * octaves + 1)) - octaves);
    });
  };
  const Numbers rowScales = drawScales();
  const Numbers columnScales = form == Form::general ? drawScales() : rowScales;
  const std::vector<int> places = permutation(rows, random, isShuffled && form == Form::general);
  Triplets a{rows, rows};
  const auto put = [&](int row, int column, Number value) {
    append(a, places[row], column, value * rowScales[row] * columnScales[column]);
  };
  const auto join = [&](int one, int other, bool bothWays) {
    const Number value = draw();
    put(one, other, one == other && form == Form::hermitian ? value.real() : value);
    if (one == other || !bothWays) return;
    put(other, one,
        form == Form::hermitian   ? std::conj(value)
        : form == Form::symmetric ? value
                                  : draw());
  };
  const std::vector<int> order = permutation(rows, random);
  for (int index = 0; index < rows; ++index) {
    const int row = order[index];
    if (index % 2 == 0) join(row, order[lesser(index + 1, rows - 1)], true);
    if (uniform(random) >= zeroShare) join(row, row, false);
    for (int count = 1; count < entriesInRow; ++count)
      join(row, static_cast<int>(random() % rows), form != Form::general);
  }
  return a;
}

Numbers solveDensely(const Triplets& a, const Numbers& b) {
  Numbers dense = denseOf(a);
  Numbers x = b;
  std::vector<int> pivots(a.rows);
  const int one = 1;
  int info = 0;
  zgesv_(&a.rows, &one, dense.data(), &a.rows, pivots.data(), x.data(), &a.rows, &info);
  return info == 0 ? x : Numbers();
}

std::vector<double> eigenvaluesOf(const Triplets& a) {
  Numbers dense = denseOf(a);
  const int room = 64 * a.rows;
  Numbers work(room);
  std::vector<double> values(a.rows);
  std::vector<double> realWork(size_t{3} * a.rows);
  int info = 0;
  zheev_("N", "L", &a.rows, dense.data(), &a.rows, values.data(), work.data(), &room,
         realWork.data(), &info, 1, 1);
  EXPECT_EQ(info, 0);
  return values;
}

Numbers applied(const client::Handle& handle, const OwnedPreconditioner& factor, Type type,
                const Numbers& r, int count, spgpuOperation_t op) {
  const Columns z(handle.queue(), type, count, {}, r);
  EXPECT_TRUE(succeeds(client::withCalls(type, [&](auto calls) {
    return calls.precondition(handle, factor.get(), op, count, z, z.pitch(), z, z.pitch());
  })));
  return z.now();
}

}  // namespace spgpu::test
