// BiCGStab, preconditioned from the right, so that its residual is that of the system. Beside its
// two products an iteration moves 16 vectors, or 21 with Jacobi.
#include "solvers/core/columns.hpp"
#include "solvers/core/steps.cuh"
#include "solvers/krylov/method.hpp"

namespace spgpu::solvers {
namespace {

template <class Number>
struct Scalars {
  Number rho;  ///< shadowᴴr
  Number alpha;
  Number omega;
  Number beta;
  double shadowSquares;
};

template <class Number>
struct State {
  using Sums = Dots<Number>;
  Progress* progress;
  Scalars<Number>* scalars;

  SPGPU_INLINE bool begin() const { return progress->running > 0; }
};

/// The shadow is the first residual.
template <class Number>
struct Begin : State<Number> {
  SPGPU_INLINE void conclude(const Dots<Number>& sums) const {
    *this->scalars = {sums.dot, {}, {}, {}, sums.squares};
  }
};

/// alpha = rho / shadowᴴv
template <class Number>
struct FindAlpha : State<Number> {
  SPGPU_INLINE void conclude(const Dots<Number>& sums) const {
    Scalars<Number>& scalars = *this->scalars;
    // Later on, the method often lives through cosines that are no more than rounding errors.
    const double leastCosine = this->progress->columns[0].steps == 0 ? epsilon : epsilon * epsilon;
    if (!std::isfinite(sums.squares)) return this->progress->stop(Outcome::notFinite);
    if (modulus(sums.dot) <= leastCosine * std::sqrt(scalars.shadowSquares * sums.squares)) {
      return this->progress->stop(Outcome::breakdown);
    }
    scalars.alpha = divide(scalars.rho, sums.dot);
  }

  double epsilon;
};

/// omega = tᴴs / tᴴt, or 0 where s is 0 already.
template <class Number>
struct FindOmega : State<Number> {
  SPGPU_INLINE void conclude(const Dots<Number>& sums) const {
    this->scalars->omega =
        sums.squares == 0 ? Number{} : scaled(conjugateIf(true, sums.dot), 1 / sums.squares);
  }
};

/// A pass, with the scalars in the vectors' type.
template <class T>
struct Step : State<DoubleOf<T>> {
  using Sums = NoSums;

  SPGPU_INLINE bool begin() {
    alpha = convert<T>(this->scalars->alpha);
    omega = convert<T>(this->scalars->omega);
    beta = convert<T>(this->scalars->beta);
    return this->progress->running > 0;
  }

  Scaling scaling;
  T alpha{};
  T omega{};
  T beta{};
};

/// p = r + beta·(p - omega·v)
template <class T>
struct UpdateDirection : Step<T> {
  SPGPU_INLINE void operator()(NoSums& /*sums*/, T r, T v, T& p, T inverse, T& scaledP) const {
    p = multiplyAdd(this->beta, multiplyAdd(-this->omega, v, p), r);
    scaledP = this->scaling(inverse, p);
  }
};

/// s = r - alpha·v, in the place of r.
template <class T>
struct UpdateHalfResidual : Step<T> {
  SPGPU_INLINE void operator()(NoSums& /*sums*/, T v, T& r, T inverse, T& scaledS) const {
    r = multiplyAdd(-this->alpha, v, r);
    scaledS = this->scaling(inverse, r);
  }
};

/// d += M⁻¹(alpha·p + omega·s), r = s - omega·t, the next beta, and the stopping test.
template <class T>
struct UpdateSolution : Step<T> {
  using Sums = DotsOf<T>;

  SPGPU_INLINE void operator()(Sums& sums, T scaledP, T scaledS, T t, T shadow, T& d, T& r) const {
    d = multiplyAdd(this->omega, scaledS, multiplyAdd(this->alpha, scaledP, d));
    r = multiplyAdd(-this->omega, t, r);
    sums.add(shadow, r);
  }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    auto& scalars = *this->scalars;
    scalars.beta = times(divide(sums.dot, scalars.rho), divide(scalars.alpha, scalars.omega));
    scalars.rho = sums.dot;
    this->progress->record(0, std::sqrt(sums.squares));
    const T beta = convert<T>(scalars.beta);
    if (isZero(beta) || !isFinite(beta)) this->progress->stop(Outcome::breakdown);
  }
};

template <class T>
class Bicgstab : public Method {
 public:
  Bicgstab(const Space& space, const System& system)
      : system_(system),
        vectors_(space, system.preconditioner != nullptr ? scaledS + 1 : scaledP),
        scalars_(Buffer<Scalars<Number>>::filled(space.queue(), 1, 0)) {}

  [[nodiscard]] Columns residual() const override { return vectors_.columns(r); }

  void start(const Space& space) override {
    vectors_.clear(space, d, v + 1);
    combine(space, 1, vectors_.columns(r), 0, vectors_.columns(shadow));
    measure<T>(space, vectors_[shadow], vectors_[r], Begin<Number>{state()});
  }

  void iterate(const Space& space, int /*step*/) override {
    const T* inverse = system_.inverseDiagonal<T>();
    const Step<T> step{state(), {inverse != nullptr}};
    const auto ifScaling = [&](Vector vector) {
      return writes(inverse != nullptr ? vectors_[vector] : nullptr);
    };

    runPass(space, UpdateDirection<T>{step}, reads(vectors_[r]), reads(vectors_[v]),
            updates(vectors_[p]), reads(inverse), ifScaling(scaledP));
    const Vector first = precondition(space, p, scaledP);
    applyAndMeasure<T>(space, system_.matrix, vectors_.columns(first), vectors_.columns(v),
                       vectors_[shadow], FindAlpha<Number>{state(), epsilonOf<T>});

    runPass(space, UpdateHalfResidual<T>{step}, reads(vectors_[v]), updates(vectors_[r]),
            reads(inverse), ifScaling(scaledS));
    const Vector second = precondition(space, r, scaledS);
    applyAndMeasure<T>(space, system_.matrix, vectors_.columns(second), vectors_.columns(t),
                       vectors_[r], FindOmega<Number>{state()});

    runPass(space, UpdateSolution<T>{step}, reads(vectors_[first]), reads(vectors_[second]),
            reads(vectors_[t]), reads(vectors_[shadow]), updates(vectors_[d]),
            updates(vectors_[r]));
  }

  Columns finish(const Space& /*space*/, const Progress& /*progress*/) override {
    return vectors_.columns(d);
  }

 private:
  using Number = DoubleOf<T>;
  enum Vector { d, p, v, r, shadow, t, scaledP, scaledS };

  [[nodiscard]] State<Number> state() const { return {system_.progress, scalars_.data()}; }

  /// Returns where M⁻¹·plain is. A diagonal M has been applied by the pass before.
  Vector precondition(const Space& space, Vector plain, Vector result) const {
    if (system_.preconditionsApart()) {
      system_.preconditioner->apply(space, vectors_.columns(plain), vectors_.columns(result));
    }
    return system_.preconditioner != nullptr ? result : plain;
  }

  System system_;
  Vectors<T> vectors_;
  Buffer<Scalars<Number>> scalars_;
};

}  // namespace

std::unique_ptr<Method> makeBicgstab(const Space& space, const System& system,
                                     const SolverOptions& /*options*/, int /*width*/) {
  return makeTyped<Method, Bicgstab>(space, system);
}

}  // namespace spgpu::solvers
