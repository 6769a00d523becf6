// After Golub and Van Loan, Matrix Computations, sections 4.2, 8.3 and 8.7.
#include "kernels/small/hermitian.hpp"

#include <algorithm>
#include <cfloat>
#include <numeric>

#include "kernels/small/cholesky.hpp"

namespace spgpu {
namespace {

template <class D>
EigenDecomposition<D> ascending(const std::vector<double>& values, const DenseMatrix<D>& vectors) {
  const int order = vectors.rows();
  std::vector<int> ranks(order);
  std::iota(ranks.begin(), ranks.end(), 0);
  std::sort(ranks.begin(), ranks.end(), [&](int left, int right) {
    return std::pair{values[left], left} < std::pair{values[right], right};
  });
  EigenDecomposition<D> sorted{std::vector<double>(order), {order, order}};
  for (int index = 0; index < order; ++index) {
    sorted.values[index] = values[ranks[index]];
    std::copy_n(vectors.column(ranks[index]), order, sorted.vectors.column(index));
  }
  return sorted;
}

template <class D>
D phaseOf(D value) {
  const double size = modulus(value);
  return size >= DBL_MIN ? scaled(value, 1 / size) : fromParts<D>(1, 0);
}

/// A = Q·T·Qᴴ, where T is real and tridiagonal.
template <class D>
class Tridiagonal {
 public:
  /// No entry may be much larger than 1.
  explicit Tridiagonal(DenseMatrix<D> a)
      : order_(a.rows()), diagonal_(order_), beside_(order_), q_(order_, order_) {
    for (int index = 0; index < order_; ++index) q_(index, index) = fromParts<D>(1, 0);
    D phase = fromParts<D>(1, 0);
    for (int index = 0; index < order_; ++index) {
      diagonal_[index] = realPart(a(index, index));
      for (int row = 0; row < order_; ++row) q_(row, index) = times(q_(row, index), phase);
      if (index + 1 == order_) break;
      const D left = reflect(a, index);
      beside_[index] = modulus(left);
      phase = phaseOf(times(phase, phaseOf(left)));
    }
  }

  EigenDecomposition<D> diagonalise() && {
    for (int last = order_ - 1; last > 0;) {
      int first = last;
      while (first > 0 && isCoupled(first - 1)) --first;
      if (first > 0) beside_[first - 1] = 0;
      if (first == last) {
        --last;
      } else {
        sweep(first, last);
      }
    }
    return ascending(diagonal_, q_);
  }

 private:
  /// Householder's I - 2·v·vᴴ clears a column below its subdiagonal. Returns what is left there.
  D reflect(DenseMatrix<D>& a, int column) {
    constexpr double negligible = 1e-140;
    const int top = column + 1;
    const int count = order_ - top;
    D* v = a.column(column) + top;
    if (lengthOf(count - 1, v + 1) < negligible) return v[0];
    const D left = scaled(phaseOf(v[0]), -lengthOf(count, v));
    v[0] = v[0] + -left;
    scaleBy(count, 1 / lengthOf(count, v), v);

    std::vector<D> w(count);
    std::vector<D> qv(order_);
    for (int index = 0; index < count; ++index) {
      addMultiple(count, scaled(v[index], 2), a.column(top + index) + top, w.data());
      addMultiple(order_, scaled(v[index], 2), q_.column(top + index), qv.data());
    }
    addMultiple(count, fromParts<D>(-realPart(dotOf(count, v, w.data())), 0.0), v, w.data());
    for (int index = 0; index < count; ++index) {
      D* target = a.column(top + index) + top;
      addMultiple(count, -conjugateIf(true, w[index]), v, target);
      addMultiple(count, -conjugateIf(true, v[index]), w.data(), target);
      addMultiple(order_, -conjugateIf(true, v[index]), qv.data(), q_.column(top + index));
    }
    return left;
  }

  [[nodiscard]] bool isCoupled(int index) const {
    constexpr double negligible = 1e-100;
    const double scale = std::fabs(diagonal_[index]) + std::fabs(diagonal_[index + 1]);
    return std::fabs(beside_[index]) > DBL_EPSILON / 2 * scale + negligible;
  }

  /// One implicit QR step with Wilkinson's shift, which chases a bulge from `first` to `last`.
  void sweep(int first, int last) {
    const double half = (diagonal_[last - 1] - diagonal_[last]) / 2;
    const double corner = beside_[last - 1];
    const double shift =
        diagonal_[last] - corner * corner / (half + std::copysign(std::hypot(half, corner), half));
    double kept = diagonal_[first] - shift;
    double bulge = beside_[first];
    for (int index = first; index < last; ++index) {
      const double length = std::hypot(kept, bulge);
      const double cosine = length > 0 ? kept / length : 1;
      const double sine = length > 0 ? bulge / length : 0;
      if (index > first) beside_[index - 1] = length;
      const double turn =
          sine * (diagonal_[index + 1] - diagonal_[index]) + 2 * cosine * beside_[index];
      diagonal_[index] += sine * turn;
      diagonal_[index + 1] -= sine * turn;
      kept = beside_[index] = cosine * turn - beside_[index];
      if (index + 1 < last) {
        bulge = sine * beside_[index + 1];
        beside_[index + 1] *= cosine;
      }
      rotate(q_.column(index), q_.column(index + 1), cosine, sine);
    }
  }

  void rotate(D* left, D* right, double cosine, double sine) const {
    for (int row = 0; row < order_; ++row) {
      const D old = left[row];
      left[row] = scaled(old, cosine) + scaled(right[row], sine);
      right[row] = scaled(right[row], cosine) + scaled(old, -sine);
    }
  }

  int order_;
  std::vector<double> diagonal_;
  std::vector<double> beside_;
  DenseMatrix<D> q_;
};

/// Jacobi's method, which has high relative accuracy (Demmel and Veselić, 1992).
template <class D>
class Jacobi {
 public:
  explicit Jacobi(DenseMatrix<D> a) : a_(std::move(a)), q_(a_.rows(), a_.rows()) {
    for (int col = 0; col < q_.cols(); ++col) q_(col, col) = fromParts<D>(1, 0);
  }

  EigenDecomposition<D> diagonalise() {
    constexpr int mostSweeps = 60;
    const int order = a_.rows();
    bool hasRotated = true;
    for (int sweep = 0; hasRotated && sweep < mostSweeps; ++sweep) {
      hasRotated = false;
      for (int second = 1; second < order; ++second) {
        for (int first = 0; first < second; ++first) hasRotated |= annihilate(first, second);
      }
    }
    std::vector<double> values(order);
    for (int col = 0; col < order; ++col) values[col] = realPart(a_(col, col));
    return ascending(values, q_);
  }

 private:
  /// Unless that entry is negligible beside both diagonal ones.
  bool annihilate(int first, int second) {
    const double low = realPart(a_(first, first));
    const double high = realPart(a_(second, second));
    const double size = modulus(a_(first, second));
    if (size <= DBL_EPSILON * std::sqrt(std::fabs(low)) * std::sqrt(std::fabs(high))) return false;
    const double half = (high - low) / 2;
    const double tangent = size / (half + std::copysign(std::hypot(half, size), half));
    const double cosine = 1 / std::hypot(1.0, tangent);
    const D sine = scaled(a_(first, second), tangent * cosine / size);
    for (DenseMatrix<D>* matrix : {&a_, &q_}) {
      for (int row = 0; row < a_.rows(); ++row) {
        const D left = (*matrix)(row, first);
        const D right = (*matrix)(row, second);
        (*matrix)(row, first) = multiplyAdd(-conjugateIf(true, sine), right, scaled(left, cosine));
        (*matrix)(row, second) = multiplyAdd(sine, left, scaled(right, cosine));
      }
    }
    for (int col = 0; col < a_.cols(); ++col) {
      if (col == first || col == second) continue;
      for (const int row : {first, second}) a_(row, col) = conjugateIf(true, a_(col, row));
    }
    a_(first, first) = fromParts<D>(low - tangent * size, 0.0);
    a_(second, second) = fromParts<D>(high + tangent * size, 0.0);
    a_(first, second) = a_(second, first) = {};
    return true;
  }

  DenseMatrix<D> a_;
  DenseMatrix<D> q_;
};

/// Y becomes L⁻¹·Y.
template <class D>
void solveLower(const DenseMatrix<D>& lower, DenseMatrix<D>& y) {
  const int order = lower.rows();
  for (int col = 0; col < y.cols(); ++col) {
    D* x = y.column(col);
    for (int row = 0; row < order; ++row) {
      x[row] = scaled(x[row], 1 / realPart(lower(row, row)));
      addMultiple(order - row - 1, -x[row], lower.column(row) + row + 1, x + row + 1);
    }
  }
}

}  // namespace

template <class D>
EigenDecomposition<D> decomposeHermitian(DenseMatrix<D> a, Graded graded) {
  a.mirrorLower();
  double largest = DBL_MIN;
  for (int col = 0; col < a.cols(); ++col) {
    for (int row = col; row < a.rows(); ++row) largest = greater(largest, modulus(a(row, col)));
  }
  const double scale = std::ldexp(1.0, std::ilogb(largest));
  for (int col = 0; col < a.cols(); ++col) scaleBy(a.rows(), 1 / scale, a.column(col));
  EigenDecomposition<D> found = graded == Graded::yes ? Jacobi<D>(std::move(a)).diagonalise()
                                                      : Tridiagonal<D>(std::move(a)).diagonalise();
  for (double& value : found.values) value *= scale;
  return found;
}

template <class D>
EigenDecomposition<D> decomposePencil(DenseMatrix<D> a, const DenseMatrix<D>& lower,
                                      Graded graded) {
  a.mirrorLower();
  solveLower(lower, a);
  a = a.adjoint();
  solveLower(lower, a);
  return decomposeHermitian(std::move(a), graded);
}

template <class D>
std::optional<DenseMatrix<D>> factorCholesky(DenseMatrix<D> a) {
  const int order = a.rows();
  // The transpose of the lower triangle is the upper one of the conjugate.
  const auto upper = [&](int row, int column) -> D& { return a(column, row); };
  for (int pivot = 0; pivot < order; ++pivot) {
    if (!(realPart(a(pivot, pivot)) > 0)) return {};
    const auto eachColumn = [&](const auto& body) {
      for (int column = pivot; column < order; ++column) body(column);
    };
    const auto eachElement = [&](const auto& body) {
      for (int row = pivot + 1; row < order; ++row) {
        for (int column = row; column < order; ++column) body(row, column);
      }
    };
    eliminateHermitian(pivot, 1 / std::sqrt(realPart(a(pivot, pivot))), upper, upper, eachColumn,
                       eachElement);
  }
  return a;
}

template <class D>
void solveAdjoint(const DenseMatrix<D>& lower, DenseMatrix<D>& y) {
  const int order = lower.rows();
  for (int col = 0; col < y.cols(); ++col) {
    D* x = y.column(col);
    for (int row = order - 1; row >= 0; --row) {
      const D known = dotOf(order - row - 1, lower.column(row) + row + 1, x + row + 1);
      x[row] = scaled(x[row] + -known, 1 / realPart(lower(row, row)));
    }
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): D is a type.
#define SPGPU_STAMP(D)                                                                           \
  template EigenDecomposition<D> decomposeHermitian(DenseMatrix<D>, Graded);                     \
  template EigenDecomposition<D> decomposePencil(DenseMatrix<D>, const DenseMatrix<D>&, Graded); \
  template std::optional<DenseMatrix<D>> factorCholesky(DenseMatrix<D>);                         \
  template void solveAdjoint(const DenseMatrix<D>&, DenseMatrix<D>&);
// NOLINTEND(bugprone-macro-parentheses)
SPGPU_STAMP(double)
SPGPU_STAMP(ComplexDouble)

}  // namespace spgpu
