#include "solvers/preconditioners/multigrid/spectrum.hpp"

#include "algebra/rows.cuh"
#include "runtime/hash.hpp"
#include "solvers/core/lanczos.hpp"

namespace spgpu::solvers {
namespace {

struct SpectrumPolicy {
  /// Enough to find, among a million, one eigenvalue that is 15% above the others.
  static constexpr int steps = 10;
  static constexpr double safety = 1.03;  ///< The estimate approaches from below.
  static constexpr double mostAsymmetry = 1e-3;
};

/// |W|^-½·W·A·|W|^½, which has the eigenvalues of W·A and is Hermitian if A is.
template <class T>
struct Similarity {
  TypedCsr<T> a;
  const T* weights;
  T* scaledX;  ///< With room for the ghosts.

  [[nodiscard]] SPGPU_INLINE double rootOf(int64_t row) const {
    return std::sqrt(modulus(weights[row]));
  }
  [[nodiscard]] SPGPU_INLINE T overRoot(T value, int64_t row) const {
    return isZero(weights[row]) ? T{} : scaled(value, 1 / rootOf(row));
  }

  /// Random in the rows that are coupled, whatever their division among ranks.
  void fillStart(const Queue& queue, const double* scales, int64_t first, T* start) const {
    forEach(queue, a.rows, [*this, scales, first, start] SPGPU_HOST_DEVICE(int64_t row) {
      const double uniform = static_cast<double>(scramble(first + row)) * 0x1p-63 - 1;
      start[row] = overRoot(fromParts<T>(uniform * scales[row], 0.0), row);
    });
  }

  void scale(const Queue& queue, const T* x) const {
    forEach(queue, a.rows, [*this, x] SPGPU_HOST_DEVICE(int64_t row) {
      scaledX[row] = scaled(x[row], rootOf(row));
    });
  }

  void multiply(const Queue& queue, Terms terms, T* y) const {
    forEachRow(queue, a, [*this, terms, y] SPGPU_HOST_DEVICE(const Row& row) {
      T sum{};
      row.each([&](int64_t entry) {
        sum = multiplyAdd(a.values[entry], scaledX[a.columns[entry]], sum);
      });
      sum = row.sum(sum);
      if (!row.leads()) return;
      const T addend = terms.beta != 0 ? static_cast<const T*>(terms.z.data)[row.index] : T{};
      y[row.index] = scaled(times(overRoot(weights[row.index], row.index), sum), terms.alpha) +
                     scaled(addend, terms.beta);
    });
  }
};

/// For one column, and not transposed.
template <class T>
class SymmetricLevel : public Operator {
 public:
  SymmetricLevel(const Queue& queue, const LevelMatrix& level)
      : Operator(level.rows(), level.rows()),
        division_(level.division.get()),
        room_(queue, division_ != nullptr ? division_->size() : level.rows()),
        similarity_{level.as<T>(), elementsOf<T>(level.weights), room_.data()} {}

  [[nodiscard]] const Similarity<T>& similarity() const { return similarity_; }

 private:
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    multiplyAndAdd(space, {operation}, x, y);
  }
  void multiplyAndAdd(const Space& space, const Terms& terms, const Columns& x,
                      const Columns& y) override {
    similarity_.scale(space.queue(), static_cast<const T*>(x.data));
    if (division_ != nullptr) division_->fill(space.queue(), room_.data());
    similarity_.multiply(space.queue(), terms, static_cast<T*>(y.data));
  }

  const Division* division_;
  Buffer<T> room_;
  Similarity<T> similarity_;
};

}  // namespace

std::optional<double> estimateLargestEigenvalue(Context& context, const LevelMatrix& level) {
  const Space space{context, level.type(), level.rows(), level.ranks()};
  const RitzValues found = withWorkType(level.type(), [&](auto zero) {
    using T = decltype(zero);
    SymmetricLevel<T> matrix(space.queue(), level);
    const Buffer<T> start(space.queue(), level.rows());
    matrix.similarity().fillStart(space.queue(), level.scales.data(), level.firstRow(),
                                  start.data());
    return runLanczos(space, matrix, 1, {start.data(), 0}, SpectrumPolicy::steps);
  });
  if (found.values.empty() || found.asymmetry > SpectrumPolicy::mostAsymmetry) return {};
  // Not 0, since the weights are divided by it.
  return SpectrumPolicy::safety * greater(found.values.back(), 1e-6);
}

}  // namespace spgpu::solvers
