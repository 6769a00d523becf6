// The levels of algebraic multigrid: their set-up, and their update for new values.
#pragma once

#include "engine/csr_source.hpp"
#include "runtime/pool.hpp"
#include "solvers/preconditioners/multigrid/coarsener.hpp"
#include "solvers/preconditioners/multigrid/cycle.hpp"
#include "solvers/preconditioners/multigrid/operators.hpp"

namespace spgpu::solvers {

class Hierarchy {
 public:
  /// The matrix must outlive it.
  Hierarchy(const Matrix& matrix, const MultigridOptions& options);
  ~Hierarchy();
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;

  /// Once.
  void setUp(const Queue& queue);
  /// Follows the matrix's present values and keeps all addresses, or else says that it cannot.
  [[nodiscard]] bool update(const Queue& queue);

  [[nodiscard]] const Cycle& cycle() const { return cycle_; }
  /// Those that a cycle reads, and all.
  [[nodiscard]] int64_t operatorBytes() const;
  [[nodiscard]] int64_t bytes() const;
  [[nodiscard]] std::string findings() const;

 private:
  struct Stage {
    Shape shape;
    Damping damping;
    int64_t rowsToCoarsen = 0;            ///< In a sample, at the set-up.
    std::shared_ptr<Matrix> iteration{};  ///< On a dense level, the inverse.
    std::shared_ptr<Matrix> prolongation{};
    std::shared_ptr<Matrix> restriction{};
    std::shared_ptr<IncompleteFactors> factors{};  ///< Null unless they are the smoother.
    std::unique_ptr<Transfer> transfer{};  ///< Outlives the set-up only if values may change.

    [[nodiscard]] bool isDense() const { return shape.rows <= mostDenseRows; }
  };

  [[nodiscard]] bool keepsPatterns() const {
    return matrix_.isUpdatable() && options_.reusesCoarsening;
  }
  [[nodiscard]] std::vector<const Matrix*> operators() const;

  [[nodiscard]] int64_t rowsToCoarsen(const Queue& queue, size_t depth,
                                      const LevelMatrix& level) const;
  [[nodiscard]] bool stillSuits(const Queue& queue, size_t depth, const LevelMatrix& level) const;
  LevelMatrix readFinest(const Queue& queue, Survey& survey) const;
  void addStage(const Shape& shape, const Coarsener& coarsener);
  void weigh(const Queue& queue, size_t depth, LevelMatrix& level) const;
  void storeLevel(const Queue& queue, size_t depth, const LevelMatrix& level);
  LevelMatrix storeTransfer(const Queue& queue, size_t depth, LevelMatrix fine, Bytes weights);
  void store(const Queue& queue, std::shared_ptr<Matrix>& stored, Type type,
             const std::function<Pattern()>& pattern,
             const std::function<void(Destination)>& write) const;

  std::optional<Pool::Clearance> clearance_;  ///< From the destructor on.
  Pool pool_;
  const Matrix& matrix_;
  MultigridOptions options_;
  Hints hints_;
  double noise_ = 0;  ///< The relative error in the entries of a level.

  std::unique_ptr<CsrSource> source_;
  Type levelType_;
  std::string choices_;  ///< The coarsener's, as facts.
  std::shared_ptr<Matrix> weights_;
  std::vector<Stage> stages_;
  Cycle cycle_;
};

}  // namespace spgpu::solvers
