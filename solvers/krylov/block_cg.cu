// Block conjugate gradients in Dubrulle's form. The residuals are kept as Q·C, where Q is
// orthonormal in the preconditioner's inner product, so that columns which converge early or come
// close to each other do no harm. Q itself stays implicit, as W·U⁻¹. Beside the product, an
// iteration without a preconditioner moves 12 blocks.
//
//   T = A·S    alpha = (SᴴT)⁻¹    D += S·alpha·C    W = Q - T·alpha
//   Z = M⁻¹W   UᴴU = ZᴴW          C = U·C           S = Z·U⁻¹ + S·Uᴴ
//
// A negative definite A or M enters with the opposite sign.
#include "solvers/core/blocks.hpp"
#include "solvers/krylov/method.hpp"
#include "solvers/krylov/small.cuh"

namespace spgpu::solvers {
namespace {

constexpr int smallArea = widestBlock * widestBlock;

template <class T>
struct Coefficients {
  Small<DoubleOf<T>> weights;  ///< C
  Small<DoubleOf<T>> inverse;  ///< U⁻¹
  uint32_t kept;               ///< The columns of Q, and so of S, that are not zero.
  double matrixSign;           ///< 0 until the first product.
  double preconditionerSign;
  alignas(cuda::widestAccess) T products[2 * smallArea];  ///< SᴴT, or WᴴW above ZᴴW.
  // What the tall blocks are multiplied by. All zeros, once no column is running.
  T forSolution[smallArea];
  T forResidual[2 * smallArea];
  T forDirection[2 * smallArea];
};

template <class T>
struct Task {
  using Number = DoubleOf<T>;
  struct Room {
    Cholesky<Number> cholesky;
    Small<Number> weights;
    Small<Number> result;
    double norms[widestBlock];
  };

  ProgressOf progress;
  Coefficients<T>* state;
  int width;

  SPGPU_INLINE void loadWeights(Room& room) const {
    forEachElement(width, width, [&](int row, int column) {
      room.weights(row, column) = state->weights(row, column);
    });
  }
  /// That of a definite matrix's trace. All lanes read `known` before one of them sets it.
  template <class Gram>
  SPGPU_INLINE double settleSign(double& known, bool isFirst, const Gram& gram) const {
    double trace = 0;
    for (int column = 0; column < width; ++column) trace += realPart(gram(column, column));
    const bool isNegative =
        lanes::vote([&](int /*lane*/) { return (isFirst || known == 0 ? trace : known) < 0; }) != 0;
    lanes::once([&] { known = isNegative ? -1 : 1; });
    return isNegative ? -1 : 1;
  }
  SPGPU_INLINE void stop(Outcome outcome) const {
    lanes::once([&] { progress.stop(outcome); });
  }
};

template <class T>
struct FindAlpha : Task<T> {
  using typename Task<T>::Number;
  using typename Task<T>::Room;
  using Task<T>::state;
  using Task<T>::width;

  SPGPU_HOST_DEVICE void operator()(Room& room) const {
    const bool moves = isRunning(this->progress) && invert(room);
    this->loadWeights(room);
    const Small<Number>& alpha = room.result;
    forEachElement(width, width, [&](int row, int column) {
      // A column that has converged keeps the solution that it had then.
      const bool isWanted = moves && this->progress.all->isRunning(column);
      state->forSolution[column * width + row] =
          isWanted ? convert<T>(productAt(width, alpha, row, room.weights, column)) : T{};
      T* stacked = state->forResidual + column * 2 * width + row;
      stacked[0] = moves ? convert<T>(-alpha(row, column)) : T{};
      stacked[width] = moves ? convert<T>(state->inverse(row, column)) : T{};
    });
  }

  SPGPU_INLINE bool invert(Room& room) const {
    Cholesky<Number>& cholesky = room.cholesky;
    const auto gram = [&](int row, int column) {
      return convert<Number>(state->products[column * width + row]);
    };
    const double sign = this->settleSign(state->matrixSign, false, gram);
    const auto findings = cholesky.factorise(
        width, [&](int row, int column) { return scaled(gram(row, column), sign); },
        [](int /*column*/, double diagonal) { return 4 * epsilonOf<T> * diagonal; });
    if (!findings.isFinite || findings.kept != state->kept) {
      const uint32_t flat =
          lanes::vote([&](int lane) { return lane < width && cholesky.diagonal[lane] <= 0; });
      const bool isIndefinite = findings.isIndefinite || (flat & state->kept) != 0;
      this->stop(!findings.isFinite ? Outcome::notFinite
                 : isIndefinite     ? Outcome::indefiniteMatrix
                                    : Outcome::breakdown);
      return false;
    }
    const auto adjoint = [&](int row, int column) {
      return conjugate(cholesky.inverse(column, row));
    };
    forEachElement(width, width, [&](int row, int column) {
      room.result(row, column) =
          scaled(productAt(width, cholesky.inverse, row, adjoint, column), sign);
    });
    return true;
  }
};

/// Makes the stopping test, and finds U.
template <class T>
struct Orthonormalise : Task<T> {
  using typename Task<T>::Number;
  using typename Task<T>::Room;
  using Task<T>::state;
  using Task<T>::width;
  int height;  ///< Of the products.
  bool isStart;

  SPGPU_HOST_DEVICE void operator()(Room& room) const {
    if (isStart) {
      lanes::once([&] { state->matrixSign = 0; });
      forEachElement(width, width, [&](int row, int column) {
        room.weights(row, column) = fromParts<Number>(row == column ? 1 : 0, 0);
      });
    } else {
      this->loadWeights(room);
      if (isRunning(this->progress)) record(room);
    }
    const bool moves = isRunning(this->progress) && factorise(room);
    const Cholesky<Number>& cholesky = room.cholesky;
    forEachElement(width, width, [&](int row, int column) {
      T* stacked = state->forDirection + column * 2 * width + row;
      stacked[0] =
          moves ? convert<T>(scaled(cholesky.inverse(row, column), state->preconditionerSign))
                : T{};
      stacked[width] = moves ? convert<T>(conjugate(cholesky.upper(column, row))) : T{};
      if (!moves) return;
      state->inverse(row, column) = cholesky.inverse(row, column);
      state->weights(row, column) = productAt(width, cholesky.upper, row, room.weights, column);
    });
  }

  [[nodiscard]] SPGPU_INLINE auto productsFrom(int top) const {
    return [=](int row, int column) {
      return convert<Number>(state->products[column * height + top + row]);
    };
  }

  /// The residuals are W·C.
  SPGPU_INLINE void record(Room& room) const {
    forEachElement(width, width, [&](int row, int column) {
      room.result(row, column) = productAt(width, productsFrom(0), row, room.weights, column);
    });
    forEachElement(1, width, [&](int /*row*/, int column) {
      const Number squares = sumProducts(
          width, [&](int row) { return conjugate(room.weights(row, column)); },
          [&](int row) { return room.result(row, column); });
      room.norms[column] = std::sqrt(std::fabs(realPart(squares)));
    });
    lanes::once([&] {
      for (int column = 0; column < width; ++column)
        this->progress.record(room.norms[column], column);
    });
  }

  SPGPU_INLINE bool factorise(Room& room) const {
    const double noise = isStart ? 0 : noiseShare<T>;  // W was made from columns of norm 1.
    const auto gram = productsFrom(height - width);
    const double sign = this->settleSign(state->preconditionerSign, isStart, gram);
    const auto findings = room.cholesky.factorise(
        width, [&](int row, int column) { return scaled(gram(row, column), sign); },
        [&](int /*column*/, double diagonal) { return leastOwnShare<T> * diagonal + noise; });
    lanes::once([&] { state->kept = findings.kept; });
    if (findings.isFinite && !findings.isIndefinite && findings.kept != 0) return true;
    const bool blamesPreconditioner = height > width && (findings.isIndefinite || isStart);
    this->stop(!findings.isFinite     ? Outcome::notFinite
               : blamesPreconditioner ? Outcome::indefinitePreconditioner
                                      : Outcome::breakdown);
    return false;
  }
};

template <class T>
class BlockCg : public Method {
 public:
  BlockCg(const Space& space, const System& system, int width)
      : system_(system),
        width_(width),
        z_(system.preconditioner != nullptr ? w + 1 : w),
        vectors_(space, int64_t{z_ + 2} * width),
        state_(Buffer<Coefficients<T>>::filled(space.queue(), 1, 0)) {}

  [[nodiscard]] Columns residual() const override { return block(w); }

  void start(const Space& space) override {
    vectors_.clear(space, d * width_, width_);
    vectors_.clear(space, (z_ + 1) * width_, width_);
    updateDirections(space, true);
  }

  void iterate(const Space& space, int /*step*/) override {
    Coefficients<T>* state = state_.data();
    const Columns s = block(z_ + 1);
    system_.matrix.apply(space, s, block(t));
    innerProducts(space, s, block(t), state->products);
    runSmall(space, FindAlpha<T>{task()});
    addProduct<T>(space, 1, s, state->forSolution, width_, 1, block(d));
    transform<T>(space, block(t, 2), state->forResidual, block(w));
    updateDirections(space, false);
  }

  Columns finish(const Space& /*space*/, const Progress& /*progress*/) override { return block(d); }

 private:
  // Z follows W, unless it is W, and S follows Z. Blocks that are combined are thus neighbours.
  enum Place { d, t, w };

  [[nodiscard]] Columns block(int place, int count = 1) const {
    return vectors_.columns(place * width_, count * width_);
  }
  [[nodiscard]] Task<T> task() const {
    return {{system_.progress, 0, width_}, state_.data(), width_};
  }

  void updateDirections(const Space& space, bool isStart) const {
    Coefficients<T>* state = state_.data();
    if (z_ != w) system_.preconditioner->apply(space, block(w), block(z_));
    const Columns both = block(w, z_ - w + 1);
    innerProducts(space, both, block(w), state->products);
    runSmall(space, Orthonormalise<T>{task(), both.count, isStart});
    transform<T>(space, block(z_, 2), state->forDirection, block(z_ + 1));
  }

  System system_;
  int width_;
  int z_;
  Vectors<T> vectors_;
  Buffer<Coefficients<T>> state_;
};

}  // namespace

std::unique_ptr<Method> makeBlockCg(const Space& space, const System& system,
                                    const SolverOptions& /*options*/, int width) {
  return makeTyped<Method, BlockCg>(space, system, width);
}

}  // namespace spgpu::solvers
