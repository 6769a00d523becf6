#include "solvers/eigen/rayleigh_ritz.hpp"

#include <algorithm>

#include "runtime/error.hpp"
#include "solvers/eigen/pencil.hpp"

namespace spgpu::solvers {
namespace {

/// Of a Gram matrix whose diagonal is at most 1, rounding explains no value below this.
constexpr double clearlyNegative = -0.1;

/// Gram-Schmidt, twice over. Columns that depend on earlier ones go.
template <class D>
void orthonormaliseColumns(DenseMatrix<D>& block) {
  constexpr double leastShare = 1e-10;
  const int rows = block.rows();
  int kept = 0;
  for (int col = 0; col < block.cols(); ++col) {
    D* own = block.column(kept);
    if (col > kept) std::copy_n(block.column(col), rows, own);
    const double before = lengthOf(rows, own);
    for (int turn = 0; turn < 2 * kept; ++turn) {
      const D* earlier = block.column(turn % kept);
      addMultiple(rows, -dotOf(rows, earlier, own), earlier, own);
    }
    const double after = lengthOf(rows, own);
    if (!(after > leastShare * before + 1e-100)) continue;
    scaleBy(rows, 1 / after, own);
    ++kept;
  }
  block.setCols(kept);
}

}  // namespace

// P is chosen as by Duersch, Shao, Yang and Gu (arXiv 1704.07458), section 4.2: it is the part of
// the old X that lies among the Ritz vectors which are not kept, so it is orthogonal to the new X.
template <class D>
RitzStep<D> rayleighRitz(DenseMatrix<D> projectedA, DenseMatrix<D> projectedB, int width,
                         const std::vector<int>& active, Graded graded) {
  const std::optional<DenseMatrix<D>> lower = factorCholesky(std::move(projectedB));
  if (!lower) refuseIndefiniteMass();
  auto [values, vectors] = decomposePencil(std::move(projectedA), *lower, graded);
  const int order = vectors.rows();

  DenseMatrix<D> moves(order - width, static_cast<int>(active.size()));
  for (int col = 0; col < moves.cols(); ++col) {
    for (int row = 0; row < moves.rows(); ++row)
      moves(row, col) = conjugateIf(true, vectors(active[col], width + row));
  }
  orthonormaliseColumns(moves);

  RitzStep<D> step{{values.begin(), values.begin() + width}, vectors};
  step.coefficients.setCols(width);
  step.coefficients.setCols(width + moves.cols());
  for (int col = 0; col < moves.cols(); ++col) {
    for (int row = 0; row < moves.rows(); ++row) {
      addMultiple(order, moves(row, col), vectors.column(width + row),
                  step.coefficients.column(width + col));
    }
  }
  solveAdjoint(*lower, step.coefficients);
  return step;
}

template <class D>
Orthonormalisation<D> equilibrate(DenseMatrix<D> gram, double epsilon) {
  const int order = gram.rows();
  std::vector<double> scales(order);
  for (int col = 0; col < order; ++col) {
    const double square = std::fabs(realPart(gram(col, col)));
    scales[col] = square > 0 ? 1 / std::sqrt(square) : 0;
  }
  for (int col = 0; col < order; ++col) {
    for (int row = col; row < order; ++row)
      gram(row, col) = scaled(scaled(gram(row, col), scales[row]), scales[col]);
  }
  auto [values, vectors] = decomposeHermitian(std::move(gram));
  if (values.front() < clearlyNegative) refuseIndefiniteMass();
  const double least = 10 * epsilon * greater(values.back(), 1.0);
  for (int col = 0; col < order; ++col) {
    const double inverseLength = 1 / std::sqrt(greater(values[col], least));
    for (int row = 0; row < order; ++row)
      vectors(row, col) = scaled(vectors(row, col), scales[row] * inverseLength);
  }
  return {std::move(vectors), false};
}

template <class D>
Orthonormalisation<D> orthonormalise(DenseMatrix<D> gram, double least) {
  const int order = gram.rows();
  const auto [values, vectors] = decomposeHermitian(std::move(gram));
  if (values.front() < clearlyNegative) refuseIndefiniteMass();
  const auto dropped =
      static_cast<int>(std::lower_bound(values.begin(), values.end(), least) - values.begin());
  DenseMatrix<D> factor(order, order - dropped);
  for (int col = 0; col < factor.cols(); ++col) {
    addMultiple(order, fromParts<D>(1 / std::sqrt(values[dropped + col]), 0.0),
                vectors.column(dropped + col), factor.column(col));
  }
  return {std::move(factor), dropped == order || values[dropped] >= Orthonormalisation<D>::safe};
}

#define SPGPU_STAMP(D)                                                                            \
  template RitzStep<D> rayleighRitz(DenseMatrix<D>, DenseMatrix<D>, int, const std::vector<int>&, \
                                    Graded);                                                      \
  template Orthonormalisation<D> equilibrate(DenseMatrix<D>, double);                             \
  template Orthonormalisation<D> orthonormalise(DenseMatrix<D>, double);
SPGPU_STAMP(double)
SPGPU_STAMP(ComplexDouble)

}  // namespace spgpu::solvers
