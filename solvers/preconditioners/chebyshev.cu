// A fixed number of steps of Chebyshev's iteration on D⁻¹A. It takes products but no sums, and
// suits spectra that are real and positive.
#include "runtime/hash.hpp"
#include "solvers/core/preconditioner.hpp"
#include "solvers/core/steps.cuh"

namespace spgpu::solvers {
namespace {

struct ChebyshevPolicy {
  static constexpr int powerSteps = 30;
  static constexpr double safety = 1.1;  ///< The power method approaches from below.
  /// The interval's lower end over its upper one. At any degree, the eigenvalues inside then end
  /// up within about half of 1.
  static double lowerEnd(int degree) { return 0.5 / ((degree + 1) * (degree + 1)); }
};

/// Evenly spread in the norm below.
template <class T>
struct Draw {
  T* v;
  const T* inverse;
  int64_t firstRow;  ///< Ranks that drew the same numbers could miss an eigenvector.

  SPGPU_HOST_DEVICE void operator()(int64_t row) const {
    const double uniform = static_cast<double>(scramble(firstRow + row)) * 0x1p-63 - 1;
    v[row] = fromParts<T>(inverse != nullptr ? uniform * std::sqrt(modulus(inverse[row])) : uniform,
                          0.0);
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
struct Improve {
  using Sums = NoSums;
  const double* largest;
  Scaling scaling;
  double keep;
  double gain;
  T factor{};

  SPGPU_INLINE bool begin() {
    factor = fromParts<T>(gain / *largest, 0.0);
    return true;
  }
  SPGPU_INLINE void operator()(Sums& /*sums*/, T r, T product, T inverse, T& change, T& z) const {
    change = multiplyAdd(factor, scaling(inverse, r + -product),
                         scaled(change, static_cast<RealOf<T>>(keep)));
    z = z + change;
  }
};

template <class T>
class Chebyshev : public Preconditioner {
 public:
  Chebyshev(const Space& space, Operator& system, int degree)
      : system_(system), degree_(degree), largest_(space.queue(), 1), vectors_(space, 2) {
    if (const Matrix* matrix = system.localMatrix()) jacobi_ = makeJacobi(space, *matrix, 1);
  }

  void refresh(const Space& space) override {
    if (jacobi_) jacobi_->refresh(space);
    forEach(space.queue(), space.rows,
            Draw<T>{vectors_[0], inverse(), space.ranks != nullptr ? space.ranks->firstRow : 0});
    for (int step = 0; step < ChebyshevPolicy::powerSteps; ++step) {
      system_.apply(space, vectors_.columns(0), vectors_.columns(1));
      sweep(space, PowerStep<T>{largest_.data(), scaling(), step == 0}, reads(vectors_[1]),
            reads(inverse()), writes(vectors_[0]));
    }
  }

  void apply(const Space& space, const Columns& r, const Columns& z) override {
    if (vectors_.count() < 2 * r.count) vectors_ = {space, 2 * r.count};
    const double lowerEnd = ChebyshevPolicy::lowerEnd(degree_);
    const double centre = ChebyshevPolicy::safety * (1 + lowerEnd) / 2;
    const double radius = ChebyshevPolicy::safety * (1 - lowerEnd) / 2;
    improve(space, r, z, 0, 1 / centre);
    double ratio = radius / centre;  // Of two successive Chebyshev polynomials, at centre / radius.
    for (int step = 0; step < degree_; ++step) {
      const double next = 1 / (2 * centre / radius - ratio);
      system_.apply(space, z, vectors_.columns(r.count, r.count));
      improve(space, r, z, next * ratio, 2 * next / radius);
      ratio = next;
    }
  }

 private:
  [[nodiscard]] const T* inverse() const {
    return jacobi_ ? static_cast<const T*>(jacobi_->diagonal()) : nullptr;
  }
  [[nodiscard]] Scaling scaling() const { return {jacobi_ != nullptr}; }

  /// The first step keeps nothing, and reads only r.
  void improve(const Space& space, const Columns& r, const Columns& z, double keep,
               double gain) const {
    const auto changes = keep != 0 ? updates<T> : writes<T>;
    for (int column = 0; column < r.count; ++column) {
      sweep(space, Improve<T>{largest_.data(), scaling(), keep, gain},
            reads(static_cast<const T*>(r.data) + column * r.pitch),
            reads(keep != 0 ? vectors_[r.count + column] : nullptr), reads(inverse()),
            changes(vectors_[column]), changes(static_cast<T*>(z.data) + column * z.pitch));
    }
  }

  Operator& system_;
  int degree_;
  std::unique_ptr<Preconditioner> jacobi_;
  Buffer<double> largest_;
  Vectors<T> vectors_;  ///< The changes, then the products.
};

}  // namespace

std::unique_ptr<Preconditioner> makeChebyshev(const Space& space, Operator& system, int degree) {
  return makeTyped<Preconditioner, Chebyshev>(space, system, degree);
}

}  // namespace spgpu::solvers
