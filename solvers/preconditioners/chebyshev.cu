// A fixed number of steps of Chebyshev's iteration on D⁻¹A. It takes products but no sums, and
// suits spectra that are real and positive.
#include "solvers/core/columns.hpp"
#include "solvers/core/steps.cuh"
#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {
namespace {

struct ChebyshevPolicy {
  static constexpr int powerSteps = 30;
  static constexpr double safety = 1.1;  ///< The power method approaches from below.
  /// The interval's lower end over its upper one. At any degree, the eigenvalues inside then end
  /// up within about half of 1.
  static double lowerEnd(int degree) { return 0.5 / ((degree + 1) * (degree + 1)); }
};

/// Spreads a random vector evenly in the norm below.
template <class T>
struct Balance {
  T* v;
  const T* inverse;

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    v[row] = scaled(v[row], std::sqrt(modulus(inverse[row])));
  }
};

/// v = D⁻¹Av / ‖v‖, whose norm tends to the largest eigenvalue. The norm is weighted with D, in
/// which D⁻¹A is as symmetric as A.
template <class T>
struct PowerStep {
  using Sums = Dots<double>;
  double* largest;
  Scaling scaling;
  bool isFirst;
  RealOf<T> factor = 1;

  SPGPU_INLINE bool begin() {
    if (!isFirst) factor = static_cast<RealOf<T>>(1 / *largest);
    return true;
  }
  SPGPU_INLINE void operator()(Sums& sums, T product, T inverse, T& v) const {
    v = scaled(scaling(inverse, product), factor);
    sums.squares += scaling.present ? addSquare(v) / modulus(inverse) : addSquare(v);
  }
  SPGPU_INLINE void conclude(const Sums& sums) const { *largest = std::sqrt(sums.squares); }
};

/// change = keep·change + gain·D⁻¹(r - Az) / largest, and z += change.
template <class T>
struct ChebyshevStep {
  using Sums = NoSums;
  const double* largest;
  Scaling scaling;
  bool conjugates;
  double keep;
  double gain;
  T factor{};

  SPGPU_INLINE bool begin() {
    factor = fromParts<T>(gain / *largest, 0.0);
    return true;
  }
  SPGPU_INLINE void operator()(Sums& /*sums*/, T r, T product, T inverse, T& change, T& z) const {
    change = multiplyAdd(factor, scaling(conjugateIf(conjugates, inverse), r + -product),
                         scaled(change, static_cast<RealOf<T>>(keep)));
    z = z + change;
  }
};

template <class T>
class Chebyshev : public Preconditioner {
 public:
  Chebyshev(const Space& space, const Origin& origin, const PreconditionerOptions& options)
      : Preconditioner(origin), degree_(options.chebyshevDegree), largest_(space.queue(), 1) {
    if (system().localMatrix() != nullptr) jacobi_ = makeJacobi(space, {origin.system}, options);
  }

  [[nodiscard]] int64_t bytes() const override {
    return largest_.bytes() + (jacobi_ ? jacobi_->bytes() : 0);
  }

 private:
  Arrays build(const Space& space) override {
    if (jacobi_) inPhase("inversion", [&] { jacobi_->refresh(space); });
    const Phase phase("spectrum");
    std::optional<WorkColumns> work;
    collectively(space.ranks, [&] { work.emplace(space, 2); });
    const Columns v = space.columnOf(work->all(), 0);
    const Columns product = space.columnOf(work->all(), 1);
    fillRandomly(space, v, 0);
    if (jacobi_) forEach(space.queue(), space.rows, Balance<T>{at(v), inverse()});
    for (int step = 0; step < ChebyshevPolicy::powerSteps; ++step) {
      system().apply(space, v, product);
      runPass(space, PowerStep<T>{largest_.data(), scaling(), step == 0}, reads(at(product)),
              reads(inverse()), writes(at(v)));
    }
    estimate_ = fetch(space.queue(), largest_.data());
    return Arrays::kept;
  }

  [[nodiscard]] std::string findings() const override {
    return fact("largest-eigenvalue", estimate_);
  }

  /// The transpose of p(D⁻¹A)·D⁻¹ is the same polynomial for the transpose of A.
  void multiply(const Space& space, Operation operation, const Columns& r,
                const Columns& z) override {
    const WorkColumns work(space, 2 * r.count);
    const Columns changes = space.columnOf(work.all(), 0, r.count);
    const Columns products = space.columnOf(work.all(), r.count, r.count);
    // The first step keeps nothing, and reads only r.
    const auto takeStep = [&](double keep, double gain) {
      const ChebyshevStep<T> step{largest_.data(), scaling(), operation == Operation::adjoint, keep,
                                  gain};
      const auto result = keep != 0 ? updates<T> : writes<T>;
      for (int column = 0; column < r.count; ++column) {
        runPass(space, step, reads(at(r, column)),
                reads(keep != 0 ? at(products, column) : nullptr), reads(inverse()),
                result(at(changes, column)), result(at(z, column)));
      }
    };
    const double lowerEnd = ChebyshevPolicy::lowerEnd(degree_);
    const double centre = ChebyshevPolicy::safety * (1 + lowerEnd) / 2;
    const double radius = ChebyshevPolicy::safety * (1 - lowerEnd) / 2;
    takeStep(0, 1 / centre);
    double ratio = radius / centre;  // Of two successive Chebyshev polynomials, at centre / radius.
    for (int step = 0; step < degree_; ++step) {
      const double next = 1 / (2 * centre / radius - ratio);
      system().apply(space, z, products, {operation});
      takeStep(next * ratio, 2 * next / radius);
      ratio = next;
    }
  }

  static T* at(const Columns& columns, int column = 0) {
    return static_cast<T*>(columns.data) + column * columns.pitch;
  }
  [[nodiscard]] const T* inverse() const {
    return jacobi_ ? static_cast<const T*>(jacobi_->diagonal()) : nullptr;
  }
  [[nodiscard]] Scaling scaling() const { return {jacobi_ != nullptr}; }

  int degree_;
  std::unique_ptr<Preconditioner> jacobi_;
  Buffer<double> largest_;  ///< The power method's estimate,
  double estimate_ = 0;     ///< and its copy on the host.
};

}  // namespace

std::unique_ptr<Preconditioner> makeChebyshev(const Space& space,
                                              const Preconditioner::Origin& origin,
                                              const PreconditionerOptions& options) {
  return makeTyped<Preconditioner, Chebyshev>(space, origin, options);
}

}  // namespace spgpu::solvers
