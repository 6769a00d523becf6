// The levels of algebraic multigrid: their set-up, and their update for new values.
#pragma once

#include "engine/csr_source.hpp"
#include "runtime/pool.hpp"
#include "solvers/preconditioners/multigrid/coarsening/coarsener.hpp"
#include "solvers/preconditioners/multigrid/cycle.hpp"
#include "solvers/preconditioners/multigrid/operators.hpp"

namespace spgpu::solvers {

class Hierarchy {
 public:
  /// The system, which has entries, must outlive it. With ranks, the set-up is collective.
  Hierarchy(const Operator& system, Ranks* ranks, const MultigridOptions& options);
  ~Hierarchy();
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;

  /// Once.
  void setUp(const Queue& queue);
  /// Follows the matrix's present values and keeps all addresses, or else says that it cannot. One
  /// that stays in use even then is not left with some levels new and others old.
  [[nodiscard]] bool update(const Queue& queue, bool staysInUse);

  [[nodiscard]] const Cycle& cycle() const { return cycle_; }
  /// Those that a cycle reads, and all.
  [[nodiscard]] int64_t operatorBytes() const;
  [[nodiscard]] int64_t bytes() const;
  [[nodiscard]] std::string findings() const;

 private:
  struct Stored {
    std::shared_ptr<Matrix> matrix{};  ///< Of this rank's own columns.
    std::shared_ptr<Operator> whole{};
  };

  struct Stage {
    int64_t rows;  ///< Of all ranks, like the entries.
    int64_t entries;
    Damping damping;
    int64_t rowsToCoarsen = 0;  ///< In a sample, at the set-up.
    Stored iteration{};         ///< On a dense level, the inverse.
    Stored prolongation{};
    Stored restriction{};
    std::shared_ptr<IncompleteFactors> factors{};  ///< Null unless they are the smoother.
    std::unique_ptr<Transfer> transfer{};  ///< Outlives the set-up only if values may change.

    [[nodiscard]] bool isDense() const { return rows <= mostDenseRows; }
  };

  [[nodiscard]] bool keepsPatterns() const {
    return matrix_.isUpdatable() && options_.reusesCoarsening && ranks_ == nullptr;
  }
  [[nodiscard]] std::vector<const Matrix*> operators() const;

  [[nodiscard]] int64_t rowsToCoarsen(const Queue& queue, size_t depth,
                                      const LevelMatrix& level) const;
  [[nodiscard]] bool stillSuits(const Queue& queue, size_t depth, const LevelMatrix& level) const;
  LevelMatrix readFinest(const Queue& queue, Survey& survey) const;
  [[nodiscard]] LevelMatrix readEntries(const Queue& queue) const;
  void addStage(int64_t rows, int64_t ownEntries, Ranks* ranks, const Coarsener& coarsener);
  bool descend(const Queue& queue, size_t depth, Coarsener& coarsener, LevelMatrix& level);
  void weigh(const Queue& queue, size_t depth, LevelMatrix& level) const;
  void storeWeights(const Queue& queue, const LevelMatrix& finest);
  void storeSmoother(const Queue& queue, Stage& stage, const LevelMatrix& level);
  void storeLevel(const Queue& queue, size_t depth, const LevelMatrix& level);
  LevelMatrix storeTransfer(const Queue& queue, size_t depth, LevelMatrix fine, Bytes weights);
  void storeProlongation(const Queue& queue, size_t depth, const CsrRef& p,
                         const Division* columns);
  void storeRestriction(const Queue& queue, size_t depth, const CsrRef& r, const LevelMatrix& fine,
                        LevelMatrix& coarse);
  void store(const Queue& queue, Stored& stored, Type type, const Division* columns,
             const std::function<Pattern()>& pattern,
             const std::function<void(Destination)>& write);
  [[nodiscard]] std::shared_ptr<Matrix> prepare(const Queue& queue, Csr csr) const;

  std::optional<Pool::Clearance> clearance_;  ///< From the destructor on.
  const Operator& system_;
  const Matrix& matrix_;
  Ranks* ranks_;
  MultigridOptions options_;
  Hints hints_;
  double noise_ = 0;  ///< The relative error in the entries of a level.

  std::unique_ptr<CsrSource> source_;
  Type levelType_;
  std::string choices_;  ///< The coarsener's, as facts.
  Stored weights_;
  std::vector<Stage> stages_;
  size_t dividedLevels_ = 0;
  int64_t borderBytes_ = 0;
  Cycle cycle_;
};

}  // namespace spgpu::solvers
