#include "solvers/eigen/lobpcg.hpp"

#include "solvers/eigen/basis.hpp"

namespace spgpu::solvers {
namespace {

struct LobpcgPolicy {
  /// The last wanted pair converges at the rate of its gap to the first value beyond the block.
  static int64_t guardsFor(int count) { return greater(4, count / 4); }
  /// With so many, a block of zeros is taken for part of a null space.
  static constexpr int64_t guardsForZeros = 32;
  /// In units of epsilon, and of the terms that make up a Rayleigh quotient.
  static constexpr double blur = 3;
  /// Beyond this spread of B's rows, some directions have next to no mass.
  static constexpr int mostUngradedSpread = 16;
  /// Values are tied within so many tolerances, and then take so many more iterations at most.
  static constexpr double tie = 10;
  static constexpr int iterationsAfterTie = 12;
  static constexpr int iterationsBetweenProducts = 8;
  static constexpr int longestStall = 60;
  /// With this relative residual, a Ritz value is about an eigenvalue.
  static constexpr double settled = 0.01;
  static constexpr int mostPreconditionedAtOnce = 32;  ///< It bounds the work columns.
  static constexpr int mostDraws = 8;
  static constexpr int mostRelaxations = 4;
};

/// A solve goes on while its values or its residuals fall.
class StallWatch {
 public:
  [[nodiscard]] bool hasStalled(const PairResult* pairs, int count) {
    double values = 0;
    double noise = 0;
    double logarithms = 0;
    for (const PairResult* pair = pairs; pair < pairs + count; ++pair) {
      values += pair->value;
      noise += pair->noise;
      logarithms += std::log(greater(greater(pair->residual, pair->noise / 16), DBL_MIN));
    }
    ++idle_;
    if (values < leastValues_ - noise) progress(leastValues_, values);
    if (logarithms < leastLogarithms_ - 0.05) progress(leastLogarithms_, logarithms);
    return idle_ >= LobpcgPolicy::longestStall;
  }

 private:
  void progress(double& least, double now) {
    least = now;
    idle_ = 0;
  }

  double leastValues_ = INFINITY;
  double leastLogarithms_ = INFINITY;
  int idle_ = 0;
};

template <class T>
class Lobpcg {
 public:
  Lobpcg(const Space& space, const EigenTask& task, int width, int64_t iterations)
      : space_(space),
        task_(task),
        wanted_(task.x.count),
        width_(width),
        graded_(task.outline.b.traits.spread > LobpcgPolicy::mostUngradedSpread ? Graded::yes
                                                                                : Graded::no),
        basis_(space, task.pencil, 3 * width, graded_),
        pairs_(width),
        iteration_(iterations) {}

  /// Without pairs, and with X untouched, if a wider block must show whether its zeros are real.
  EigenResults run(bool mayWiden) {
    start();
    const Outcome ending = iterate();
    verify();
    if (mayWiden && ending == Outcome::converged && areAllZeros(pairs_, space_.type) &&
        pairs_.front().residual > toleranceFor(pairs_.front(), task_.options))
      return {{}, iteration_};
    if (task_.x.data != nullptr) combine(space_, 1, basis_.s().columns(0, wanted_), 0, task_.x);
    space_.queue().wait();
    pairs_.resize(wanted_);
    for (PairResult& pair : pairs_) {
      pair.value *= task_.pencil.sign;
      if (pair.outcome == Outcome::converged) continue;
      const bool isAtFloor = ending == Outcome::stagnated && pair.residual <= pair.noise;
      pair.outcome = isAtFloor ? Outcome::atFloor : ending;
    }
    return {std::move(pairs_), iteration_, width_};
  }

 private:
  void start() {
    if (task_.starts > 0) {
      combine(space_, 1, task_.x, 0, basis_.next(task_.starts));
      basis_.append(task_.starts);
    }
    for (int draw = 0, seed = 0; basis_.size() < width_; ++draw) {
      if (draw == LobpcgPolicy::mostDraws) refuseIndefiniteMass();
      const Columns drawn = basis_.next(width_ - basis_.size());
      for (int column = 0; column < drawn.count; ++column)
        fillRandomly(space_, space_.columnOf(drawn, column), ++seed);
      if (task_.outline.a.startsNearZero())
        weigh(space_, task_.outline.a.damping(space_).data, drawn, drawn);
      basis_.append(drawn.count);
    }
    takeRitzVectors({});
  }

  Outcome iterate() {
    for (StallWatch watch;; ++iteration_) {
      if ((iteration_ + 1) % LobpcgPolicy::iterationsBetweenProducts == 0) {
        verify();
        for (int step = 0; step < LobpcgPolicy::mostRelaxations && relaxHugeRows();) ++step;
      } else {
        measure();
        if (isDone()) verify();
      }
      if (isDone()) doubtTies();
      const bool isInterrupted = tellMonitor();
      if (isDone()) return Outcome::converged;
      if (isInterrupted) return Outcome::interrupted;
      if (iteration_ >= task_.options.mostIterations) return Outcome::outOfIterations;
      if (watch.hasStalled(pairs_.data(), wanted_ + (awaitsGuard() ? 1 : 0)))
        return Outcome::stagnated;

      // Soft locking: a pair that has converged stays in X, but gets no W and no P.
      std::vector<int> active;
      for (int pair = 0; pair < width_; ++pair) {
        if (pairs_[pair].outcome != Outcome::converged) active.push_back(pair);
      }
      appendPreconditionedResiduals(active);
      takeRitzVectors(active);
    }
  }

  /// W = M⁻¹·R
  void appendPreconditionedResiduals(const std::vector<int>& active) {
    const auto count = static_cast<int>(active.size());
    Operator* preconditioner = task_.preconditionerFor(pairs_.front());
    const Columns w = basis_.next(count);
    const Columns r = preconditioner != nullptr ? basis_.spare().columns(width_, count) : w;
    for (int column = 0; column < count; ++column) {
      const double norm =
          greater<double>(residualNorms_[active[column]], std::numeric_limits<RealOf<T>>::min());
      combine(space_, 1 / norm, basis_.spare().columns(active[column]), 0,
              space_.columnOf(r, column));
    }
    const auto share =
        static_cast<int>(divideUp(count, divideUp(count, LobpcgPolicy::mostPreconditionedAtOnce)));
    for (int first = 0; preconditioner != nullptr && first < count; first += share) {
      const int columns = lesser(share, count - first);
      preconditioner->apply(space_, space_.columnOf(r, first, columns),
                            space_.columnOf(w, first, columns));
    }
    basis_.append(count);
  }

  /// [X P] = S·C
  void takeRitzVectors(const std::vector<int>& active) {
    const auto step =
        rayleighRitz(basis_.projectedA(), basis_.projectedB(), width_, active, graded_);
    basis_.transform(step.coefficients);
    for (int pair = 0; pair < width_; ++pair) pairs_[pair].value = step.values[pair];
    isVerified_ = false;
  }

  /// Makes the residuals the true ones.
  void verify() {
    if (isVerified_) return;
    basis_.recomputeProducts();
    measure();
    isVerified_ = true;
  }

  /// R = A·X - B·X·Λ, which it leaves in the first spare columns.
  void measure() {
    const Columns r = basis_.spare().columns(0, width_);
    combine(space_, 1, basis_.as().columns(0, width_), 0, r);
    for (int pair = 0; pair < width_; ++pair)
      combine(space_, -pairs_[pair].value, basis_.bs().columns(pair), 1, space_.columnOf(r, pair));
    residualNorms_ = normsOf<T>(space_, r);
    const std::vector<double> lengths = normsOf<T>(space_, basis_.bs().columns(0, width_));
    const std::vector<double> termsOfA = sizesOfTerms(task_.outline.a);
    const std::vector<double> termsOfB = task_.pencil.b ? sizesOfTerms(task_.outline.b) : lengths;
    // By rounding, Rayleigh-Ritz mixes each vector with the others that have come to stay.
    double widest = 0;
    for (int index = 0; index < width_; ++index) {
      const double size = std::fabs(pairs_[index].value);
      if (residualNorms_[index] <= LobpcgPolicy::settled * size * lengths[index])
        widest = greater(widest, size);
    }
    for (int index = 0; index < width_; ++index) {
      PairResult& pair = pairs_[index];
      const double terms = greater(termsOfA[index], std::fabs(pair.value) * termsOfB[index]);
      pair.residual = residualNorms_[index] / lengths[index];
      pair.scale = greater(terms / lengths[index], widest);
      requireFinite(std::isfinite(pair.residual + pair.scale));
      pair.noise = noiseOf(pair.scale, space_.type);
      pair.blur = 0;
    }
    if (std::any_of(pairs_.begin(), pairs_.end(), [&](const PairResult& pair) {
          return pair.residual <= pair.noise && pair.noise > toleranceFor(pair, task_.options);
        }))
      findBlurs();
    judgePairs(pairs_, task_.options, space_.type);
  }

  /// The rounding errors of xᴴA·x add up at random. And xᴴr is what the value has drifted from it.
  void findBlurs() {
    const Columns x = basis_.s().columns(0, width_);
    const Columns terms = basis_.spare().columns(width_, width_);
    weigh(space_, task_.outline.a.rowSizes().data, x, terms);
    for (int pair = 0; pair < width_; ++pair)
      weigh(space_, basis_.s()[pair], space_.columnOf(terms, pair), space_.columnOf(terms, pair));
    const std::vector<double> sizes = normsOf<T>(space_, terms);
    const auto drifts = basis_.innerProductsOf(x, basis_.spare().columns(0, width_));
    for (int pair = 0; pair < width_; ++pair)
      pairs_[pair].blur =
          LobpcgPolicy::blur * epsilonOf<T> * sizes[pair] + modulus(drifts(pair, pair));
  }

  /// An unknown that a penalty holds is too small for Rayleigh-Ritz to see, but its row's residual
  /// is not. Where that is all that is left, a Jacobi step in those rows leaves epsilon of it.
  /// Says whether there was such a step.
  bool relaxHugeRows() {
    const Outline& outline = task_.outline.a;
    if (!outline.hasHugeRows || !outline.startsNearZero()) return false;
    const Columns r = basis_.spare().columns(0, width_);
    const Columns work = basis_.spare().columns(width_, width_);
    weigh(space_, outline.damping(space_).data, r, work);
    const std::vector<double> elsewhere = normsOf<T>(space_, work);
    weigh(space_, outline.hugeInverses(space_).data, r, work);
    for (int pair = 0; pair < width_; ++pair) {
      if (elsewhere[pair] > residualNorms_[pair] / 2) continue;
      combine(space_, -1, space_.columnOf(work, pair), 1, basis_.s().columns(pair));
      isVerified_ = false;
    }
    const bool hasRelaxed = !isVerified_;
    verify();
    return hasRelaxed;
  }

  /// If the guards tie with the last wanted value, its eigenspace may hold most of a random start.
  /// A value beyond it then has a share of only 1/√n in the residual, and needs that much more
  /// care.
  void doubtTies() {
    const PairResult& last = pairs_[wanted_ - 1];
    const double tolerance = greater(toleranceFor(last, task_.options), last.noise);
    if (width_ == space_.rows || pairs_.back().value - last.value > LobpcgPolicy::tie * tolerance ||
        ++iterationsAfterTie_ > LobpcgPolicy::iterationsAfterTie)
      return;
    const double share = 1 / std::sqrt(static_cast<double>(space_.rows));
    for (PairResult& pair : pairs_) {
      if (pair.residual > greater(share * toleranceFor(pair, task_.options), pair.noise))
        pair.outcome = Outcome::running;
    }
  }

  /// ‖D·x‖ for each column of X, where D holds the sizes of a matrix's rows. Unlike the matrix's
  /// norm, it is not swamped by a few huge rows in which x is next to 0.
  [[nodiscard]] std::vector<double> sizesOfTerms(const Outline& outline) const {
    const Columns weighed = basis_.spare().columns(width_, width_);
    weigh(space_, outline.rowSizes().data, basis_.s().columns(0, width_), weighed);
    return normsOf<T>(space_, weighed);
  }

  /// Start vectors may be eigenvectors, but the wrong ones. A guard that has settled would have
  /// passed them.
  [[nodiscard]] bool awaitsGuard() const { return task_.starts > 0 && width_ > wanted_; }

  [[nodiscard]] bool isDone() const {
    const auto hasConverged = [](const PairResult& pair) {
      return pair.outcome == Outcome::converged;
    };
    if (!std::all_of(pairs_.begin(), pairs_.begin() + wanted_, hasConverged)) return false;
    return !awaitsGuard() || hasConverged(pairs_[wanted_]) ||
           pairs_[wanted_].relativeResidual <= LobpcgPolicy::settled;
  }

  /// Returns whether to stop.
  [[nodiscard]] bool tellMonitor() const {
    for (int pair = 0; task_.monitor && pair < wanted_; ++pair) {
      if (task_.monitor(pair, iteration_, pairs_[pair].residual, pairs_[pair].relativeResidual))
        return true;
    }
    return false;
  }

  const Space& space_;
  const EigenTask& task_;
  int wanted_;
  int width_;
  Graded graded_;
  Basis<T> basis_;
  std::vector<PairResult> pairs_;
  std::vector<double> residualNorms_;
  int64_t iteration_;
  int iterationsAfterTie_ = 0;
  bool isVerified_ = false;
};

EigenResults runWithGuards(const Space& space, const EigenTask& task, int64_t guards,
                           int64_t iterations) {
  const int64_t width = lesser(task.x.count + guards, space.rows);
  const double columns = 3.0 * static_cast<double>(width);
  const double elements =
      columns * ((task.pencil.b ? 4 : 3) * static_cast<double>(space.rows) + columns);
  requireRoom(space.queue().device, elements * sizeOf(space.type),
              text("the basis for ", task.x.count, " pair(s)"));
  // In double precision that would take a condition beyond 10¹⁶.
  const bool mayWiden = singleOf(space.type) == space.type && width < space.rows &&
                        guards < LobpcgPolicy::guardsForZeros;
  return withBuiltType(space.type, [&](auto zero) {
    return Lobpcg<decltype(zero)>(space, task, static_cast<int>(width), iterations).run(mayWiden);
  });
}

}  // namespace

EigenResults runLobpcg(const Space& space, const EigenTask& task) {
  EigenResults found = runWithGuards(space, task, LobpcgPolicy::guardsFor(task.x.count), 0);
  if (!found.pairs.empty()) return found;
  return runWithGuards(space, task, LobpcgPolicy::guardsForZeros, found.iterations + 1);
}

}  // namespace spgpu::solvers
