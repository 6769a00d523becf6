// Conjugate gradients. Beside the product an iteration moves 8 vectors, or 10 with Jacobi. A and M
// may each be positive or negative definite.
#include "solvers/core/steps.cuh"
#include "solvers/krylov/method.hpp"

namespace spgpu::solvers {
namespace {

struct Scalars {
  double rho;    ///< rᴴz, where z = M⁻¹r.
  double alpha;  ///< Of the step along p that d has yet to take.
  double beta;
  double curvature;  ///< pᴴAp, or 0 before the first step.
};

/// Whether a quadratic form can be definite, by its latest value and the one before.
SPGPU_INLINE bool keepsSign(double latest, double before) {
  return latest > 0 ? before >= 0 : latest < 0 && before <= 0;
}

struct State {
  ProgressOf progress;
  Scalars* scalars;
};

/// alpha = rho / pᴴq
template <class Number>
struct FindAlpha : State {
  using Sums = Dots<Number>;

  SPGPU_INLINE bool begin() const { return progress.isRunning(); }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    const double curvature = realPart(sums.dot);
    const bool isSound = keepsSign(curvature, scalars->curvature) && std::isfinite(curvature);
    scalars->curvature = curvature;
    scalars->alpha = isSound ? scalars->rho / curvature : 0;
    if (!isSound)
      progress.stop(std::isfinite(curvature) ? Outcome::indefiniteMatrix : Outcome::notFinite);
  }
};

/// beta = rᴴz / rho
template <class Number>
struct FindBeta : State {
  using Sums = Dots<Number>;

  SPGPU_INLINE bool begin() const { return progress.isRunning(); }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    const double rho = realPart(sums.dot);
    const Scalars old = *scalars;
    *scalars = {rho, old.alpha, old.rho != 0 ? rho / old.rho : 0, old.curvature};
    if (endsIteration) progress.record(std::sqrt(sums.squares));
    if (!std::isfinite(rho)) progress.stop(Outcome::notFinite);
    if (!keepsSign(rho, old.rho)) progress.stop(Outcome::indefinitePreconditioner);
  }

  bool endsIteration;  ///< With the stopping test. The squares are then those of r.
};

/// r -= alpha·q
template <class T>
struct UpdateResidual : State {
  using Sums = NoSums;

  SPGPU_INLINE bool begin() {
    step = fromParts<T>(-scalars->alpha, 0.0);
    return progress.isRunning();
  }
  SPGPU_INLINE void operator()(Sums& /*sums*/, T q, T& r) const { r = multiplyAdd(step, q, r); }

  T step{};
};

/// The same, and the stopping test.
template <class T>
struct UpdateResidualAndTest : UpdateResidual<T> {
  using Sums = DotsOf<T>;

  SPGPU_INLINE void operator()(Sums& sums, T q, T& r) const {
    r = multiplyAdd(this->step, q, r);
    sums.squares = addSquare(r, sums.squares);
  }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    this->progress.record(std::sqrt(sums.squares));
  }
};

/// The same, and FindBeta, with a preconditioner that is diagonal or absent.
template <class T>
struct UpdateResidualAndFindBeta : UpdateResidual<T> {
  using Sums = DotsOf<T>;

  SPGPU_INLINE void operator()(Sums& sums, T q, T& r, T inverse) const {
    r = multiplyAdd(this->step, q, r);
    sums.add(scaling(inverse, r), r);
  }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    FindBeta<DoubleOf<T>>{*this, true}.conclude(sums);
  }

  Scaling scaling;
};

/// d += alpha·p and p = z + beta·p, together so that p is read once.
template <class T>
struct UpdateDirection : State {
  using Sums = NoSums;

  SPGPU_INLINE bool begin() {
    alpha = fromParts<T>(scalars->alpha, 0.0);
    beta = fromParts<T>(scalars->beta, 0.0);
    return progress.isRunning();
  }
  SPGPU_INLINE void operator()(Sums& /*sums*/, T z, T inverse, T& p, T& d) const {
    d = multiplyAdd(alpha, p, d);
    p = multiplyAdd(beta, p, scaling(inverse, z));
  }

  Scaling scaling;
  T alpha{};
  T beta{};
};

/// The correction so far, d + alpha·p.
template <class T>
struct TakeLastStep : State {
  using Sums = NoSums;

  SPGPU_INLINE bool begin() {
    alpha = fromParts<T>(scalars->alpha, 0.0);
    return true;
  }
  SPGPU_INLINE void operator()(Sums& /*sums*/, T d, T p, T& correction) const {
    correction = isZero(alpha) ? d : multiplyAdd(alpha, p, d);
  }

  T alpha{};
};

template <class T>
class Cg : public Method {
 public:
  Cg(const Space& space, const System& system, int width)
      : system_(system),
        // Across ranks that would cost a reduction.
        testsBeforeTurning_(system.preconditionsApart() && space.ranks == nullptr),
        spare_(system.preconditionsApart() && !testsBeforeTurning_ ? q + 1 : q),
        vectors_(space, spare_ + 1, width),
        scalars_(Buffer<Scalars>::filled(space.queue(), width, 0)) {}

  [[nodiscard]] Columns residual() const override { return vectors_[r]; }

  void start(const Space& space) override {
    vectors_.clear(space, d, p + 1);
    fillBytes(space.queue(), scalars_.data(), 0, scalars_.bytes());
    if (!testsBeforeTurning_) precondition(space, false);
  }

  /// It begins with the new direction, so that the last iteration does not pay for one.
  void iterate(const Space& space, int /*step*/) override {
    const T* inverse = system_.inverseDiagonal<T>();
    const Scaling scaling{inverse != nullptr};
    const bool isApart = system_.preconditionsApart();
    if (testsBeforeTurning_) precondition(space, false);
    for (int column = 0; column < vectors_.width(); ++column) {
      runPass(space, UpdateDirection<T>{state(column), scaling},
              reads<T>(vectors_(isApart ? z : r, column)), reads(inverse),
              updates(vectors_(p, column)), updates(vectors_(d, column)));
    }
    applyAndMeasure<T>(space, system_.matrix, vectors_[p], vectors_[q], vectors_[p], partsOfA_,
                       [&](int column) { return FindAlpha<Number>{state(column)}; });
    for (int column = 0; column < vectors_.width(); ++column) {
      const auto update = [&](const auto& step, auto... more) {
        runPass(space, step, reads<T>(vectors_(q, column)), updates(vectors_(r, column)), more...);
      };
      if (testsBeforeTurning_) {
        update(UpdateResidualAndTest<T>{{state(column)}});
      } else if (isApart) {
        update(UpdateResidual<T>{state(column)});
      } else {
        update(UpdateResidualAndFindBeta<T>{{state(column)}, scaling}, reads(inverse));
      }
    }
    if (isApart && !testsBeforeTurning_) precondition(space, true);
  }

  Columns finish(const Space& space, const Progress& /*progress*/) override {
    for (int column = 0; column < vectors_.width(); ++column) {
      runPass(space, TakeLastStep<T>{state(column)}, reads<T>(vectors_(d, column)),
              reads<T>(vectors_(p, column)), writes(vectors_(spare_, column)));
    }
    return vectors_[spare_];
  }

 private:
  using Number = DoubleOf<T>;
  enum Vector { d, p, r, q };
  // q = A·p is dead when z is needed. As an enumerator, nvcc 13 would lose this initialiser.
  static constexpr Vector z = q;

  [[nodiscard]] State state(int column) const {
    return {{system_.progress, column}, scalars_.data() + column};
  }

  /// z = M⁻¹·r, and beta.
  void precondition(const Space& space, bool endsIteration) {
    const auto findBeta = [&](int column) {
      return FindBeta<Number>{state(column), endsIteration};
    };
    Operator* preconditioner = system_.preconditioner;
    if (testsBeforeTurning_) {
      return applyAndMeasure<T>(space, *preconditioner, vectors_[r], vectors_[z], vectors_[r],
                                partsOfM_, findBeta);
    }
    if (preconditioner != nullptr) preconditioner->apply(space, vectors_[r], vectors_[z]);
    for (int column = 0; column < vectors_.width(); ++column) {
      measure<T>(space, vectors_(preconditioner != nullptr ? z : r, column), vectors_(r, column),
                 findBeta(column));
    }
  }

  System system_;
  bool testsBeforeTurning_;  ///< Whether M is applied at the start of an iteration, or its end.
  int spare_;                ///< A vector that is dead between iterations.
  ColumnVectors<T> vectors_;
  Buffer<Scalars> scalars_;
  Vectors<double> partsOfA_;
  Vectors<double> partsOfM_;
};

}  // namespace

std::unique_ptr<Method> makeCg(const Space& space, const System& system,
                               const SolverOptions& /*options*/, int width) {
  return makeTyped<Method, Cg>(space, system, width);
}

}  // namespace spgpu::solvers
