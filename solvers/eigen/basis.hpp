// LOBPCG's B-orthonormal basis S = [X P W], with A·S and B·S.
#pragma once

#include <algorithm>

#include "engine/vectors.hpp"
#include "solvers/core/blocks.hpp"
#include "solvers/core/columns.hpp"
#include "solvers/eigen/pencil.hpp"
#include "solvers/eigen/rayleigh_ritz.hpp"

namespace spgpu::solvers {

/// Waits for them.
template <class T>
std::vector<double> normsOf(const Space& space, const Columns& columns) {
  std::vector<RealOf<T>> norms(columns.count);
  reduceToHost<Norm<T>>(space.context, {{space.rows, columns.count, columns.pitch},
                                        static_cast<const T*>(columns.data),
                                        nullptr,
                                        norms.data()});
  return {norms.begin(), norms.end()};
}

inline void requireFinite(bool isFinite) {
  if (isFinite) return;
  fail(Status::breakdown,
       "NaN or infinity is in the start vectors, or came from a product or the preconditioner");
}

template <class T>
class Basis {
  using Small = DenseMatrix<DoubleOf<T>>;

 public:
  Basis(const Space& space, const Pencil& pencil, int capacity, Graded graded)
      : space_(space),
        pencil_(pencil),
        graded_(graded),
        s_(space, capacity),
        as_(space, capacity),
        bs_(space, pencil.b ? capacity : 0),
        spare_(space, capacity),
        small_(space.queue(), int64_t{capacity} * capacity) {}

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] const Vectors<T>& s() const { return s_; }
  [[nodiscard]] const Vectors<T>& as() const { return as_; }
  [[nodiscard]] const Vectors<T>& bs() const { return pencil_.b ? bs_ : s_; }
  /// Any call that changes the basis overwrites these.
  [[nodiscard]] const Vectors<T>& spare() const { return spare_; }

  /// Where `append` finds its candidates.
  [[nodiscard]] Columns next(int count) const { return s_.columns(size_, count); }

  /// Adds what is new in so many candidates.
  void append(int count) {
    constexpr int mostPasses = 4;
    normalise(next(count));
    bool isFinal = false;
    for (int pass = 0; count > 0 && !isFinal; ++pass) {
      const Columns w = next(count);
      removeBasisFrom(w);
      multiplyByB(size_, count);
      Small gram = innerProductsOf(w, bs().columns(size_, count));
      const double least =
          pass + 1 < mostPasses ? 100 * epsilonOf<T> : Orthonormalisation<DoubleOf<T>>::safe;
      const auto found = pass == 0 ? equilibrate(std::move(gram), epsilonOf<T>)
                                   : orthonormalise(std::move(gram), least);
      count = found.factor.cols();
      isFinal = found.isFinal;
      mixNext(found.factor);
    }
    multiply(size_, count);
    if (graded_ == Graded::yes && count > 0) separateScales(count);
    size_ += count;
  }

  /// The products are only updated with S, so their errors add up until this is called.
  void recomputeProducts() const { multiply(0, size_); }

  [[nodiscard]] Small projectedA() const { return projected(as_); }
  [[nodiscard]] Small projectedB() const { return projected(bs()); }

  [[nodiscard]] Small innerProductsOf(const Columns& x, const Columns& y) const {
    innerProducts(space_, x, y, small_.data());
    const std::vector<T> sums = toHost(space_.queue(), small_.data(), int64_t{x.count} * y.count);
    requireFinite(std::all_of(sums.begin(), sums.end(), isFinite<T>));
    Small widened(x.count, y.count);
    std::transform(sums.begin(), sums.end(), widened.column(0), convert<DoubleOf<T>, T>);
    return widened;
  }

  /// S becomes S·C.
  void transform(const Small& coefficients) {
    upload(coefficients);
    for (Vectors<T>* block : {&s_, &as_, &bs_}) {
      if (block->count() == 0) continue;
      addProduct(space_, 1, block->columns(0, size_), small_.data(), size_, 0,
                 spare_.columns(0, coefficients.cols()));
      std::swap(*block, spare_);
    }
    size_ = coefficients.cols();
  }

 private:
  /// So that no Gram matrix overflows, whatever the scale of the preconditioner.
  void normalise(const Columns& w) const {
    const std::vector<double> norms = normsOf<T>(space_, w);
    for (int column = 0; column < w.count; ++column) {
      requireFinite(std::isfinite(norms[column]));
      if (norms[column] < std::numeric_limits<RealOf<T>>::min()) continue;
      combine(space_, 0, {}, 1 / norms[column], space_.columnOf(w, column));
    }
  }

  /// W becomes W·C.
  void mixNext(const Small& factor) const {
    upload(factor);
    const Columns mixed = spare_.columns(0, factor.cols());
    addProduct(space_, 1, next(factor.rows()), small_.data(), factor.rows(), 0, mixed);
    combine(space_, 1, mixed, 0, next(factor.cols()));
  }

  /// A direction with next to no mass has a huge Rayleigh quotient, and so has every column with a
  /// part of it. This gives it a column of its own. Each pass leaves the others epsilon of that
  /// part.
  void separateScales(int count) const {
    constexpr int passes = 2;
    for (int pass = 0; pass < passes; ++pass) {
      const auto [values, vectors] =
          decomposeHermitian(innerProductsOf(next(count), as_.columns(size_, count)), Graded::yes);
      if (values.back() * std::sqrt(epsilonOf<T>) <= std::fabs(values.front())) return;
      mixNext(vectors);
      multiply(size_, count);
    }
  }

  void removeBasisFrom(const Columns& w) const {
    if (size_ == 0) return;
    innerProducts(space_, bs().columns(0, size_), w, small_.data());
    addProduct(space_, -1, s_.columns(0, size_), small_.data(), size_, 1, w);
  }

  void multiplyByB(int first, int count) const {
    if (pencil_.b) pencil_.b->apply(space_, s_.columns(first, count), bs_.columns(first, count));
  }

  void multiply(int first, int count) const {
    if (count == 0) return;
    pencil_.a->apply(space_, s_.columns(first, count), as_.columns(first, count),
                     {Operation::plain, pencil_.sign});
    multiplyByB(first, count);
  }

  [[nodiscard]] Small projected(const Vectors<T>& product) const {
    return innerProductsOf(s_.columns(0, size_), product.columns(0, size_));
  }

  void upload(const Small& matrix) const {
    std::vector<T> rounded(int64_t{matrix.rows()} * matrix.cols());
    std::transform(matrix.column(0), matrix.column(matrix.cols()), rounded.begin(),
                   convert<T, DoubleOf<T>>);
    copyBytes(space_.queue(), small_.data(), rounded.data(),
              static_cast<int64_t>(rounded.size() * sizeof(T)));
  }

  const Space& space_;
  const Pencil& pencil_;
  Graded graded_;
  Vectors<T> s_;
  Vectors<T> as_;
  Vectors<T> bs_;
  Vectors<T> spare_;
  Buffer<T> small_;
  int size_ = 0;
};

}  // namespace spgpu::solvers
