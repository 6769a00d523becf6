// The kinds of coarsening. Each finds a prolongation P, and the way to its values for a new matrix.
#pragma once

#include <memory>

#include "algebra/product.hpp"
#include "solvers/preconditioners/multigrid/level.hpp"

namespace spgpu::solvers {

class Interpolation {
 public:
  virtual ~Interpolation() = default;

  /// P's values for a level with the old pattern and new values.
  [[nodiscard]] virtual Bytes weigh(const Queue& queue, const LevelMatrix& level,
                                    const PatternView& p) const = 0;
  [[nodiscard]] virtual int64_t bytes() const = 0;
};

struct Prolongation {
  Csr p;
  std::unique_ptr<Interpolation> interpolation;
  std::shared_ptr<Division> columns{};  ///< Null unless the level is divided.
};

// These give nothing where a product on the way would exceed the limits.

/// PMIS, with extended+i interpolation, for a level that is whole.
std::optional<Prolongation> coarsenClassically(const Queue& queue, const LevelMatrix& level,
                                               ProductLimits most);

/// The vectors that aggregation must reproduce exactly.
struct NearNullSpace {
  int unknownsPerNode = 1;
  int count = 0;
  Bytes vectors{};  ///< Row-major, in the level's type.
};

enum class Prolongator { smoothed, tentative };

/// Also finds the coarse level's near-null space.
std::optional<Prolongation> coarsenByAggregation(const Queue& queue, const LevelMatrix& level,
                                                 const NearNullSpace& modes,
                                                 Prolongator prolongator, ProductLimits most,
                                                 NearNullSpace& coarseModes);

}  // namespace spgpu::solvers
