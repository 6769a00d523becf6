// R·A·C, whose rows and columns have their largest entries near 1. The scales are powers of 2, so
// they change no digit. They only let pivoting compare entries of different rows.
#pragma once

#include "engine/csr_source.hpp"
#include "kernels/dense/pivoting.hpp"

namespace spgpu::direct {

/// Sizes that many threads raise are kept as their bits, which have the same order. NaN is highest.
struct Largest {
  SPGPU_INLINE static int64_t bitsFor(double size) {
    return static_cast<int64_t>(bitsOf(size)) & INT64_MAX;
  }
  SPGPU_INLINE void raise(double size) { raiseShared(&bits, bitsFor(size)); }
  [[nodiscard]] SPGPU_INLINE double value() const {
    double size = 0;
    memcpy(&size, &bits, sizeof size);
    return size;
  }

  int64_t bits;
};

struct Scales {
  std::vector<double> rows;
  std::vector<double> columns;
};

class ScaledMatrix {
 public:
  /// The matrix must outlive it.
  ScaledMatrix(const Queue& queue, const Matrix& matrix);

  /// Queues the reading and scaling of the present values. Unless the form is general, C is R.
  void update(const Queue& queue, Form form);
  /// The same in the most special form that they have, unless told that it is general. It waits.
  Form readInItsForm(const Queue& queue, bool isGeneral);
  /// What each later scaling starts from, in place of ones. They must have the form's symmetry.
  void startFrom(const Queue& queue, const Scales& scales);

  /// What a reading has seen. Rows count down from their number, so that 0 is none.
  struct Survey {
    int64_t notFinite;
    int64_t notHermitian;  ///< These two only if the form was not general.
    int64_t notSymmetric;

    [[nodiscard]] SPGPU_INLINE int64_t breaking(Form form) const {
      return form == Form::hermitian ? notHermitian : form == Form::symmetric ? notSymmetric : 0;
    }
  };
  /// Waits for it. Throws, naming a row, unless all values are finite.
  [[nodiscard]] Survey survey(const Queue& queue) const;
  [[nodiscard]] const Survey* surveyOnDevice() const { return survey_.data(); }

  /// Whether so much of the diagonal is small that pivots must be sought far from it. It waits.
  [[nodiscard]] bool needsMatching(const Queue& queue) const;
  /// For each entry, on the host. The least sum of these is the greatest product of the entries.
  [[nodiscard]] std::vector<int> matchingCosts(const Queue& queue, double costsInOctave,
                                               double diagonalWeight) const;

  [[nodiscard]] Type type() const { return workTypeOf(matrix_.type()); }
  [[nodiscard]] const PatternView& pattern() const { return source_->pattern(); }
  [[nodiscard]] CsrRef entries() const { return {pattern(), {type(), values_.data()}}; }
  [[nodiscard]] const Buffer<double>& rowScales() const { return rowScales_; }
  [[nodiscard]] const Buffer<double>& columnScales() const { return columnScales_; }
  [[nodiscard]] int64_t bytes() const;

  void keepOnlyScales();

 private:
  void read(const Queue& queue, Form form);
  void scale(const Queue& queue, Form form);
  template <class Work>
  void withEquilibration(const Work& work);

  const Matrix& matrix_;
  std::unique_ptr<CsrSource> source_;
  Bytes values_;
  Buffer<double> rowScales_;
  Buffer<double> columnScales_;
  Buffer<double> firstScales_;  ///< Of the rows, and then of the columns; or empty.
  Buffer<Largest> largest_;
  Buffer<Survey> survey_;
};

}  // namespace spgpu::direct
