// Conjugate gradients. Beside the product an iteration moves 8 vectors, or 10 with Jacobi. A and M
// may each be positive or negative definite.
#include "solvers/core/steps.cuh"
#include "solvers/krylov/method.hpp"

namespace spgpu::solvers {
namespace {

struct Scalars {
  double rho;    ///< rᴴz, where z = M⁻¹r.
  double alpha;  ///< 0 if this iteration is to do nothing.
  double beta;
  double curvature;  ///< pᴴAp, or 0 before the first step.
};

/// Whether a quadratic form can be definite, by its latest value and the one before.
SPGPU_INLINE bool keepsSign(double latest, double before) {
  return latest > 0 ? before >= 0 : latest < 0 && before <= 0;
}

struct State {
  Progress* progress;
  Scalars* scalars;
};

/// alpha = rho / pᴴq
template <class Number>
struct FindAlpha : State {
  using Sums = Dots<Number>;

  SPGPU_INLINE bool begin() {
    rho = progress->running > 0 ? scalars->rho : 0;
    return true;
  }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    const double curvature = realPart(sums.dot);
    const bool isSound = keepsSign(curvature, scalars->curvature) && std::isfinite(curvature);
    scalars->curvature = curvature;
    scalars->alpha = isSound ? rho / curvature : 0;
    if (!isSound)
      progress->stop(std::isfinite(curvature) ? Outcome::indefiniteMatrix : Outcome::notFinite);
  }

  double rho = 0;
};

/// beta = rᴴz / rho, and the stopping test.
template <class Number>
struct FindBeta : State {
  using Sums = Dots<Number>;

  SPGPU_INLINE bool begin() const { return progress->running > 0; }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    const double rho = realPart(sums.dot);
    // At the start p and d are not read, so any finite step sets them.
    const Scalars old = isStart ? Scalars{0, 1, 0, 0} : *scalars;
    *scalars = {rho, old.alpha, isStart ? 0 : rho / old.rho, old.curvature};
    if (!isStart) progress->record(0, std::sqrt(sums.squares));
    if (!std::isfinite(rho)) progress->stop(Outcome::notFinite);
    if (!keepsSign(rho, old.rho)) progress->stop(Outcome::indefinitePreconditioner);
  }

  bool isStart = false;
};

/// r -= alpha·q
template <class T>
struct UpdateResidual : State {
  using Sums = NoSums;

  SPGPU_INLINE bool begin() {
    step = fromParts<T>(-scalars->alpha, 0.0);
    return progress->running > 0;
  }
  SPGPU_INLINE void operator()(Sums& /*sums*/, T q, T& r) const { r = multiplyAdd(step, q, r); }

  T step{};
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
    FindBeta<DoubleOf<T>>{*this}.conclude(sums);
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
    return scalars->alpha != 0;  // Also in the iteration that has just converged.
  }
  SPGPU_INLINE void operator()(Sums& /*sums*/, T z, T inverse, T& p, T& d) const {
    d = multiplyAdd(alpha, p, d);
    p = multiplyAdd(beta, p, scaling(inverse, z));
  }

  Scaling scaling;
  T alpha{};
  T beta{};
};

template <class T>
class Cg : public Method {
 public:
  Cg(const Space& space, const System& system)
      : system_(system),
        vectors_(space, 4),
        scalars_(Buffer<Scalars>::filled(space.queue(), 1, 0)) {}

  [[nodiscard]] Columns residual() const override { return vectors_.columns(r); }

  void start(const Space& space) override {
    const T* preconditioned = system_.preconditioner != nullptr ? precondition(space) : vectors_[r];
    measure<T>(space, preconditioned, vectors_[r], FindBeta<Number>{state(), true});
    runPass(space, UpdateDirection<T>{state(), {false}}, reads(preconditioned), Stream<T>{},
            writes(vectors_[p]), writes(vectors_[d]));
  }

  void iterate(const Space& space, int /*step*/) override {
    const T* inverse = system_.inverseDiagonal<T>();
    const Scaling scaling{inverse != nullptr};
    const T* preconditioned = vectors_[r];
    applyAndMeasure<T>(space, system_.matrix, vectors_.columns(p), vectors_.columns(q), vectors_[p],
                       FindAlpha<Number>{state()});
    if (system_.preconditionsApart()) {
      runPass(space, UpdateResidual<T>{state()}, reads(vectors_[q]), updates(vectors_[r]));
      preconditioned = precondition(space);
      measure<T>(space, preconditioned, vectors_[r], FindBeta<Number>{state()});
    } else {
      runPass(space, UpdateResidualAndFindBeta<T>{{state()}, scaling}, reads(vectors_[q]),
              updates(vectors_[r]), reads(inverse));
    }
    runPass(space, UpdateDirection<T>{state(), scaling}, reads(preconditioned), reads(inverse),
            updates(vectors_[p]), updates(vectors_[d]));
  }

  Columns finish(const Space& /*space*/, const Progress& /*progress*/) override {
    return vectors_.columns(d);
  }

 private:
  using Number = DoubleOf<T>;
  enum Vector { d, r, p, q };
  // q = A·p is dead when z is needed. As an enumerator, nvcc 13 would lose this initialiser.
  static constexpr Vector z = q;

  [[nodiscard]] State state() const { return {system_.progress, scalars_.data()}; }

  const T* precondition(const Space& space) const {
    system_.preconditioner->apply(space, vectors_.columns(r), vectors_.columns(z));
    return vectors_[z];
  }

  System system_;
  Vectors<T> vectors_;
  Buffer<Scalars> scalars_;
};

}  // namespace

std::unique_ptr<Method> makeCg(const Space& space, const System& system,
                               const SolverOptions& /*options*/, int /*width*/) {
  return makeTyped<Method, Cg>(space, system);
}

}  // namespace spgpu::solvers
