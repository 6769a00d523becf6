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
  ProgressOf progress;
  Scalars<Number>* scalars;

  SPGPU_INLINE bool begin() const { return progress.isRunning(); }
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
    const double leastCosine = this->progress.own().steps == 0 ? epsilon : epsilon * epsilon;
    if (!std::isfinite(sums.squares)) return this->progress.stop(Outcome::notFinite);
    if (modulus(sums.dot) <= leastCosine * std::sqrt(scalars.shadowSquares * sums.squares)) {
      return this->progress.stop(Outcome::breakdown);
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
    return this->progress.isRunning();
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
    this->progress.record(std::sqrt(sums.squares));
    const T beta = convert<T>(scalars.beta);
    if (isZero(beta) || !isFinite(beta)) this->progress.stop(Outcome::breakdown);
  }
};

template <class T>
class Bicgstab : public Method {
 public:
  Bicgstab(const Space& space, const System& system, int width)
      : system_(system),
        vectors_(space, system.preconditioner != nullptr ? scaledS + 1 : scaledP, width),
        scalars_(Buffer<Scalars<Number>>::filled(space.queue(), width, 0)) {}

  [[nodiscard]] Columns residual() const override { return vectors_[r]; }

  void start(const Space& space) override {
    vectors_.clear(space, d, v + 1);
    combine(space, 1, vectors_[r], 0, vectors_[shadow]);
    for (int column = 0; column < vectors_.width(); ++column)
      measure<T>(space, vectors_(shadow, column), vectors_(r, column),
                 Begin<Number>{state(column)});
  }

  void iterate(const Space& space, int /*step*/) override {
    const T* inverse = system_.inverseDiagonal<T>();
    // Calls pass(step, own), where own(vector) is the column's.
    const auto eachColumn = [&](const auto& pass) {
      for (int column = 0; column < vectors_.width(); ++column) {
        pass(Step<T>{state(column), {inverse != nullptr}},
             [&](Vector vector) { return vectors_(vector, column); });
      }
    };

    eachColumn([&](const Step<T>& step, const auto& own) {
      runPass(space, UpdateDirection<T>{step}, reads<T>(own(r)), reads<T>(own(v)), updates(own(p)),
              reads(inverse), writes(inverse != nullptr ? own(scaledP) : nullptr));
    });
    const Vector first = precondition(space, p, scaledP);
    applyAndMeasure<T>(space, system_.matrix, vectors_[first], vectors_[v], vectors_[shadow],
                       parts_, [&](int column) {
                         return FindAlpha<Number>{state(column), epsilonOf<T>};
                       });

    eachColumn([&](const Step<T>& step, const auto& own) {
      runPass(space, UpdateHalfResidual<T>{step}, reads<T>(own(v)), updates(own(r)), reads(inverse),
              writes(inverse != nullptr ? own(scaledS) : nullptr));
    });
    const Vector second = precondition(space, r, scaledS);
    applyAndMeasure<T>(space, system_.matrix, vectors_[second], vectors_[t], vectors_[r], parts_,
                       [&](int column) { return FindOmega<Number>{state(column)}; });

    eachColumn([&](const Step<T>& step, const auto& own) {
      runPass(space, UpdateSolution<T>{step}, reads<T>(own(first)), reads<T>(own(second)),
              reads<T>(own(t)), reads<T>(own(shadow)), updates(own(d)), updates(own(r)));
    });
  }

  Columns finish(const Space& /*space*/, const Progress& /*progress*/) override {
    return vectors_[d];
  }

 private:
  using Number = DoubleOf<T>;
  enum Vector { d, p, v, r, shadow, t, scaledP, scaledS };

  [[nodiscard]] State<Number> state(int column) const {
    return {{system_.progress, column}, scalars_.data() + column};
  }

  /// Returns where M⁻¹·plain is. A diagonal M has been applied by the pass before.
  Vector precondition(const Space& space, Vector plain, Vector result) const {
    if (system_.preconditionsApart())
      system_.preconditioner->apply(space, vectors_[plain], vectors_[result]);
    return system_.preconditioner != nullptr ? result : plain;
  }

  System system_;
  ColumnVectors<T> vectors_;
  Buffer<Scalars<Number>> scalars_;
  Vectors<double> parts_;
};

}  // namespace

std::unique_ptr<Method> makeBicgstab(const Space& space, const System& system,
                                     const SolverOptions& /*options*/, int width) {
  return makeTyped<Method, Bicgstab>(space, system, width);
}

}  // namespace spgpu::solvers
