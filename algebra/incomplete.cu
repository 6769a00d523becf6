// Row by row, as in Saad's IKJ form: a row subtracts multiples of the rows that its lower entries
// name, from left to right, each as soon as that is done.
#include "algebra/incomplete.hpp"

#include <cfloat>

#include "algebra/rows.cuh"
#include "kernels/triangular/in_order.cuh"

namespace spgpu {
namespace {

/// A pivot must be so many times the rounding error.
constexpr double pivotMargin = 4;

/// From this mean on, each row gets a whole warp.
constexpr int64_t entriesOfLongRows = 12;

/// A row that is to be subtracted is searched, not walked, if it is so many times as long.
constexpr int64_t lookUpRatio = 32;

template <class T>
struct Factors : PatternView {
  Factorisation kind;
  T* values;
  int64_t* diagonals;   ///< Each row's entry there.
  double* leastPivots;  ///< Each row's must be above this.
};

template <class T>
struct ShiftRow : Factors<T> {
  double shift;
  double epsilon;

  SPGPU_INLINE void operator()(const Row& row) const {
    double largest = 0;
    row.each([&](int64_t entry) { largest = greater(largest, modulus(this->values[entry])); });
    largest = row.greatest(largest);
    if (!row.leads()) return;
    const int64_t entry = this->diagonals[row.index] = entryAt(*this, row.index, row.index);
    T& diagonal = this->values[entry];
    const double own = modulus(diagonal);
    const bool isLu = this->kind == Factorisation::lu;
    const T phase = own > 0 ? scaled(diagonal, 1 / own) : fromParts<T>(1, 0);
    diagonal = largest > 0 ? diagonal + scaled(phase, shift * (isLu ? largest : own)) : phase;
    this->leastPivots[row.index] =
        pivotMargin * greater(epsilon * own, isLu ? DBL_EPSILON * largest : 0);
  }
};

template <class T>
struct Term {
  int column;
  T value;
};

/// Of a finished row, which another multiprocessor may have written. Zeros from the end on.
template <class T>
SPGPU_INLINE Term<T> termAt(const Factors<T>& f, int64_t entry, int64_t end) {
#ifdef __CUDA_ARCH__
  return {cuda::loadIf<cuda::Access::reused>(entry < end, f.columns + entry),
          cuda::loadIf<cuda::Access::coherent>(entry < end, f.values + entry)};
#else
  return entry < end ? Term<T>{f.columns[entry], f.values[entry]} : Term<T>{};
#endif
}

struct Entries {
  int64_t first;
  int64_t end;
};

/// Goes along the row's own entries, so that each of a hub's neighbours does not walk all of it.
template <class T>
SPGPU_INLINE void subtractByLookUp(const Factors<T>& f, const Team& team, T factor, Entries own,
                                   Entries source) {
  team.each(own.first, own.end, [&](int64_t target) {
    source.first = lowerBound(f.columns, source.first, source.end, f.columns[target]);
    const Term<T> term = termAt(f, source.first, source.end);
    if (source.first < source.end && term.column == f.columns[target])
      f.values[target] = multiplyAdd(-factor, term.value, f.values[target]);
  });
}

/// `await(n, wanted)` returns once the row of the nth entry is done.
template <class T, class Await>
SPGPU_INLINE void eliminateRow(const Factors<T>& f, const Team& team, bool exists, int row,
                               const Await& await) {
  const int64_t first = f.offsets[row];
  const int64_t diagonal = exists ? f.diagonals[row] : 0;
  const int64_t end = f.offsets[row + 1];
  for (int64_t entry = first; team.goesOn(entry < diagonal); ++entry) {
    const bool isAtWork = entry < diagonal;
    const int source = isAtWork ? f.columns[entry] : row;
    const int64_t pivot = f.diagonals[source];
    const int64_t sourceEnd = f.offsets[source + 1];
    await(entry - first, isAtWork);
    T factor{};
    if (isAtWork) {
      // Each term is loaded ahead, since the rows that come next wait for this one.
      const T pivotValue = termAt(f, pivot, sourceEnd).value;
      int64_t next = pivot + 1 + team.lane;
      Term<T> ahead = termAt(f, next, sourceEnd);
      factor = divide(f.values[entry], pivotValue);
      if (sourceEnd - pivot > lookUpRatio * (end - entry)) {
        subtractByLookUp(f, team, factor, {entry + 1, end}, {pivot + 1, sourceEnd});
        next = sourceEnd;
      }
      for (int64_t target = entry + 1; next < sourceEnd;) {
        const Term<T> term = ahead;
        ahead = termAt(f, next += team.size, sourceEnd);
        target = lowerBound(f.columns, target, end, term.column);
        if (target < end && f.columns[target] == term.column)
          f.values[target] = multiplyAdd(-factor, term.value, f.values[target]);
      }
    }
    team.synchronise();
    if (isAtWork && team.leads()) f.values[entry] = factor;
  }
}

struct AwaitNothing {
  SPGPU_INLINE void operator()(int64_t /*nth*/, bool /*wanted*/) const {}
};

/// A warp for each slice, or where rows are long for each row.
template <class T>
struct EliminateSlice {
  static constexpr int pending = -1;

  Factors<T> factors;
  TriangleView lower;
  int* states;  ///< By position, so that the polls of a warp lie close together.
  bool hasWarpPerRow;

  [[nodiscard]] SPGPU_INLINE int warps() const {
    return hasWarpPerRow ? lower.rows : lower.sliceCount;
  }

  __device__ __forceinline__ void operator()(int64_t thread) const {
    if (thread / warpLanes >= warps()) return;
    const auto warp = static_cast<int>(thread / warpLanes);
    const Slice slice = hasWarpPerRow ? Slice{warp, -1, 1, static_cast<uint8_t>(bitsFor(warpLanes))}
                                      : lower.slices[warp];
    const cuda::SliceRow team(slice, static_cast<int>(thread % warpLanes));
    const int position = team.position;
    const int* sources = lower.columns + lower.offsets[position];
    eliminateRow(factors, team, team.exists, lower.order[position], [&](int64_t nth, bool wanted) {
      const int* state = states + (wanted ? sources[nth] : 0);
      // An acquire empties the L1 cache, so only the last poll is one.
      for (bool waits = wanted; team.goesOn(waits);)
        waits = cuda::loadIf<cuda::Access::coherent>(waits, state) == pending;
      if (wanted) cuda::acquire(state);
    });
    __threadfence();
    team.synchronise();
    if (team.exists && team.leads()) cuda::publish(states + position, 0);
  }
};

template <class T>
struct HasBadPivot : Factors<T> {
  SPGPU_HOST_DEVICE bool operator()(int64_t row) const {
    const T pivot = this->values[this->diagonals[row]];
    const double size = this->kind == Factorisation::lu ? modulus(pivot) : realPart(pivot);
    return !(size > this->leastPivots[row]) || !isFinite(pivot);
  }
};

/// From L·D·Lᴴ, where U = D·Lᴴ, to the factor L·√D.
template <class T>
struct TakeRoots : Factors<T> {
  SPGPU_INLINE void operator()(const Row& row) const {
    row.Team::each(row.first, this->diagonals[row.index] + 1, [&](int64_t entry) {
      const int column = this->columns[entry];
      const double root = this->leastPivots[column];
      this->values[entry] =
          column == row.index ? fromParts<T>(root, 0.0) : scaled(this->values[entry], root);
    });
  }
};

template <class T>
bool factor(const Queue& queue, const Elimination& job) {
  const int rows = job.pattern.rows;
  const Buffer<int64_t> diagonals(queue, rows);
  const Buffer<double> sizes(queue, rows);
  const Factors<T> f{job.pattern, job.kind, static_cast<T*>(job.values), diagonals.data(),
                     sizes.data()};
  forEachRow(queue, job.pattern, ShiftRow<T>{f, job.shift, job.epsilon});
  const auto states = Buffer<int>::filled(queue, queue.onHost() ? 0 : int64_t{rows} + 1, 0xff);
  if (queue.onHost()) {
    forEachInOrderOnHost(job.lower, [&](int position) {
      eliminateRow(f, {0, 1, nullptr}, true, job.lower.order[position], AwaitNothing{});
    });
  } else {
    const EliminateSlice<T> eliminate{f, job.lower, states.data(),
                                      job.pattern.entries >= entriesOfLongRows * rows};
    cuda::forEachByTicket(queue, int64_t{eliminate.warps()} * warpLanes,
                          reinterpret_cast<unsigned*>(states.data() + rows), eliminate);
  }
  if (findFirst(queue, rows, HasBadPivot<T>{f}) < rows) return false;
  if (job.kind == Factorisation::cholesky) {
    forEach(queue, rows, [=] SPGPU_HOST_DEVICE(int64_t row) {
      f.leastPivots[row] = std::sqrt(realPart(f.values[f.diagonals[row]]));
    });
    forEachRow(queue, job.pattern, TakeRoots<T>{f});
  }
  return true;
}

/// Each is the number of rows from the first such one to the end.
struct Faults {
  int64_t notFinite;
  int64_t notPositive;
  int64_t notHermitian;
};

template <class T>
struct FindFaults {
  TypedCsr<T> a;
  Factorisation kind;
  double tolerance;
  Faults* faults;

  SPGPU_INLINE void operator()(const Row& row) const {
    const double diagonal =
        kind == Factorisation::cholesky ? realPart(at(row.index, row.index)) : 0;
    row.each([&](int64_t entry) {
      const T value = a.values[entry];
      if (!isFinite(value)) atomicRaise(&faults->notFinite, a.rows - row.index);
      if (kind != Factorisation::cholesky) return;
      if (!isZero(value) && diagonal <= 0) atomicRaise(&faults->notPositive, a.rows - row.index);
      const int column = a.columns[entry];
      const double gap = modulus(value + -conjugateIf(true, at(column, row.index)));
      if (gap > tolerance * modulus(value) &&
          gap > tolerance * std::sqrt(diagonal) * std::sqrt(modulus(at(column, column))))
        atomicRaise(&faults->notHermitian, a.rows - row.index);
    });
  }

  [[nodiscard]] SPGPU_INLINE T at(int row, int column) const {
    const int64_t entry = entryAt(a, row, column);
    return entry != noEntry ? a.values[entry] : T{};
  }
};

}  // namespace

void requireFactorable(const Queue& queue, const CsrRef& a, Factorisation kind, double epsilon) {
  const auto found = Buffer<Faults>::filled(queue, 1, 0);
  // Files often have only six digits.
  const double tolerance = greater(1e-5, 1000 * epsilon);
  withWorkType(a.values.type, [&](auto zero) {
    using T = decltype(zero);
    forEachRow(queue, a.pattern, FindFaults<T>{a.as<T>(), kind, tolerance, found.data()});
  });
  const Faults faults = fetch(queue, found.data());
  const int rows = a.pattern.rows;
  require(faults.notFinite == 0, "A has a value that is not finite in row ",
          rows - faults.notFinite, " (counted from 0), so it cannot be factored");
  require(faults.notPositive == 0, "A's diagonal is not positive in row ",
          rows - faults.notPositive,
          " (counted from 0), but ic needs a positive definite matrix; use ilu");
  require(faults.notHermitian == 0, "A is not Hermitian in row ", rows - faults.notHermitian,
          " (counted from 0), but ic needs both triangles of a Hermitian matrix; use ilu");
}

bool factorIncompletely(const Queue& queue, const Elimination& job) {
  return withWorkType(job.type, [&](auto zero) { return factor<decltype(zero)>(queue, job); });
}

}  // namespace spgpu
