// LSQR (Paige and Saunders, 1982), for matrices of any shape. Its preconditioner stands for the
// inverse of AᴴA, and is applied once in an iteration, as by Arridge, Betcke and Harhanen (2014).
// The vectors of the bidiagonalisation stay unnormalised: β = ‖u‖, v = M⁻¹p and α² = pᴴv.
#include "solvers/core/steps.cuh"
#include "solvers/krylov/method.hpp"

namespace spgpu::solvers {
namespace {

struct Scalars {
  double alpha;
  double beta;
  // The QR factorisation of the bidiagonal matrix, by Givens rotations.
  double cosine;
  double sine;
  double rho;
  double rhoBar;
  double phi;
  double phiBar;  ///< The norm of the residual.
  double thetaOverRho;
  // For the stopping test.
  double firstNormal;
  double imageSquared;    ///< ‖A·d‖²
  double wSquared;        ///< In the norm of M.
  double inverseSquared;  ///< Of the least singular value so far, or somewhat less.
};

/// Its estimate of that value is worth nothing before Aᴴr has fallen by so much.
constexpr double leastFall = 1e-2;

struct State {
  ProgressOf progress;
  Scalars* scalars;

  SPGPU_INLINE bool begin() const { return progress.isRunning(); }
};

template <class Number>
struct Begin : State {
  using Sums = Dots<Number>;

  SPGPU_INLINE void conclude(const Sums& sums) const {
    const double beta = std::sqrt(sums.squares);
    *scalars = {1, beta, -1, 0, 1, 0, 0, beta, 0, 0, 0, 0, 0};
  }
};

/// u = A·v/α - (α/β)·u, its norm, and the next rotation.
template <class T>
struct ExtendLeft : State {
  using Sums = DotsOf<T>;

  SPGPU_INLINE bool begin() {
    ofProduct = fromParts<T>(1 / scalars->alpha, 0.0);
    ofU = fromParts<T>(-scalars->alpha / scalars->beta, 0.0);
    return State::begin();
  }
  SPGPU_INLINE void operator()(Sums& sums, T product, T& u) const {
    u = multiplyAdd(ofProduct, product, times(ofU, u));
    sums.squares = addSquare(u, sums.squares);
  }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    Scalars now = *scalars;
    now.beta = std::sqrt(sums.squares);
    now.rho = std::sqrt(now.rhoBar * now.rhoBar + sums.squares);
    now.cosine = now.rhoBar / now.rho;
    now.sine = now.beta / now.rho;
    now.phi = now.cosine * now.phiBar;
    now.phiBar *= now.sine;
    *scalars = now;
    if (!std::isfinite(now.phi)) progress.stop(Outcome::notFinite);
  }

  T ofProduct{};
  T ofU{};
};

/// w = v/α - (theta/rho)·w and d += (phi/rho)·w. Then p = Aᴴu/β - (β/α)·p, and v = M⁻¹p if M is
/// diagonal or absent.
template <class T>
struct ExtendRight : State {
  using Sums = NoSums;

  SPGPU_INLINE bool begin() {
    const Scalars now = *scalars;
    ofV = fromParts<T>(1 / now.alpha, 0.0);
    ofW = fromParts<T>(-now.thetaOverRho, 0.0);
    step = fromParts<T>(now.phi / now.rho, 0.0);
    ofProduct = fromParts<T>(now.beta > 0 ? 1 / now.beta : 0, 0.0);
    ofP = fromParts<T>(-now.beta / now.alpha, 0.0);
    return State::begin();
  }
  SPGPU_INLINE void operator()(Sums& /*sums*/, T product, T inverse, T& p, T& v, T& w, T& d) const {
    w = multiplyAdd(ofV, v, times(ofW, w));
    d = multiplyAdd(step, w, d);
    p = multiplyAdd(ofProduct, product, times(ofP, p));
    v = scaling(inverse, p);
  }

  Scaling scaling;
  T ofV{};
  T ofW{};
  T step{};
  T ofProduct{};
  T ofP{};
};

/// α² = pᴴv, and both stopping tests. Aᴴr is p times phiBar·cosine.
template <class T>
struct FindAlpha : State {
  using Sums = DotsOf<T>;

  SPGPU_INLINE void operator()(Sums& sums, T p, T v, T weight) const {
    sums.dot = addDot(p, v, sums.dot);
    sums.squares += addSquare(p) * realPart(weight);
  }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    Scalars now = *scalars;
    const double dot = realPart(sums.dot);
    now.alpha = std::sqrt(std::fabs(dot));
    now.rhoBar = -now.cosine * now.alpha;
    now.thetaOverRho = now.sine * now.alpha / now.rho;
    const double normal = now.phiBar * std::fabs(now.cosine) * std::sqrt(sums.squares);
    if (isStart) now.firstNormal = normal;
    now.imageSquared += now.phi * now.phi;
    now.inverseSquared = greater(now.inverseSquared, now.wSquared / (now.rho * now.rho));
    now.wSquared = 1 + now.thetaOverRho * now.thetaOverRho * now.wSquared;
    *scalars = now;
    if (!isStart) {
      progress.record(now.phiBar);
      // ‖P·r‖ ≤ ‖Aᴴr‖ / σ, where P projects on A's range and σ is its least singular value.
      const double withinRange = now.phiBar * std::fabs(now.rhoBar) * std::sqrt(now.inverseSquared);
      // With a margin, since the next round would have to build up its basis again.
      if (normal <= leastFall * now.firstNormal &&
          progress.all->normalTest.accepts(2 * normal, now.phiBar, withinRange,
                                           std::sqrt(now.imageSquared)))
        progress.stop(Outcome::converged);
    }
    if (!std::isfinite(dot)) progress.stop(Outcome::notFinite);
    if (dot <= 0) progress.stop(Outcome::indefinitePreconditioner);
  }

  bool isStart;
};

template <class T>
class Lsqr : public Method {
 public:
  Lsqr(const Space& space, const System& system)
      : system_(system),
        left_(space.withRows(system.matrix.rows()), t + 1),
        right_(space.withRows(system.matrix.cols()), q + 1),
        scalars_(Buffer<Scalars>::filled(space.queue(), 1, 0)) {}

  [[nodiscard]] Columns residual() const override { return left_.columns(u); }

  void start(const Space& space) override {
    right_.clear(space, d, q);
    measure<T>(space.withRows(system_.matrix.rows()), left_[u], left_[u], Begin<Number>{state()});
    extendRight(space, true);
  }

  void iterate(const Space& space, int /*step*/) override {
    system_.matrix.apply(space, right_.columns(v), left_.columns(t));
    runPass(space.withRows(system_.matrix.rows()), ExtendLeft<T>{state()}, reads<T>(left_[t]),
            updates(left_[u]));
    extendRight(space, false);
  }

  Columns finish(const Space& /*space*/, const Progress& /*progress*/) override {
    return right_.columns(d);
  }

 private:
  using Number = DoubleOf<T>;
  enum Left { u, t };
  enum Right { d, w, p, v, q };

  [[nodiscard]] State state() const { return {{system_.progress, 0}, scalars_.data()}; }

  void extendRight(const Space& space, bool isStart) const {
    const Space unknowns = space.withRows(system_.matrix.cols());
    const T* inverse = system_.inverseDiagonal<T>();
    system_.matrix.apply(space, left_.columns(u), right_.columns(q), {Operation::adjoint});
    runPass(unknowns, ExtendRight<T>{state(), {inverse != nullptr}}, reads<T>(right_[q]),
            reads(inverse), updates(right_[p]), updates(right_[v]), updates(right_[w]),
            updates(right_[d]));
    if (system_.preconditionsApart())
      system_.preconditioner->apply(unknowns, right_.columns(p), right_.columns(v));
    runPass(unknowns, FindAlpha<T>{state(), isStart}, reads<T>(right_[p]), reads<T>(right_[v]),
            reads(static_cast<const T*>(system_.columnWeights)));
  }

  System system_;
  Vectors<T> left_;
  Vectors<T> right_;
  Buffer<Scalars> scalars_;
};

}  // namespace

std::unique_ptr<Method> makeLsqr(const Space& space, const System& system,
                                 const SolverOptions& /*options*/, int /*width*/) {
  return makeTyped<Method, Lsqr>(space, system);
}

}  // namespace spgpu::solvers
