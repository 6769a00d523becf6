// What damps the rough errors on a level, before and after the visit to the next. cycle.hpp names
// the matrices.
#pragma once

#include "solvers/preconditioners/incomplete_factors.hpp"
#include "solvers/preconditioners/multigrid/level.hpp"

namespace spgpu::solvers {

/// One visit of a cycle to a level, which is to solve W·A·x = b with two vectors.
struct Visit {
  Space space;
  Operator& iteration;  ///< S = I - W·A
  Operation operation;
  int sweeps;
  Columns b;
  Columns guess;                     ///< Where the second smoothing starts,
  Columns other;                     ///< and the second vector.
  const WantedDots* dots = nullptr;  ///< Of the result, if any are wanted.

  [[nodiscard]] const Columns& besides(const Columns& x) const {
    return x.data == guess.data ? other : guess;
  }
  /// y = alpha·S·x + beta·z, with the dots if that is the last step.
  PartialDots iterate(const Columns& x, const Columns& y, double alpha, double beta,
                      const Columns& z, bool isLast = false) const {
    const Terms terms{operation, alpha, beta, z};
    if (isLast && dots != nullptr) return iteration.applyWithDots(space, x, y, *dots, terms);
    iteration.apply(space, x, y, terms);
    return {};
  }
  /// b - W·A·x, in the vector that x is not.
  [[nodiscard]] Columns residualOf(const Columns& x) const;
};

class Smoother {
 public:
  virtual ~Smoother() = default;

  /// From the level's values. A later call has the same pattern, and keeps all addresses.
  virtual void build(const Queue& queue, const LevelMatrix& level) = 0;
  /// Whether what the first build chose is still safe for these values.
  [[nodiscard]] virtual bool suits(const LevelMatrix& /*level*/) const { return true; }

  /// From zero. Returns where the iterate is, which may be b itself.
  [[nodiscard]] virtual Columns presmooth(const Visit& visit) const = 0;
  /// From the guess. With the same sweeps in reverse, the cycle is Hermitian. Returns the dots, if
  /// it can.
  virtual PartialDots postsmooth(const Visit& visit) const = 0;
  /// Whether that ends in the other vector.
  [[nodiscard]] virtual bool endsInOther(int sweeps) const = 0;

  [[nodiscard]] virtual int64_t bytes() const { return 0; }
  /// Of a sweep, beside its product with S. As Operator::cost.
  [[nodiscard]] virtual int64_t cost() const { return 0; }
};

struct MultigridOptions;

/// For vectors of that type. Unless it is updatable, it is built once.
using MakeSmoother = std::unique_ptr<Smoother>(const MultigridOptions& options, Type type,
                                               bool isUpdatable);
MakeSmoother makeJacobiSmoother, makeIluSmoother;

struct SmootherKind {
  /// Whether the cycle of a definite matrix is definite, as CG needs it.
  enum class Definite { always, mostly };

  std::string_view name;
  MakeSmoother* make;
  int sweepsUnderAggregation;  ///< By default. Classical coarsening needs only one.
  Definite definite;
  bool bearsThinning;  ///< Whether it is as good with a level's larger entries alone.
};

/// The first is the default.
const std::vector<SmootherKind>& smootherKinds();

}  // namespace spgpu::solvers
