// Iterative refinement: d = M⁻¹·r, for an M that is all but exact. Each step is a round of its own,
// so that the next starts from the true residual. The columns share each pass over M and A.
#include "solvers/core/columns.hpp"
#include "solvers/core/steps.cuh"
#include "solvers/krylov/method.hpp"

namespace spgpu::solvers {
namespace {

/// ‖r - q‖ of one column, and the stopping test.
template <class T>
struct RecordResidual {
  using Sums = DotsOf<T>;

  [[nodiscard]] SPGPU_INLINE bool begin() const { return progress->isRunning(column); }
  SPGPU_INLINE void operator()(Sums& sums, T r, T q) const {
    sums.squares = addSquare(r + -q, sums.squares);
  }
  SPGPU_INLINE void conclude(const Sums& sums) const {
    progress->record(column, std::sqrt(sums.squares));
  }

  Progress* progress;
  int column;
};

template <class T>
class Refinement : public Method {
 public:
  Refinement(const Space& space, const System& system, int width)
      : system_(system), width_(width), r_(space, width), d_(space, width), q_(space, width) {}

  [[nodiscard]] Columns residual() const override { return r_.columns(0, width_); }
  [[nodiscard]] int cycle() const override { return 1; }

  void start(const Space& /*space*/) override {}

  void iterate(const Space& space, int /*step*/) override {
    const Columns d = d_.columns(0, width_);
    if (system_.preconditioner != nullptr) {
      system_.preconditioner->apply(space, residual(), d);
    } else {
      combine(space, 1, residual(), 0, d);
    }
    system_.matrix.apply(space, d, q_.columns(0, width_));
    for (int column = 0; column < width_; ++column)
      runPass(space, RecordResidual<T>{system_.progress, column}, reads(r_[column]),
              reads(q_[column]));
  }

  Columns finish(const Space& /*space*/, const Progress& /*progress*/) override {
    return d_.columns(0, width_);
  }

 private:
  System system_;
  int width_;
  Vectors<T> r_;
  Vectors<T> d_;
  Vectors<T> q_;  ///< A·d
};

}  // namespace

std::unique_ptr<Method> makeRefinement(const Space& space, const System& system,
                                       const SolverOptions& /*options*/, int width) {
  return makeTyped<Method, Refinement>(space, system, width);
}

}  // namespace spgpu::solvers
