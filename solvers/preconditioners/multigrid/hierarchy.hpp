// The levels of algebraic multigrid, and the steps that a set-up and an update for new values
// share.
#pragma once

#include "engine/csr_source.hpp"
#include "runtime/pool.hpp"
#include "solvers/preconditioners/multigrid/coarsening/coarsener.hpp"
#include "solvers/preconditioners/multigrid/cycle.hpp"
#include "solvers/preconditioners/multigrid/storage.hpp"

namespace spgpu::solvers {

struct Level {
  int64_t rows;  ///< Of all ranks, like the entries.
  int64_t entries;
  Damping damping;
  int64_t rowsToCoarsen = 0;   ///< In a sample, at the set-up.
  StoredOperator iteration{};  ///< On a dense level, the inverse.
  StoredOperator prolongation{};
  StoredOperator restriction{};
  std::shared_ptr<Smoother> smoother{};  ///< Null on a dense level.
  // These two outlive the set-up only if values may change.
  Thinning thinning{};
  std::unique_ptr<Descent> descent{};

  [[nodiscard]] bool isDense() const { return rows <= mostDenseRows; }
};

/// With ranks, all its work is collective.
struct Hierarchy {
  /// The system, which has entries, must outlive it.
  Hierarchy(const Operator& system, Ranks* ranks, const MultigridOptions& options);
  ~Hierarchy();
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;

  /// Refuses values that multigrid cannot work with.
  LevelMatrix readFinest(const Queue& queue, Survey& survey);
  /// Finds the smoother's weights.
  void weigh(Context& context, size_t depth, LevelMatrix& matrix) const;
  /// The level's own operator, and its smoother.
  void storeLevel(const Queue& queue, size_t depth, const LevelMatrix& matrix);
  /// For a level whose Galerkin product has begun: stores P and R, and returns the next level's
  /// matrix with its weights.
  LevelMatrix descend(Context& context, size_t depth, LevelMatrix fine);
  [[nodiscard]] int64_t rowsToCoarsen(const Queue& queue, size_t depth,
                                      const LevelMatrix& matrix) const;

  std::optional<Pool::Clearance> clearance;  ///< From the destructor on.
  const Operator& system;
  Ranks* ranks;
  MultigridOptions options;
  Hints hints;
  Storage storage;
  double noise = 0;  ///< The relative error in the entries of a level.

  std::unique_ptr<CsrSource> source;
  std::vector<Level> levels;
  size_t dividedLevels = 0;
  std::string choices;  ///< The coarsener's, as facts.
  Cycle cycle;
};

/// Whether fp32 can hold the levels of a matrix with that survey.
bool suitsSingle(const Survey& survey);

// In setup.cpp.
std::unique_ptr<Hierarchy> setUpHierarchy(const Space& space, const Operator& system,
                                          const MultigridOptions& options);

// In update.cpp.
/// Follows the matrix's present values and keeps all addresses, or else says that it cannot. One
/// that stays in use even then is not left with some levels new and others old.
[[nodiscard]] bool updateHierarchy(Context& context, Hierarchy& hierarchy, bool staysInUse);

// In report.cpp.
int64_t bytesOf(const Hierarchy& hierarchy);
/// Of a cycle, as Operator::cost.
int64_t costOf(const Hierarchy& hierarchy);
std::string factsOf(const Hierarchy& hierarchy);

}  // namespace spgpu::solvers
