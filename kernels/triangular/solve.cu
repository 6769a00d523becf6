// On a GPU the unknowns are their own flags. They start as a NaN that no result is allowed to be,
// and a row polls those that it needs until they differ from that.
#include "kernels/triangular/solve.hpp"

#include "kernels/triangular/in_order.cuh"
#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

/// What is common to all ways of solving a row.
template <class T>
struct RowSolver : Substitution<T> {
  [[nodiscard]] SPGPU_INLINE T valueAt(int64_t slot) const {
    return conjugateIf(this->conjugates, this->values[slot]);
  }
  [[nodiscard]] SPGPU_INLINE T diagonalAt(int position) const {
    return this->hasUnitDiagonal ? T{} : valueAt(this->triangle.entries + position);
  }
  [[nodiscard]] SPGPU_INLINE T rightSide(int row, int64_t column) const {
    return times(this->alpha, *this->b.at(row, column));
  }
  [[nodiscard]] SPGPU_INLINE T finish(T remainder, T diagonal) const {
    return this->hasUnitDiagonal ? remainder : divide(remainder, diagonal);
  }

  /// From unknowns that are all there. Null stands for zeros.
  [[nodiscard]] SPGPU_INLINE T solve(const Team& team, int position, int64_t column,
                                     const T* unknowns) const {
    const TriangleView& t = this->triangle;
    T sum{};
    if (unknowns != nullptr) {
      team.each(t.offsets[position], t.offsets[position + 1], [&](int64_t entry) {
        sum = multiplyAdd(valueAt(entry), unknowns[column * t.rows + t.columns[entry]], sum);
      });
    }
    return finish(rightSide(t.order[position], column) + -team.sum(sum), diagonalAt(position));
  }
};

/// As many warps for each slice as there are columns. The teams of one row lie side by side, and so
/// do its unknowns.
template <class T>
struct SolveSlice : RowSolver<T> {
  static constexpr int inFlight = Slice::entriesPerLane;
  T* allUnknowns;

  __device__ __forceinline__ void operator()(int64_t thread) const {
    const TriangleView& t = this->triangle;
    const int64_t count = this->count;
    const int64_t index = count > 1 ? thread / (count * warpLanes) : thread / warpLanes;
    if (index >= t.sliceCount) return;
    const Slice slice = t.slices[index];
    const cuda::SliceRow team(slice, static_cast<int>(thread - index * count * warpLanes),
                              this->count);
    T* unknowns = allUnknowns + team.column;

    // All that does not depend on other rows is loaded before the wait.
    const int row = t.order[team.position];
    const int64_t end = team.exists ? t.offsets[team.position + 1] : 0;
    int64_t entry = t.offsets[team.position] + team.lane;
    const T diagonal = this->diagonalAt(team.position);
    const T rightSide = team.exists ? this->rightSide(row, team.column) : T{};
    T sum{};
    bool isEarly = slice.gate >= 0;
    do {
      const T* sources[inFlight];
      T values[inFlight];
      for (int step = 0; step < inFlight; ++step, entry += team.size) {
        sources[step] = entry < end ? unknowns + t.columns[entry] * count : nullptr;
        values[step] = entry < end ? this->valueAt(entry) : T{};
      }
      // Thousands of warps are ahead of their turn. Each polls one word, to leave L2 to the others.
      while (isEarly)
        isEarly =
            cuda::isPending(cuda::load<cuda::Access::coherent>(allUnknowns + slice.gate * count));
      sum = addWhenReady(sources, values, sum);
    } while (team.goesOn(entry < end));

    const T result = this->finish(rightSide + -team.sum(sum), diagonal);
    if (!team.exists || !team.leads()) return;
    cuda::publish(unknowns + team.position * count, cuda::neverPending(result));
    *this->x.at(row, team.column) = result;
  }

  __device__ __forceinline__ static T addWhenReady(const T* const (&sources)[inFlight],
                                                   const T (&values)[inFlight], T sum) {
    T found[inFlight];
    for (int step = 0; step < inFlight; ++step)
      found[step] = cuda::loadIf<cuda::Access::coherent>(sources[step] != nullptr, sources[step]);
    for (;;) {
      bool pending[inFlight];
      bool waits = false;
      for (int step = 0; step < inFlight; ++step)
        waits |= pending[step] = cuda::isPending(found[step]);
      if (__any_sync(~0U, waits) == 0) break;
      for (int step = 0; step < inFlight; ++step)
        found[step] =
            cuda::loadIf<cuda::Access::coherent>(pending[step], sources[step], found[step]);
    }
    for (int step = 0; step < inFlight; ++step) sum = multiplyAdd(values[step], found[step], sum);
    return sum;
  }
};

template <class T>
void solveOnGpu(const Queue& queue, const Substitution<T>& job, T* unknowns) {
  const int64_t count = int64_t{job.triangle.rows} * job.count;
  fillBytes(queue, unknowns, 0xff, (count + 1) * sizeof(T));
  cuda::forEachByTicket(queue, int64_t{job.triangle.sliceCount} * job.count * warpLanes,
                        reinterpret_cast<unsigned*>(unknowns + count),
                        SolveSlice<T>{{job}, unknowns},
                        job.count > 1 ? cuda::blocksForManyColumns : cuda::blocksInOrder);
}

/// Between column-major and row-major. A warp's accesses fill whole sectors on both sides.
template <class T>
void copyBlock(const Queue& queue, int rows, int count, Block<const T> from, Block<T> to) {
  constexpr int lanes = mostColumnsSubstituted;
  constexpr int warpRows = warpLanes / lanes;
  constexpr int inFlight = 4;
  forEach(queue, divideUp(rows, warpRows * inFlight) * warpLanes,
          [=] SPGPU_HOST_DEVICE(int64_t thread) {
            const int64_t column = thread % lanes;
            const int64_t first =
                thread / warpLanes * warpRows * inFlight + thread % warpLanes / lanes;
            const int64_t end = column < count ? rows : 0;
            T values[inFlight];
            for (int64_t step = 0, row = first; step < inFlight; ++step, row += warpRows)
              if (row < end) values[step] = *from.at(row, column);
            for (int64_t step = 0, row = first; step < inFlight; ++step, row += warpRows)
              if (row < end) *to.at(row, column) = values[step];
          });
}

template <class T>
struct SweepRow : RowSolver<T> {
  const T* before;
  T* after;  ///< Null in the last sweep.

  SPGPU_INLINE void operator()(const Team& team, int64_t index) const {
    const int64_t column = index / this->triangle.rows;
    const auto position = static_cast<int>(index - column * this->triangle.rows);
    const T result = this->solve(team, position, column, before);
    if (!team.leads()) return;
    *(after != nullptr ? after + index : this->x.at(this->triangle.order[position], column)) =
        result;
  }
};

/// The rows of a level lie far apart, so each uses a part of one sector in every column of B and X.
/// If the levels are too wide for L2 to keep those sectors, a row-major copy pays.
bool isStaged(const TriangleView& triangle, int count) {
  constexpr int64_t fewestUnknownsPerLevel = 32768;
  return count >= 4 && int64_t{triangle.rows} * count >= fewestUnknownsPerLevel * triangle.levels;
}

/// The unknowns and a ticket, in whole sectors.
int64_t blockSize(const TriangleView& triangle, int count) {
  return divideUp(int64_t{triangle.rows} * count + 1, warpLanes) * warpLanes;
}

}  // namespace

int64_t substitutionBytes(const TriangleView& triangle, int count, int sweeps, int valueBytes) {
  return (sweeps > 0 || isStaged(triangle, count) ? 2 : 1) * blockSize(triangle, count) *
         valueBytes;
}

template <class T>
void substitute(const Queue& queue, const Substitution<T>& job, void* scratch) {
  const TriangleView& t = job.triangle;
  T* unknowns = static_cast<T*>(scratch);
  if (queue.onHost()) {
    const RowSolver<T> solver{job};
    return forEachInOrderOnHost(t, [&](int position) {
      for (int64_t column = 0; column < job.count; ++column) {
        *job.x.at(t.order[position], column) = unknowns[column * t.rows + position] =
            solver.solve({0, 1, nullptr}, position, column, unknowns);
      }
    });
  }
  if (!isStaged(t, job.count)) return solveOnGpu(queue, job, unknowns);
  const Block<T> rowMajor{unknowns + blockSize(t, job.count), job.count, 1};
  Substitution<T> staged = job;
  staged.b = {rowMajor.data, job.count, 1};
  staged.x = rowMajor;
  copyBlock(queue, t.rows, job.count, job.b, rowMajor);
  solveOnGpu(queue, staged, unknowns);
  copyBlock(queue, t.rows, job.count, staged.b, job.x);
}

template <class T>
void substituteBySweeps(const Queue& queue, const Substitution<T>& job, int sweeps, void* scratch) {
  const TriangleView& t = job.triangle;
  const int64_t unknowns = int64_t{t.rows} * job.count;
  const int lanes = lanesFor(t.entries / t.rows / Slice::entriesPerLane);
  const T* before = nullptr;
  for (int sweep = 0; sweep <= sweeps; ++sweep) {
    T* after = sweep < sweeps ? static_cast<T*>(scratch) + sweep % 2 * unknowns : nullptr;
    forEachTeam(queue, unknowns, {sweep > 0 ? lanes : 1}, SweepRow<T>{{job}, before, after});
    before = after;
  }
}

#define SPGPU_STAMP(T)                                                   \
  template void substitute(const Queue&, const Substitution<T>&, void*); \
  template void substituteBySweeps(const Queue&, const Substitution<T>&, int, void*);
SPGPU_FOR_EACH_TYPE(SPGPU_STAMP)

}  // namespace spgpu
