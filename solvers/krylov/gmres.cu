// One cycle of GMRES, for one column or a block, preconditioned from the right so that its
// residuals are those of the system. Classical Gram-Schmidt runs twice, and so reads the basis four
// times in a step. The flexible form (Saad, 1993) also keeps each M⁻¹v, so that M may vary.
#include <vector>

#include "solvers/core/blocks.hpp"
#include "solvers/krylov/hessenberg.cuh"
#include "solvers/krylov/method.hpp"

namespace spgpu::solvers {
namespace {

/// The small matrices of one Arnoldi process, which is for a block of columns or for one.
template <class T>
class Arnoldi {
 public:
  /// The basis has room for all steps.
  Arnoldi(const Space& space, const Columns& basis, ProgressOf progress)
      : basis_(basis),
        progress_(progress),
        width_(progress.count),
        pitch_(basis.count),
        passes_(space.queue(), 2 * pitch_ * width_),
        reduced_(Buffer<Number>::filled(space.queue(), pitch_ * pitch_, 0)),
        rotations_(space.queue(), 4 * pitch_ * width_),
        state_(Buffer<Orthogonalisation<T>>::filled(space.queue(), 1, 0)) {}

  void orthonormalise(const Space& space, int index) const {
    const int known = index * width_;
    const Columns w = space.columnOf(basis_, known, width_);
    Orthogonalisation<T>* state = state_.data();
    const ArnoldiStep<T> step{progress_,
                              state,
                              {passes_.data(), passes_.data() + pitch_ * width_},
                              reduced_.data() + width_ * pitch_,
                              reduced_.data(),
                              rotations_.data(),
                              pitch_,
                              width_,
                              known};
    const auto project = [&](T* found) {
      innerProducts(space, space.columnOf(basis_, 0, known + width_), w, found);
      addProduct<T>(space, -1, space.columnOf(basis_, 0, known), found, known + width_, 1, w);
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

  /// result = directions·Y, where each column of Y solves the triangle as it was at that column's
  /// last step. `progress` is a copy on the host.
  void combine(const Space& space, const Progress& progress, const Columns& directions,
               const Columns& result) const {
    const auto usedBy = [&](int column) {
      return progress.columns[progress_.first + column].steps * width_;
    };
    int used = 1;
    for (int column = 0; column < width_; ++column) used = greater(used, usedBy(column));
    std::vector<Number> reduced((width_ + used) * pitch_);
    copyBytes(space.queue(), reduced.data(), reduced_.data(), reduced.size() * sizeof(Number));
    std::vector<T> weights(static_cast<size_t>(used) * width_);
    for (int column = 0; column < width_; ++column) {
      substitute(&reduced[width_ * pitch_], usedBy(column), &reduced[column * pitch_],
                 &weights[column * used]);
    }
    copyBytes(space.queue(), passes_.data(), weights.data(), weights.size() * sizeof(T));
    addProduct<T>(space, 1, space.columnOf(directions, 0, used), passes_.data(), used, 0, result);
  }

 private:
  using Number = DoubleOf<T>;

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

  Columns basis_;
  ProgressOf progress_;
  int width_;
  int64_t pitch_;
  Buffer<T> passes_;
  Buffer<Number> reduced_;  ///< The right-hand sides, then the triangle.
  Buffer<Number> rotations_;
  Buffer<Orthogonalisation<T>> state_;
};

/// There is one process for a block, or one for each column.
struct Variant {
  int processes;
  int width;  ///< Of each.
  bool isFlexible;
};

template <class T>
class Gmres : public Method {
 public:
  Gmres(const Space& space, const System& system, Variant variant, int restart)
      : system_(system),
        width_(variant.width),
        restart_(restart),
        isFlexible_(variant.isFlexible && system.preconditioner != nullptr),
        basis_(space, int64_t{restart + 1} * width_, variant.processes),
        spare_(space, int64_t{isFlexible_ ? restart : 1} * width_, variant.processes) {
    for (int process = 0; process < variant.processes; ++process) {
      processes_.emplace_back(space, basis_.ofColumn(process, 0, (restart + 1) * width_),
                              ProgressOf{system.progress, process, width_});
    }
  }

  [[nodiscard]] Columns residual() const override { return blockOf(basis_, 0); }
  [[nodiscard]] int cycle() const override { return restart_; }

  void start(const Space& space) override { orthonormalise(space, 0); }

  void iterate(const Space& space, int step) override {
    const Columns direction =
        precondition(space, blockOf(basis_, step), blockOf(spare_, isFlexible_ ? step : 0));
    system_.matrix.apply(space, direction, blockOf(basis_, step + 1));
    orthonormalise(space, step + 1);
  }

  /// D = M⁻¹·V·Y
  Columns finish(const Space& space, const Progress& progress) override {
    for (int process = 0; process < basis_.width(); ++process) {
      processes_[process].combine(space, progress,
                                  (isFlexible_ ? spare_ : basis_).ofColumn(process, 0, 1),
                                  isFlexible_ ? basis_.ofColumn(process, width_, width_)
                                              : spare_.ofColumn(process, 0, width_));
    }
    if (isFlexible_) return blockOf(basis_, 1);
    return precondition(space, blockOf(spare_, 0), blockOf(basis_, 1));
  }

 private:
  /// A vector for each of the solve's columns.
  [[nodiscard]] Columns blockOf(const ColumnVectors<T>& vectors, int index) const {
    return vectors.width() > 1 ? vectors[index]
                               : vectors.ofColumn(0, int64_t{index} * width_, width_);
  }

  /// Returns where M⁻¹·plain is.
  Columns precondition(const Space& space, const Columns& plain, const Columns& result) const {
    if (system_.preconditioner == nullptr) return plain;
    system_.preconditioner->apply(space, plain, result);
    return result;
  }

  void orthonormalise(const Space& space, int index) const {
    for (const Arnoldi<T>& process : processes_) process.orthonormalise(space, index);
  }

  System system_;
  int width_;
  int restart_;
  bool isFlexible_;
  ColumnVectors<T> basis_;
  ColumnVectors<T> spare_;  ///< For M⁻¹v.
  std::vector<Arnoldi<T>> processes_;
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
  return makeTyped<Method, Gmres>(space, system, Variant{width, 1, false},
                                  cycleFor(space, options));
}

std::unique_ptr<Method> makeBlockGmres(const Space& space, const System& system,
                                       const SolverOptions& options, int width) {
  return makeTyped<Method, Gmres>(space, system, Variant{1, width, false},
                                  cycleFor(space, options));
}

std::unique_ptr<Method> makeFlexibleGmres(const Space& space, const System& system,
                                          const SolverOptions& options, int width) {
  return makeTyped<Method, Gmres>(space, system, Variant{width, 1, true}, cycleFor(space, options));
}

}  // namespace spgpu::solvers
