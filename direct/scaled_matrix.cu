#include "algebra/rows.cuh"
#include "direct/assembly.hpp"
#include "direct/scaled_matrix.hpp"
#include "formats/entries.hpp"
#include "graph/matching.hpp"
#include "runtime/phases.hpp"

namespace spgpu::direct {
namespace {

struct ScalingPolicy {
  /// Each of Ruiz's steps (2001) halves the orders of magnitude that are left.
  static constexpr int symmetricSteps = 3;
  static constexpr double mostScale = 0x1p1000;
  /// A diagonal entry below this share of its row's largest is weak.
  static constexpr double weakShare = 0.01;
};

enum class Lines { rows, columns, both };

template <class T>
struct Equilibration {
  PatternView a;
  T* values;
  double* rowScales;
  double* columnScales;
  Largest* largest;
  ScaledMatrix::Survey* survey;

  void findLargest(const Queue& queue, Lines lines) const {
    fillBytes(queue, largest, 0, a.rows * int64_t{sizeof(Largest)});
    forEachEntry(queue, a, [*this, lines] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
      const int column = a.columns[entry];
      largest[lines == Lines::columns ? column : row].raise(sizeOfValue(values[entry]) *
                                                            rowScales[row] * columnScales[column]);
    });
  }

  void setScales(const Queue& queue, const double* first) const {
    forEach(queue, a.rows, [*this, first] SPGPU_HOST_DEVICE(int64_t row) {
      rowScales[row] = first != nullptr ? first[row] : 1;
      columnScales[row] = first != nullptr ? first[a.rows + row] : 1;
    });
  }

  /// The largest are those of the rows, without scales.
  void compareWithMirror(const Queue& queue, double tolerance) const {
    forEachEntry(queue, a, [*this, tolerance] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
      const int column = a.columns[entry];
      const int64_t fromEnd = a.rows - lesser<int64_t>(row, column);
      if (lesser(relaxedLoad(&survey->notHermitian), relaxedLoad(&survey->notSymmetric)) >= fromEnd)
        return;
      const int64_t mirror = entryAt(a, column, static_cast<int>(row));
      const double sizes[] = {largest[row].value(), largest[column].value()};
      const auto note = [&](bool conjugates, int64_t* first) {
        const T image = mirror >= 0 ? conjugateIf(conjugates, values[mirror]) : T{};
        if (!isRounding(values[entry] + -image, values[entry], sizes, sizes + 1, tolerance))
          raiseShared(first, fromEnd);
      };
      note(true, &survey->notHermitian);
      note(false, &survey->notSymmetric);
    });
  }

  void step(const Queue& queue, Lines lines) const {
    findLargest(queue, lines);
    forEach(queue, a.rows, [*this, lines] SPGPU_HOST_DEVICE(int64_t line) {
      const double size = largest[line].value();
      if (size == 0 || !std::isfinite(size)) return;
      const int exponent = lines == Lines::both ? (ilogb(size) + 1) >> 1 : ilogb(size);
      const double old = (lines == Lines::columns ? columnScales : rowScales)[line];
      const double scale = lesser(ldexp(old, -exponent), +ScalingPolicy::mostScale);
      if (lines != Lines::columns) rowScales[line] = scale;
      if (lines != Lines::rows) columnScales[line] = scale;
    });
  }

  void apply(const Queue& queue) const {
    forEachEntry(queue, a, [*this] SPGPU_HOST_DEVICE(int64_t row, int64_t entry) {
      if (!isFinite(values[entry])) raiseShared(&survey->notFinite, a.rows - row);
      values[entry] = scaled(scaled(values[entry], rowScales[row]), columnScales[a.columns[entry]]);
    });
  }
};

struct WeakRows {
  int64_t all;
  int64_t stranded;  ///< With no neighbour whose elimination would fill their diagonal.
};

template <class T>
struct CountWeakRow {
  TypedCsr<T> a;
  WeakRows* counts;

  [[nodiscard]] SPGPU_INLINE double sizeAt(int64_t entry) const {
    return entry >= 0 ? sizeOfValue(a.values[entry]) : 0;
  }

  SPGPU_INLINE void operator()(const Row& row) const {
    double largest = 0;
    row.each([&](int64_t entry) { largest = greater(largest, sizeAt(entry)); });
    const double least = ScalingPolicy::weakShare * row.greatest(largest);
    const bool isWeak = sizeAt(entryAt(a, row.index, row.index)) < least;
    double fill = 0;
    row.each([&](int64_t entry) {
      if (isWeak)
        fill = greater(fill, sizeAt(entry) * sizeAt(entryAt(a, a.columns[entry], row.index)));
    });
    fill = row.greatest(fill);
    if (!isWeak || !row.leads()) return;
    atomicIncrease(&counts->all, 1);
    if (fill < least) atomicIncrease(&counts->stranded, 1);
  }
};

template <class T>
struct FindCost {
  TypedCsr<T> a;
  double costsInOctave;
  double diagonalWeight;
  int* costs;

  SPGPU_INLINE void operator()(int64_t row, int64_t entry) const {
    const double size =
        sizeOfValue(a.values[entry]) * (a.columns[entry] == row ? diagonalWeight : 1);
    costs[entry] = size > 0 ? static_cast<int>(std::lround(-costsInOctave * std::log2(size)))
                            : graph::unusable;
  }
};

}  // namespace

ScaledMatrix::ScaledMatrix(const Queue& queue, const Matrix& matrix)
    : matrix_(matrix),
      source_(std::make_unique<CsrSource>(queue, matrix)),
      values_(queue, pattern().entries * sizeOf(type())),
      rowScales_(queue, pattern().rows),
      columnScales_(queue, pattern().rows),
      largest_(queue, pattern().rows),
      survey_(queue, 1) {}

void ScaledMatrix::startFrom(const Queue& queue, const Scales& scales) {
  std::vector<double> both = scales.rows;
  both.insert(both.end(), scales.columns.begin(), scales.columns.end());
  firstScales_ = both.empty() ? Buffer<double>() : toDevice(queue, both);
}

template <class Work>
void ScaledMatrix::withEquilibration(const Work& work) {
  withWorkType(type(), [&](auto zero) {
    using T = decltype(zero);
    work(Equilibration<T>{pattern(), elementsOf<T>(values_), rowScales_.data(),
                          columnScales_.data(), largest_.data(), survey_.data()});
  });
}

void ScaledMatrix::read(const Queue& queue, Form form) {
  const Phase phase("reading");
  source_->readInto(queue, type(), values_.data());
  fillBytes(queue, survey_.data(), 0, survey_.bytes());
  if (form == Form::general) return;
  withEquilibration([&](const auto& scaling) {
    scaling.setScales(queue, nullptr);
    scaling.findLargest(queue, Lines::rows);
    scaling.compareWithMirror(queue, asymmetryToleranceOf(matrix_));
  });
}

void ScaledMatrix::scale(const Queue& queue, Form form) {
  const Phase phase("scaling");
  withEquilibration([&](const auto& scaling) {
    scaling.setScales(queue, firstScales_.data());
    if (form == Form::general) {
      scaling.step(queue, Lines::rows);
      scaling.step(queue, Lines::columns);
    } else {
      for (int step = 0; step < ScalingPolicy::symmetricSteps; ++step)
        scaling.step(queue, Lines::both);
    }
    scaling.apply(queue);
  });
}

void ScaledMatrix::update(const Queue& queue, Form form) {
  read(queue, form);
  scale(queue, form);
}

Form ScaledMatrix::readInItsForm(const Queue& queue, bool isGeneral) {
  read(queue, isGeneral ? Form::general : Form::hermitian);
  const Survey found = fetch(queue, survey_.data());
  const Form form = isGeneral                 ? Form::general
                    : found.notHermitian == 0 ? Form::hermitian
                    : found.notSymmetric == 0 ? Form::symmetric
                                              : Form::general;
  scale(queue, form);
  return form;
}

ScaledMatrix::Survey ScaledMatrix::survey(const Queue& queue) const {
  const Survey found = fetch(queue, survey_.data());
  requireFinite(pattern().rows, found.notFinite);
  return found;
}

bool ScaledMatrix::needsMatching(const Queue& queue) const {
  const auto counts = Buffer<WeakRows>::filled(queue, 1, 0);
  withWorkType(type(), [&](auto zero) {
    using T = decltype(zero);
    forEachRow(queue, pattern(), CountWeakRow<T>{entries().as<T>(), counts.data()});
  });
  const WeakRows weak = fetch(queue, counts.data());
  return weak.stranded > 0 || 2 * weak.all > pattern().rows;
}

std::vector<int> ScaledMatrix::matchingCosts(const Queue& queue, double costsInOctave,
                                             double diagonalWeight) const {
  const Buffer<int> costs(queue, pattern().entries);
  withWorkType(type(), [&](auto zero) {
    using T = decltype(zero);
    forEachEntry(queue, pattern(),
                 FindCost<T>{entries().as<T>(), costsInOctave, diagonalWeight, costs.data()});
  });
  return toHost(queue, costs.data(), costs.size());
}

int64_t ScaledMatrix::bytes() const {
  return (source_ ? source_->bytes() : 0) + values_.bytes() + rowScales_.bytes() +
         columnScales_.bytes() + firstScales_.bytes() + largest_.bytes() + survey_.bytes();
}

void ScaledMatrix::keepOnlyScales() {
  source_.reset();
  values_ = {};
  firstScales_ = {};
  largest_ = {};
}

}  // namespace spgpu::direct
