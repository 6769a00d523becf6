// A solver's way through the candidates. It takes the one that is predicted to finish soonest,
// corrects the predictions by what the residuals show, and moves on if another is then sooner. No
// clock has a say, so every run climbs alike; and it needs no device.
//
// Say that Jacobi is forecast at 10 ms, multigrid at 40 and the factors at 300. Jacobi starts, and
// is reviewed every 5 ms, an eighth of its rival. If its rate then shows 200 ms more, multigrid
// takes over, with reviews every 37 ms. If that is slow too, Jacobi is not tried again: it is the
// weaker.
#pragma once

#include "solvers/automatic/candidates.hpp"

namespace spgpu::solvers {

class Ladder {
 public:
  /// For solves, unless another purpose is given.
  Ladder(const SolverOptions& options, const SystemProfile& system,
         std::optional<Purpose> purpose = {});

  [[nodiscard]] const Candidate& candidate() const { return position_.candidate; }

  /// The estimate of the fill takes a while, so it is wanted only once `direct` seems the best.
  [[nodiscard]] bool wantsFill() const;
  /// Chooses again with it.
  void learn(const direct::Fill& fill);
  [[nodiscard]] const std::optional<direct::Fill>& fill() const { return system_.fill; }
  [[nodiscard]] bool isDivided() const { return system_.isDivided; }

  /// Goes back to where the last success has left it, and chooses for so many columns.
  void begin(const SolverOptions& options, int64_t columns);

  /// What a solve has followed, beside its iterations.
  struct Change {
    bool hasNewValues = false;
    bool wasRebuilt = false;
  };
  /// After a success. Each other candidate is credited with what it would have saved.
  void remember(const Effort& effort, Change change);

  /// These three say whether there is another candidate, or the same with more patience.
  bool climbAfter(const ColumnResult& result);
  bool skip(const Error& obstacle, bool isSingular = false);
  /// For a residual that no other candidate could lower, unless the system is singular.
  bool climbToLeastSquares(const ColumnResult& result);

  /// Whether the user has left nothing to choose.
  [[nodiscard]] bool isFixed() const;
  [[nodiscard]] bool isProven() const { return position_.isProven; }
  [[nodiscard]] bool hasLeftDirect() const;
  [[nodiscard]] bool lacksRoomForFactors() const { return position_.lacksRoom; }
  /// The present candidate's, before any correction.
  [[nodiscard]] Forecast forecast() const { return modelOf(candidate()); }
  /// The iterations that it gets on a system that may be hopeless.
  [[nodiscard]] int lastChanceOf(const Candidate& candidate) const;

  /// The traits, and why it left each earlier candidate.
  [[nodiscard]] std::string reason() const;
  /// As facts, for a first solve of one column.
  [[nodiscard]] std::string predictions() const;

 private:
  /// What follows the table.
  enum LastResort { resume, withoutPreconditioner, leastSquares, none };

  struct Rung {
    /// A slow one shows no end within the limit of iterations, and a stalled one next to no gain.
    /// Either may yet be resumed.
    enum State { open, slow, stalled, closed };

    Candidate candidate;
    State state = open;
    std::optional<double> iterations{};  ///< For the usual gain, as it has shown them,
    double leastIterations = 0;          ///< and as other rungs have.
    double savings = 0;

    [[nodiscard]] bool waits() const { return state == slow || state == stalled; }
  };

  struct Position {
    Candidate candidate{};
    std::optional<size_t> rung{};  ///< None for a last resort.
    std::vector<Rung> rungs{};
    Purpose purpose = general;
    LastResort next = resume;
    std::optional<Candidate> built{};  ///< The one whose preconditioner is there.
    bool hasRun = false;
    bool isProven = false;  ///< Whether that has solved a system.
    bool lacksRoom = false;
    int64_t columns = 1;
    double gain = usualGain;  ///< That is still needed.
    std::string story{};
  };

  [[nodiscard]] bool chooses() const { return choosesPreconditioner(options_, system_); }
  /// That takes a residual to that share of itself.
  [[nodiscard]] double gainTo(double share) const;
  [[nodiscard]] Forecast modelOf(const Candidate& candidate) const;
  [[nodiscard]] Forecast forecastFor(const Rung& rung) const;
  [[nodiscard]] double strengthOf(const Rung& rung) const;
  [[nodiscard]] double surchargeOf(const Rung& rung) const;
  /// The time until it would finish, less its savings.
  [[nodiscard]] double priceOf(const Rung& rung) const;
  /// Whether the second could not be fast where the first is slow.
  [[nodiscard]] bool speaksFor(const Rung& rung, const Rung& other) const;
  /// The same, if the second is also the weaker.
  [[nodiscard]] bool outdoes(const Rung& rung, const Rung& other) const;

  void aimAt(Purpose purpose);
  bool climb();
  [[nodiscard]] std::optional<size_t> cheapest(Rung::State state) const;
  [[nodiscard]] Candidate withLimits(const Rung& rung) const;
  [[nodiscard]] Candidate asLastResort(Candidate candidate, bool isHopeful) const;
  [[nodiscard]] std::optional<Candidate> lastResort(LastResort which) const;
  void measure(Rung& rung, const ColumnResult& result);
  void closeAllWith(const Candidate& candidate);
  void ruleOut(const Error& obstacle);
  void tell(const std::string& what);

  SolverOptions options_;
  SystemProfile system_;
  Position position_;
  Position home_;
};

}  // namespace spgpu::solvers
