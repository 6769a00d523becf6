#include "solvers/preconditioners/multigrid/operators.hpp"

#include "algebra/rows.cuh"
#include "kernels/small/invert.hpp"

namespace spgpu::solvers {
namespace {

static_assert(mostDenseRows <= Inversion<double>::mostOrder);

template <class T>
struct Writer {
  explicit Writer(Destination destination)
      : values(destination.values), rounds(destination.type != typeOf<T>) {}

  SPGPU_INLINE void operator()(int64_t entry, T value) const {
    if (rounds) {
      static_cast<SingleOf<T>*>(values)[entry] = convert<SingleOf<T>>(value);
    } else {
      static_cast<T*>(values)[entry] = value;
    }
  }

  void* values;
  bool rounds;
};

/// A row without a weight is left out of the problem.
template <class T>
SPGPU_INLINE T overWeight(T value, T weight) {
  return isZero(weight) ? T{} : divide(value, weight);
}

template <class T>
struct CopyEntry {
  const T* values;
  Writer<T> write;

  SPGPU_HOST_DEVICE void operator()(int64_t entry) const { write(entry, values[entry]); }
};

template <class T>
struct IterationRow {
  TypedCsr<T> a;
  const T* weights;
  Writer<T> write;
  bool subtracts = true;  ///< From the identity. Otherwise it writes W·A itself.

  SPGPU_INLINE void operator()(const Row& row) const {
    const T factor = subtracts ? -weights[row.index] : weights[row.index];
    row.each([&](int64_t entry) {
      const T identity = fromParts<T>(subtracts && a.columns[entry] == row.index ? 1 : 0, 0);
      write(entry, multiplyAdd(factor, a.values[entry], identity));
    });
  }
};

template <class T>
struct ThinIterationRow {
  IterationRow<T> whole;
  const bool* isKept;
  const int64_t* offsets;

  SPGPU_INLINE void operator()(const Row& row) const {
    const TypedCsr<T>& a = whole.a;
    double dropped = 0;  // An imaginary part on the diagonal would spoil a Hermitian matrix.
    row.each([&](int64_t entry) { dropped += isKept[entry] ? 0 : realPart(a.values[entry]); });
    const T factor = -whole.weights[row.index];
    const T identity = fromParts<T>(1, 0) + scaled(factor, row.sum(dropped));
    row.compact(
        row.first, row.end, offsets[row.index], [&](int64_t entry) { return isKept[entry]; },
        [&](int64_t entry, int64_t place) {
          const bool isDiagonal = a.columns[entry] == row.index;
          whole.write(place, multiplyAdd(factor, a.values[entry], isDiagonal ? identity : T{}));
        });
  }
};

template <class T>
struct RestrictionRow {
  TypedCsr<T> r;
  const T* fine;
  const T* coarse;
  Writer<T> write;

  SPGPU_INLINE void operator()(const Row& row) const {
    row.each([&](int64_t entry) {
      write(entry, times(overWeight(coarse[row.index], fine[r.columns[entry]]), r.values[entry]));
    });
  }
};

/// It inverts A with rows and columns scaled by their fine diagonals, so that one tolerance fits
/// all pivots.
template <class T>
struct InvertLevel {
  TypedCsr<T> a;
  const T* weights;
  const double* fineDiagonals;
  double tolerance;
  T* dense;
  double* shrinks;
  Writer<T> write;

  SPGPU_INLINE void operator()(const Team& team, int64_t /*index*/) const {
    const int order = a.rows;
    team.each(0, order * order, [&](int place) {
      const int64_t entry = entryAt(a, place / order, place % order);
      dense[place] = entry == noEntry ? T{}
                                      : scaled(scaled(a.values[entry], scaleOf(place / order)),
                                               scaleOf(place % order));
    });
    team.synchronise();
    // The column of a Dirichlet row may dwarf its diagonal. A similarity brings it down.
    team.each(0, order, [&](int column) {
      double largest = 1;
      for (int row = 0; row < order; ++row)
        largest = greater(largest, modulus(dense[row * order + column]));
      shrinks[column] = largest;
    });
    team.synchronise();
    const auto similarity = [&](int place) {
      return shrinks[place / order] / shrinks[place % order];
    };
    team.each(0, order * order,
              [&](int place) { dense[place] = scaled(dense[place], similarity(place)); });

    const Inversion<T> inverse(team, dense, order, tolerance);
    team.each(0, order * order, [&](int place) {
      const int row = place / order;
      const int column = place % order;
      const T factor = overWeight(fromParts<T>(scaleOf(column), 0.0), weights[column]);
      write(place, times(scaled(inverse(row, column), scaleOf(row) / similarity(place)), factor));
    });
  }

  [[nodiscard]] SPGPU_INLINE double scaleOf(int row) const {
    return isZero(weights[row]) || fineDiagonals[row] == 0 ? 0 : 1 / std::sqrt(fineDiagonals[row]);
  }
};

}  // namespace

void writeCopy(const Queue& queue, ValuesView values, int64_t count, Destination destination) {
  withWorkType(values.type, [&](auto zero) {
    using T = decltype(zero);
    forEach(queue, count, CopyEntry<T>{static_cast<const T*>(values.data), Writer<T>(destination)});
  });
}

void writeIteration(const Queue& queue, const LevelMatrix& level, const Thinning& thinning,
                    Destination destination) {
  withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    const IterationRow<T> whole{level.as<T>(), elementsOf<T>(level.weights),
                                Writer<T>(destination)};
    if (thinning.keepsAll()) return forEachRow(queue, level.pattern, whole);
    forEachRow(queue, level.pattern,
               ThinIterationRow<T>{whole, thinning.isKept.data(), thinning.offsets.data()});
  });
}

Bytes scaledValues(const Queue& queue, const LevelMatrix& level) {
  Bytes values(queue, level.pattern.entries * sizeOf(level.type()));
  withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    forEachRow(queue, level.pattern,
               IterationRow<T>{level.as<T>(), elementsOf<T>(level.weights),
                               Writer<T>({level.type(), values.data()}), false});
  });
  return values;
}

void writeRestriction(const Queue& queue, const CsrRef& restriction, const LevelMatrix& fine,
                      const LevelMatrix& coarse, Destination destination) {
  withWorkType(fine.type(), [&](auto zero) {
    using T = decltype(zero);
    forEachRow(queue, restriction.pattern,
               RestrictionRow<T>{restriction.as<T>(), elementsOf<T>(fine.weights),
                                 elementsOf<T>(coarse.weights), Writer<T>(destination)});
  });
}

void writeInverse(const Queue& queue, const LevelMatrix& level, double noise,
                  Destination destination) {
  constexpr int lanes = 512;
  const int order = level.rows();
  withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    const Buffer<T> dense(queue, int64_t{order} * order);
    const Buffer<double> shrinks(queue, order);
    forEachTeam(
        queue, 1, {lanes, Inversion<T>::bytes(order)},
        InvertLevel<T>{level.as<T>(), elementsOf<T>(level.weights), level.fineDiagonals.data(),
                       noise / 2, dense.data(), shrinks.data(), Writer<T>(destination)});
  });
}

}  // namespace spgpu::solvers
