// MINRES (Paige and Saunders, 1975), for Hermitian systems and a definite preconditioner. It
// minimises the residual in the norm of M⁻¹, so the residual itself is updated too, as by Choi
// (2006), for the stopping test. Lanczos's vectors u stay unnormalised, with z = M⁻¹u and β² = uᴴz.
#include "solvers/core/columns.hpp"
#include "solvers/core/steps.cuh"
#include "solvers/krylov/method.hpp"

namespace spgpu::solvers {
namespace {

struct Scalars {
  double sign;  ///< Of M, which enters with the opposite one if it is negative definite.
  double alpha;
  double beta;
  double oldBeta;
  // The QR factorisation of the tridiagonal matrix, by Givens rotations.
  double cosine;
  double sine;
  double phiBar;
  double nextDelta;  ///< The next column, as the earlier rotations leave it.
  double nextEpsilon;
  double phi;  ///< The latest column, and its element of the right-hand side.
  double gamma;
  double delta;
  double epsilon;
};

/// Where A is singular and b has a part outside its range, the residual levels off. Then rounding
/// makes A look regular: the recurrence falls on, while x and the true residual explode.
struct SingularityWatch {
  double norm;  ///< Of the tridiagonal matrix, or somewhat less.
  // The last two w, in the norm of M.
  double squared;
  double oldSquared;
  double dot;
  double leastNormal;  ///< ‖A·r‖ / ‖r‖,
  Plateau plateau;     ///< and where that was.
  int lastStep;        ///< For leaving it, once A looks singular.

  /// Takes a step's scalars, and says whether A looks singular in that precision.
  SPGPU_INLINE bool observe(const Scalars& now, double alpha, const ColumnProgress& before,
                            double epsilon) {
    norm = greater(norm, std::fabs(alpha) + now.beta);
    const double gammaBar = now.cosine * now.gamma;
    const double normal = std::sqrt(gammaBar * gammaBar + now.nextDelta * now.nextDelta);
    if (before.steps == 0 || normal < leastNormal) {
      leastNormal = normal;
      plateau = {greater(before.steps, 1), before.residual};
    }
    const double next = (1 + now.delta * (now.delta * squared + 2 * now.epsilon * dot) +
                         now.epsilon * now.epsilon * oldSquared) /
                        (now.gamma * now.gamma);
    dot = -(now.delta * squared + now.epsilon * dot) / now.gamma;
    oldSquared = squared;
    squared = next;
    return epsilon * norm * std::sqrt(std::fabs(squared)) > 0.1;
  }
};

struct State {
  ProgressOf progress;
  Scalars* scalars;
  SingularityWatch* watch;

  SPGPU_INLINE bool begin() const { return progress.isRunning(); }
};

/// alpha = zᴴq / β²
template <class Number>
struct FindAlpha : State {
  using Sums = Dots<Number>;

  SPGPU_INLINE void conclude(const Sums& sums) const {
    scalars->alpha = realPart(sums.dot) / (scalars->beta * scalars->beta);
  }
};

/// u = q/β - (alpha/β)·u - (β/oldBeta)·(the u before)
template <class T>
struct ExtendBasis : State {
  using Sums = NoSums;

  SPGPU_INLINE bool begin() {
    const double beta = scalars->beta;
    ofProduct = fromParts<T>(scalars->sign / beta, 0.0);
    ofLatest = fromParts<T>(-scalars->alpha / beta, 0.0);
    ofOlder = fromParts<T>(-beta / scalars->oldBeta, 0.0);
    return State::begin();
  }
  SPGPU_INLINE void operator()(Sums& /*sums*/, T q, T& u, T& oldU) const {
    const T next = multiplyAdd(ofProduct, q, multiplyAdd(ofLatest, u, times(ofOlder, oldU)));
    oldU = u;
    u = next;
  }

  T ofProduct{};
  T ofLatest{};
  T ofOlder{};
};

/// β² = uᴴz, and the next rotation.
template <class Number>
struct Rotate : State {
  using Sums = Dots<Number>;

  SPGPU_INLINE void conclude(const Sums& sums) const {
    const double dot = realPart(sums.dot);
    // All loads come first, so that a GPU waits for them once.
    const Scalars old = *scalars;
    SingularityWatch seen = *watch;
    const ColumnProgress before = progress.own();
    const bool hasPlateau = progress.all->plateau.step > 0;
    const double sign = isStart ? std::copysign(1.0, dot) : old.sign;
    if (!std::isfinite(dot)) return progress.stop(Outcome::notFinite);
    // Once the Krylov space is exhausted, u is mere rounding error, and so is the sign of β².
    const bool isExhausted =
        !isStart && std::fabs(dot) <= std::sqrt(epsilon) * old.alpha * old.alpha;
    if (sign * dot <= 0 && sums.squares > 0 && !isExhausted)
      return progress.stop(Outcome::indefinitePreconditioner);
    const double beta = std::sqrt(greater(sign * dot, 0.0));
    if (isStart) {
      *scalars = {sign, 0, beta, beta, -1, 0, beta, 0, 0, 0, 0, 0, 0};
      *watch = {};
      return;
    }
    const double delta = old.cosine * old.nextDelta + old.sine * old.alpha;
    const double gammaBar = old.sine * old.nextDelta - old.cosine * old.alpha;
    const double gamma = std::sqrt(gammaBar * gammaBar + beta * beta);
    if (gamma <= 8 * epsilon * (std::fabs(delta) + std::fabs(old.nextEpsilon)))
      return progress.stop(Outcome::breakdown);
    const double cosine = gammaBar / gamma;
    const double sine = beta / gamma;
    const Scalars now{sign,
                      0,
                      beta,
                      old.beta,
                      cosine,
                      sine,
                      sine * old.phiBar,
                      -old.cosine * beta,
                      old.sine * beta,
                      cosine * old.phiBar,
                      gamma,
                      delta,
                      old.nextEpsilon};
    if (seen.observe(now, old.alpha, before, epsilon) && !hasPlateau) {
      if (progress.all->width > 1) return progress.stop(Outcome::singular);  // To be solved alone.
      // With a preconditioner, it is another norm of the residual that has levelled off.
      const bool isLowest = seen.plateau.residual <= 2 * before.least;
      progress.all->plateau =
          isLowest ? seen.plateau : Plateau{greater(before.best.step, 1), before.best.residual};
      seen.lastStep = 2 * before.steps + 10;
    }
    *scalars = now;
    *watch = seen;
  }

  bool isStart;
  double epsilon;
};

/// z = |M⁻¹|·u for a preconditioner that is diagonal or absent, and then the same.
template <class T>
struct ScaleAndRotate : Rotate<DoubleOf<T>> {
  SPGPU_INLINE void operator()(DotsOf<T>& sums, T u, T inverse, T& z) const {
    z = scales ? scaled(u, modulus(inverse)) : u;
    sums.add(z, u);
  }

  bool scales;
};

/// w = (z/β - epsilon·(the w before last) - delta·w) / gamma, d += phi·w, r = sine²·r -
/// phi·u/gamma, and the stopping test.
template <class T>
struct UpdateSolution : State {
  using Sums = DotsOf<T>;

  SPGPU_INLINE bool begin() {
    const Scalars now = *scalars;
    ofZ = fromParts<T>(now.sign / (now.oldBeta * now.gamma), 0.0);
    ofW = fromParts<T>(-now.delta / now.gamma, 0.0);
    ofOldW = fromParts<T>(-now.epsilon / now.gamma, 0.0);
    phi = fromParts<T>(now.phi, 0.0);
    ofR = fromParts<T>(now.sine * now.sine, 0.0);
    ofU = fromParts<T>(-now.phi / now.gamma, 0.0);
    return State::begin();
  }
  SPGPU_INLINE void operator()(Sums& sums, T u, T nextZ, T& z, T& w, T& oldW, T& d, T& r) const {
    const T next = multiplyAdd(ofZ, z, multiplyAdd(ofW, w, times(ofOldW, oldW)));
    oldW = w;
    w = next;
    z = nextZ;
    d = multiplyAdd(phi, w, d);
    r = multiplyAdd(ofR, r, times(ofU, u));
    sums.squares = addSquare(r, sums.squares);
  }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    const double residual = std::sqrt(sums.squares);
    const bool isExhausted = scalars->beta == 0;
    // The driver checks a claim to have left the plateau.
    const bool hasLeft = residual < progress.all->plateau.residual / 4;
    const bool isLast = progress.own().steps + 1 == watch->lastStep;
    progress.record(residual);
    if (isExhausted || hasLeft || isLast) progress.stop(Outcome::breakdown);
  }

  T ofZ{};
  T ofW{};
  T ofOldW{};
  T phi{};
  T ofR{};
  T ofU{};
};

template <class T>
class Minres : public Method {
 public:
  Minres(const Space& space, const System& system, int width)
      : system_(system),
        vectors_(space, r + 1, width),
        scalars_(Buffer<Scalars>::filled(space.queue(), width, 0)),
        watches_(Buffer<SingularityWatch>::filled(space.queue(), width, 0)) {}

  [[nodiscard]] Columns residual() const override { return vectors_[r]; }

  void start(const Space& space) override {
    vectors_.clear(space, d, oldU + 1);
    combine(space, 1, vectors_[r], 0, vectors_[u]);
    preconditionAndRotate(space, z, true);
  }

  void iterate(const Space& space, int /*step*/) override {
    applyAndMeasure<T>(space, system_.matrix, vectors_[z], vectors_[q], vectors_[z], parts_,
                       [&](int column) { return FindAlpha<Number>{state(column)}; });
    for (int column = 0; column < vectors_.width(); ++column) {
      runPass(space, ExtendBasis<T>{state(column)}, reads<T>(vectors_(q, column)),
              updates(vectors_(u, column)), updates(vectors_(oldU, column)));
    }
    preconditionAndRotate(space, q, false);  // q = A·z is dead by now.
    for (int column = 0; column < vectors_.width(); ++column) {
      const auto own = [&](Vector vector) { return vectors_(vector, column); };
      runPass(space, UpdateSolution<T>{state(column)}, reads<T>(own(u)), reads<T>(own(q)),
              updates(own(z)), updates(own(w)), updates(own(oldW)), updates(own(d)),
              updates(own(r)));
    }
  }

  Columns finish(const Space& /*space*/, const Progress& /*progress*/) override {
    return vectors_[d];
  }

 private:
  using Number = DoubleOf<T>;
  enum Vector { d, w, oldW, oldU, u, z, q, r };

  [[nodiscard]] State state(int column) const {
    return {{system_.progress, column}, scalars_.data() + column, watches_.data() + column};
  }

  void preconditionAndRotate(const Space& space, Vector result, bool isStart) const {
    const bool isApart = system_.preconditionsApart();
    const T* inverse = system_.inverseDiagonal<T>();
    if (isApart) system_.preconditioner->apply(space, vectors_[u], vectors_[result]);
    for (int column = 0; column < vectors_.width(); ++column) {
      const Rotate<Number> rotate{state(column), isStart, epsilonOf<T>};
      if (isApart) {
        measure<T>(space, vectors_(result, column), vectors_(u, column), rotate);
      } else {
        runPass(space, ScaleAndRotate<T>{rotate, inverse != nullptr}, reads<T>(vectors_(u, column)),
                reads(inverse), writes(vectors_(result, column)));
      }
    }
  }

  System system_;
  ColumnVectors<T> vectors_;
  Buffer<Scalars> scalars_;
  Buffer<SingularityWatch> watches_;
  Vectors<double> parts_;
};

}  // namespace

std::unique_ptr<Method> makeMinres(const Space& space, const System& system,
                                   const SolverOptions& /*options*/, int width) {
  return makeTyped<Method, Minres>(space, system, width);
}

}  // namespace spgpu::solvers
