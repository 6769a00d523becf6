// A solver's way through the candidates: always to the cheapest rung, and then to the last resorts.
// No clock has a say, so every run climbs alike; and it needs no device.
#pragma once

#include "solvers/automatic/rungs.hpp"

namespace spgpu::solvers {

class Ladder {
 public:
  /// For solves, unless another purpose is given.
  Ladder(const SolverOptions& options, const SystemProfile& system,
         std::optional<Purpose> purpose = {});
  Ladder(const Ladder&) = delete;
  Ladder& operator=(const Ladder&) = delete;

  [[nodiscard]] const Candidate& candidate() const { return position_.candidate; }

  /// The estimate of the fill takes a while, so it is wanted only once `direct` seems the best.
  [[nodiscard]] bool wantsFill() const;
  /// Chooses again with it.
  void learn(const direct::Fill& fill);
  [[nodiscard]] const std::optional<direct::Fill>& fill() const { return system_.fill; }
  [[nodiscard]] bool isDivided() const { return system_.isDivided; }

  /// Goes back to where the last success has left it, and chooses for so many columns.
  void begin(const SolverOptions& options, int64_t columns);

  /// After a success.
  void remember(const Effort& effort, Change change);

  /// These three say whether there is another candidate, or the same with more patience.
  bool climbAfter(const ColumnResult& result);
  bool skip(const Error& obstacle, bool isSingular = false);
  /// For a residual that no other candidate could lower, unless the system is singular.
  bool climbToLeastSquares(const ColumnResult& result);

  /// Whether the user has left nothing to choose.
  [[nodiscard]] bool isFixed() const;
  [[nodiscard]] bool isProven() const { return position_.rungs.isProven(); }
  [[nodiscard]] bool hasLeftDirect() const;
  [[nodiscard]] bool lacksRoomForFactors() const { return position_.lacksRoom; }
  /// The present candidate's, before any correction.
  [[nodiscard]] Forecast forecast() const { return position_.rungs.modelOf(candidate()); }
  /// The iterations that it gets on a system that may be hopeless.
  [[nodiscard]] int lastChanceOf(const Candidate& candidate) const;

  /// The traits, and why it left each earlier candidate.
  [[nodiscard]] std::string reason() const;
  /// As facts, for a first solve of one column.
  [[nodiscard]] std::string predictions() const;

 private:
  /// What follows the table.
  enum LastResort { resume, withoutPreconditioner, leastSquares, none };

  struct Position {
    Rungs rungs;
    Candidate candidate{};
    std::optional<size_t> rung{};  ///< None for a last resort.
    LastResort next = resume;
    bool hasRun = false;
    bool lacksRoom = false;
    std::string story{};
  };

  [[nodiscard]] bool chooses() const { return choosesPreconditioner(options_, system_); }
  bool climb();
  [[nodiscard]] Candidate asLastResort(Candidate candidate, bool isHopeful) const;
  [[nodiscard]] std::optional<Candidate> lastResort(LastResort which) const;
  void ruleOut(const Error& obstacle);
  void tell(const std::string& what);

  SolverOptions options_;
  SystemProfile system_;
  Position position_{{options_, system_}};
  Position home_ = position_;
};

}  // namespace spgpu::solvers
