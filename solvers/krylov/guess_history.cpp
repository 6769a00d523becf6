#include "solvers/krylov/guess_history.hpp"

#include <algorithm>
#include <deque>

#include "kernels/small/hermitian.hpp"
#include "solvers/core/blocks.hpp"
#include "solvers/core/columns.hpp"

namespace spgpu::solvers {
namespace {

/// Solves with a Gram matrix, in the directions that its rounding errors have left.
template <class D>
class PseudoInverse {
 public:
  PseudoInverse(DenseMatrix<D> gram, double noise) : scales_(gram.rows()), noise_(noise) {
    const int order = gram.rows();
    for (int index = 0; index < order; ++index) {
      const double diagonal = realPart(gram(index, index));
      scales_[index] = diagonal > 0 ? 1 / std::sqrt(diagonal) : 0;
    }
    for (int col = 0; col < order; ++col) {
      for (int row = 0; row < order; ++row)
        gram(row, col) = scaled(scaled(gram(row, col), scales_[row]), scales_[col]);
    }
    modes_ = decomposeHermitian(std::move(gram));
  }

  /// Whether it loses so few digits that a second step would not improve a guess.
  [[nodiscard]] bool isAccurate() const {
    return noise_ * modes_.values.back() <= 1e-9 * modes_.values.front();
  }

  /// x += G⁺·b
  void addSolution(std::vector<D> b, std::vector<D>& x) const {
    const auto order = static_cast<int>(b.size());
    for (int index = 0; index < order; ++index) b[index] = scaled(b[index], scales_[index]);
    for (int mode = 0; mode < order; ++mode) {
      if (modes_.values[mode] <= noise_ * modes_.values.back()) continue;
      const D* vector = modes_.vectors.column(mode);
      const D weight = scaled(dotOf(order, vector, b.data()), 1 / modes_.values[mode]);
      for (int index = 0; index < order; ++index)
        x[index] = multiplyAdd(weight, scaled(vector[index], scales_[index]), x[index]);
    }
  }

 private:
  std::vector<double> scales_;
  double noise_;
  EigenDecomposition<D> modes_{{}, {0, 0}};
};

/// Of those vectors, by Gram-Schmidt twice.
template <class D>
DenseMatrix<D> orthonormalBasisOf(const std::deque<std::vector<D>>& vectors, int length) {
  DenseMatrix<D> basis(length, 0);
  for (std::vector<D> vector : vectors) {
    for (int turn = 0; turn < 2 * basis.cols(); ++turn) {
      const D* earlier = basis.column(turn % basis.cols());
      addMultiple(length, -dotOf(length, earlier, vector.data()), earlier, vector.data());
    }
    const double norm = lengthOf(length, vector.data());
    if (norm <= 16 * epsilonOfType(Type::realDouble)) continue;
    scaleBy(length, 1 / norm, vector.data());
    basis.setCols(basis.cols() + 1);
    std::copy_n(vector.data(), length, basis.column(basis.cols() - 1));
  }
  return basis;
}

template <class T>
class TypedHistory : public GuessHistory {
  using D = DoubleOf<T>;

 public:
  TypedHistory(const Space& space, int64_t unknowns, const SolverOptions& options, bool isSquare)
      : length_(options.guessHistory),
        unknowns_(unknowns),
        damping_(options.damping),
        weighsRows_(!options.meansLeastSquares(isSquare)),
        basis_(space.withRows(greater(space.rows, unknowns)), length_ + 1),
        spare_(space.withRows(greater(space.rows, unknowns)), length_ + 1),
        r_(space, 1),
        trial_(space.withRows(unknowns), 1),
        small_(space.queue(), int64_t{length_ + 1} * (length_ + 1)) {}

  void improve(const Space& space, const Side& system, const Columns& b,
               const Columns& x) override {
    if (rank_ == 0) return;
    const Space unknowns = space.withRows(unknowns_);
    const void* weights = weighsRows_ && system.rowWeights ? system.rowWeights->weights() : nullptr;
    const std::optional<PseudoInverse<D>> inverse = findImages(space, *system.matrix, weights);
    if (!inverse) return;
    const Columns trial = trial_.columns(0);
    for (int column = 0; column < b.count; ++column) {
      const Columns ownB = space.columnOf(b, column);
      const Columns ownX = space.columnOf(x, column);
      addTimes(unknowns, 1, basis(), fit(space, *inverse, weights, ownB), 0, trial);
      if (system.nullSpace) {
        // The guess keeps its part in the null space.
        combine(unknowns, -1, ownX, 1, trial);
        system.nullSpace->project(unknowns, trial);
        combine(unknowns, 1, ownX, 1, trial);
      }
      const auto [plain, weighted] = residualsOf(space, *system.matrix, weights, ownB, trial);
      const auto old = residualsOf(space, *system.matrix, weights, ownB, ownX);
      if (plain < old[0] && weighted <= old[1]) combine(unknowns, 1, trial, 0, ownX);
    }
  }

  void add(const Space& space, const Columns& x) override {
    const Space unknowns = space.withRows(unknowns_);
    const double norm = normOf(unknowns, x);
    if (!(norm > 0)) return;
    const Columns next = basis_.columns(rank_);
    combine(unknowns, scaleNearOne(space.type, norm), x, 0, next);
    std::vector<D> coefficients(length_ + 1);
    if (rank_ > 0) {
      const std::vector<D> along = dotsOf(unknowns, basis(), next);
      addProduct(unknowns, -1, basis(), small_.data(), rank_, 1, next);
      std::copy(along.begin(), along.end(), coefficients.begin());
    }
    // Gram-Schmidt's second turn leaves the new vector as a combination, for a later pass to form.
    std::vector<D> newest = dotsOf(unknowns, basis_.columns(0, rank_ + 1), next);
    addMultiple(rank_, fromParts<D>(1, 0), newest.data(), coefficients.data());
    const double rest =
        std::sqrt(realPart(newest.back()) - realPart(dotOf(rank_, newest.data(), newest.data())));
    const bool isNew = rest > 4 * epsilonOfType(space.type);
    if (isNew) {
      newest.back() = fromParts<D>(-1, 0);
      scaleBy(rank_ + 1, -1 / rest, newest.data());
      coefficients[rank_++] = fromParts<D>(rest, 0.0);
    }
    solutions_.push_front(std::move(coefficients));
    if (static_cast<int>(solutions_.size()) > length_) solutions_.pop_back();
    if (rank_ > length_) return shrinkBasis(unknowns, newest);
    if (!isNew) return;
    addTimes(unknowns, 1, basis(), newest, 0, trial_.columns(0));
    combine(unknowns, 1, trial_.columns(0), 0, next);
  }

 private:
  [[nodiscard]] Columns basis() const { return basis_.columns(0, rank_); }
  [[nodiscard]] Columns images() const { return spare_.columns(0, rank_); }

  /// XᴴY, which also stays in `small_`.
  std::vector<D> dotsOf(const Space& space, const Columns& x, const Columns& y) {
    innerProducts(space, x, y, small_.data());
    const std::vector<T> found = toHost(space.queue(), small_.data(), int64_t{x.count} * y.count);
    std::vector<D> dots(found.size());
    std::transform(found.begin(), found.end(), dots.begin(), convert<D, T>);
    return dots;
  }

  /// Y = gain·X·C + keep·Y
  void addTimes(const Space& space, int gain, const Columns& x, const std::vector<D>& c, int keep,
                const Columns& y) {
    std::vector<T> rounded(c.size());
    std::transform(c.begin(), c.end(), rounded.begin(), convert<T, D>);
    copyBytes(space.queue(), small_.data(), rounded.data(),
              static_cast<int64_t>(c.size() * sizeof(T)));
    addProduct(space, gain, x, small_.data(), x.count, keep, y);
  }

  /// W = weights·A·Q. None if WᴴW is beyond the type's range.
  std::optional<PseudoInverse<D>> findImages(const Space& space, Operator& matrix,
                                             const void* weights) {
    matrix.apply(space, basis(), images());
    if (weights != nullptr) weigh(space, weights, images(), images());
    const std::vector<D> dots = dotsOf(space, images(), images());
    const auto isFinite = [](D dot) { return std::isfinite(modulus(dot)); };
    if (!std::all_of(dots.begin(), dots.end(), isFinite)) return {};
    DenseMatrix<D> gram(rank_, rank_);
    std::copy(dots.begin(), dots.end(), gram.column(0));
    for (int index = 0; index < rank_; ++index)
      gram(index, index) = gram(index, index) + fromParts<D>(damping_ * damping_, 0.0);
    return PseudoInverse<D>(std::move(gram), 16 * epsilonOfType(space.type));
  }

  /// The c with the least ‖weights·b - W·c‖. A second step mends what the normal equations lose.
  std::vector<D> fit(const Space& space, const PseudoInverse<D>& inverse, const void* weights,
                     const Columns& b) {
    const Columns r = r_.columns(0);
    if (weights != nullptr) weigh(space, weights, b, r);
    std::vector<D> c(rank_);
    inverse.addSolution(dotsOf(space, images(), weights != nullptr ? r : b), c);
    if (inverse.isAccurate()) return c;
    if (weights == nullptr) combine(space, 1, b, 0, r);
    addTimes(space, -1, images(), c, 1, r);
    std::vector<D> gradient = dotsOf(space, images(), r);
    addMultiple(rank_, fromParts<D>(-damping_ * damping_, 0.0), c.data(), gradient.data());
    inverse.addSolution(std::move(gradient), c);
    return c;
  }

  /// With the rows as they are, and weighted.
  std::array<double, 2> residualsOf(const Space& space, Operator& matrix, const void* weights,
                                    const Columns& b, const Columns& x) {
    const Columns r = r_.columns(0);
    matrix.apply(space, x, r);
    combine(space, 1, b, -1, r);
    const double damped = damping_ > 0 ? damping_ * normOf(space.withRows(unknowns_), x) : 0;
    return {std::hypot(normOf(space, r), damped),
            weights != nullptr ? weightedNorm(space, weights, r) : 0};
  }

  /// To the span of the solutions that are left. The last vector of Q is still that combination.
  void shrinkBasis(const Space& unknowns, const std::vector<D>& newest) {
    const DenseMatrix<D> turn = orthonormalBasisOf(solutions_, rank_);
    std::vector<D> factors(turn.column(0), turn.column(turn.cols()));
    for (int col = 0; col < turn.cols(); ++col) {
      D* column = factors.data() + col * rank_;
      addMultiple(rank_, std::exchange(column[rank_ - 1], D{}), newest.data(), column);
    }
    addTimes(unknowns, 1, basis(), factors, 0, spare_.columns(0, turn.cols()));
    std::swap(basis_, spare_);
    for (std::vector<D>& solution : solutions_) {
      const std::vector<D> old = std::exchange(solution, std::vector<D>(length_ + 1));
      for (int col = 0; col < turn.cols(); ++col)
        solution[col] = dotOf(rank_, turn.column(col), old.data());
    }
    rank_ = turn.cols();
  }

  int length_;
  int64_t unknowns_;
  double damping_;
  bool weighsRows_;
  Vectors<T> basis_;  ///< Q, and room for one more.
  Vectors<T> spare_;  ///< For W, and for the next Q.
  Vectors<T> r_;
  Vectors<T> trial_;
  Buffer<T> small_;
  int rank_ = 0;
  std::deque<std::vector<D>> solutions_;  ///< By their coefficients in Q, from the newest on.
};

}  // namespace

std::unique_ptr<GuessHistory> makeGuessHistory(const Space& space, const Operator& system,
                                               const SolverOptions& options) {
  return makeTyped<GuessHistory, TypedHistory>(space, system.cols(), options, system.isSquare());
}

}  // namespace spgpu::solvers
