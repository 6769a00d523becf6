// A Krylov method solves A·D = R from a guess of zero, in vectors of its own. The solver gives it
// columns of R whose norms are about 1 or exactly 0, and adds D to the solution.
#pragma once

#include "solvers/core/operator.hpp"
#include "solvers/krylov/options.hpp"
#include "solvers/krylov/progress.hpp"

namespace spgpu::solvers {

/// All of it outlives the method.
struct System {
  Operator& matrix;
  Operator* preconditioner;  ///< Null for none.
  Progress* progress;
  const void* columnWeights;  ///< For least squares: 1 / ‖column‖², in the solver's type.

  /// Whether the preconditioner needs a pass of its own.
  [[nodiscard]] bool preconditionsApart() const {
    return preconditioner != nullptr && preconditioner->diagonal() == nullptr;
  }
  template <class T>
  [[nodiscard]] const T* inverseDiagonal() const {
    return preconditioner != nullptr ? static_cast<const T*>(preconditioner->diagonal()) : nullptr;
  }
};

/// The vectors of a method that runs several columns side by side. Those of a column lie together.
template <class T>
class ColumnVectors {
 public:
  ColumnVectors(const Space& space, int64_t each, int width)
      : each_(each), width_(width), vectors_(space, each * width) {}

  [[nodiscard]] int width() const { return width_; }
  T* operator()(int64_t vector, int column) const { return vectors_[column * each_ + vector]; }
  /// That vector of all columns.
  [[nodiscard]] Columns operator[](int64_t vector) const {
    return {vectors_[vector], each_ * vectors_.pitch(), width_};
  }
  /// Neighbouring vectors of one column.
  [[nodiscard]] Columns ofColumn(int column, int64_t first, int count) const {
    return vectors_.columns(column * each_ + first, count);
  }
  void clear(const Space& space, int64_t first, int64_t count) const {
    for (int column = 0; column < width_; ++column)
      vectors_.clear(space, column * each_ + first, count);
  }

 private:
  int64_t each_;
  int width_;
  Vectors<T> vectors_;
};

class Method {
 public:
  virtual ~Method() = default;

  /// Where R must be at the start.
  [[nodiscard]] virtual Columns residual() const = 0;
  /// The most steps after a start. 0 if there is no limit, and all steps queue the same work.
  [[nodiscard]] virtual int cycle() const { return 0; }

  virtual void start(const Space& space) = 0;
  /// Neither waits nor, after its first call for a step, allocates.
  virtual void iterate(const Space& space, int step) = 0;
  /// Returns D, in other vectors than R. `progress` is a copy on the host. Without a cycle, it may
  /// be called after any step.
  virtual Columns finish(const Space& space, const Progress& progress) = 0;
};

}  // namespace spgpu::solvers
