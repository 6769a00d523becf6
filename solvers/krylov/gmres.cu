// One cycle of GMRES, for one column or a block, preconditioned from the right so that its
// residuals are those of the system. Classical Gram-Schmidt runs twice, and so reads the basis four
// times in a step. The flexible form (Saad, 1993) also keeps each M⁻¹v, so that M may vary.
#include <vector>

#include "solvers/core/blocks.hpp"
#include "solvers/krylov/hessenberg.cuh"
#include "solvers/krylov/method.hpp"

namespace spgpu::solvers {
namespace {

template <class T>
class Gmres : public Method {
 public:
  Gmres(const Space& space, const System& system, int width, int restart, bool isFlexible)
      : system_(system),
        width_(width),
        restart_(restart),
        isFlexible_(isFlexible && system.preconditioner != nullptr),
        pitch_(int64_t{restart + 1} * width),
        basis_(space, pitch_),
        spare_(space, int64_t{isFlexible_ ? restart : 1} * width),
        passes_(space.queue(), 2 * pitch_ * width),
        reduced_(Buffer<Number>::filled(space.queue(), pitch_ * pitch_, 0)),
        rotations_(space.queue(), 4 * pitch_ * width),
        state_(Buffer<Orthogonalisation<T>>::filled(space.queue(), 1, 0)) {}

  [[nodiscard]] Columns residual() const override { return block(0); }
  [[nodiscard]] int cycle() const override { return restart_; }

  void start(const Space& space) override { orthonormalise(space, 0); }

  void iterate(const Space& space, int step) override {
    system_.matrix.apply(space, precondition(space, block(step), spare(isFlexible_ ? step : 0)),
                         block(step + 1));
    orthonormalise(space, step + 1);
  }

  /// D = M⁻¹·V·Y, where each column of Y solves the triangle as it was at that column's last step.
  Columns finish(const Space& space, const Progress& progress) override {
    int used = 1;
    for (int column = 0; column < width_; ++column)
      used = greater(used, progress.columns[column].steps * width_);
    std::vector<Number> reduced((width_ + used) * pitch_);
    copyBytes(space.queue(), reduced.data(), reduced_.data(), reduced.size() * sizeof(Number));
    std::vector<T> weights(static_cast<size_t>(used) * width_);
    for (int column = 0; column < width_; ++column) {
      substitute(&reduced[width_ * pitch_], progress.columns[column].steps * width_,
                 &reduced[column * pitch_], &weights[column * used]);
    }
    copyBytes(space.queue(), passes_.data(), weights.data(), weights.size() * sizeof(T));
    if (isFlexible_) {
      addProduct<T>(space, 1, spare_.columns(0, used), passes_.data(), used, 0, block(1));
      return block(1);
    }
    addProduct<T>(space, 1, basis_.columns(0, used), passes_.data(), used, 0, spare());
    return precondition(space, spare(), block(1));
  }

 private:
  using Number = DoubleOf<T>;

  [[nodiscard]] Columns block(int index) const { return basis_.columns(index * width_, width_); }
  [[nodiscard]] Columns spare(int index = 0) const {
    return spare_.columns(index * width_, width_);
  }

  /// Returns where M⁻¹·plain is.
  Columns precondition(const Space& space, const Columns& plain, const Columns& result) const {
    if (system_.preconditioner == nullptr) return plain;
    system_.preconditioner->apply(space, plain, result);
    return result;
  }

  void orthonormalise(const Space& space, int index) const {
    const int known = index * width_;
    const Columns w = block(index);
    Orthogonalisation<T>* state = state_.data();
    const ArnoldiStep<T> step{system_.progress,
                              state,
                              {passes_.data(), passes_.data() + pitch_ * width_},
                              reduced_.data() + width_ * pitch_,
                              reduced_.data(),
                              rotations_.data(),
                              pitch_,
                              width_,
                              known};
    const auto project = [&](T* found) {
      innerProducts(space, basis_.columns(0, known + width_), w, found);
      addProduct<T>(space, -1, basis_.columns(0, known), found, known + width_, 1, w);
    };
    project(step.passes[0]);
    if (width_ > 1) {
      innerProducts(space, w, w, state->gram);
      runSmall(space, Normalise<T>{step});
      transform<T>(space, w, state->scaling, w);
    }
    project(step.passes[1]);
    runSmall(space, Extend<T>{step});
    transform<T>(space, w, state->scaling, w);
  }

  /// A zero on the diagonal belongs to a zero column of the basis, which gets no weight.
  void substitute(const Number* triangle, int order, Number* rightSide, T* solution) const {
    for (int column = order - 1; column >= 0; --column) {
      const Number* top = triangle + column * pitch_;
      if (isZero(top[column])) continue;
      const Number weight = divide(rightSide[column], top[column]);
      solution[column] = convert<T>(weight);
      for (int row = 0; row < column; ++row)
        rightSide[row] = multiplyAdd(-weight, top[row], rightSide[row]);
    }
  }

  System system_;
  int width_;
  int restart_;
  bool isFlexible_;
  int64_t pitch_;
  Vectors<T> basis_;
  Vectors<T> spare_;  ///< For M⁻¹v.
  Buffer<T> passes_;
  Buffer<Number> reduced_;  ///< The right-hand sides, then the triangle.
  Buffer<Number> rotations_;
  Buffer<Orthogonalisation<T>> state_;
};

/// There are no more directions than rows.
int cycleFor(const Space& space, const SolverOptions& options) {
  const int64_t longest =
      space.ranks == nullptr ? greater<int64_t>(space.rows, 1) : options.restart;
  return static_cast<int>(lesser<int64_t>(options.restart, longest));
}

}  // namespace

std::unique_ptr<Method> makeGmres(const Space& space, const System& system,
                                  const SolverOptions& options, int width) {
  return makeTyped<Method, Gmres>(space, system, width, cycleFor(space, options), false);
}

std::unique_ptr<Method> makeFlexibleGmres(const Space& space, const System& system,
                                          const SolverOptions& options, int width) {
  return makeTyped<Method, Gmres>(space, system, width, cycleFor(space, options), true);
}

}  // namespace spgpu::solvers
