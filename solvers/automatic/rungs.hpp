// The candidates for one system, each with its forecast as the residuals have corrected it.
//
// Say that Jacobi is forecast at 10 ms, multigrid at 40 and the factors at 300. Jacobi is the
// cheapest, and is reviewed every 5 ms, an eighth of its rival. If its rate then shows 200 ms more,
// multigrid is the cheapest, with reviews every 37 ms. If that is slow too, Jacobi's price rises
// with it, since it is the weaker.
#pragma once

#include "solvers/automatic/candidates.hpp"

namespace spgpu::solvers {

struct Rung {
  /// A slow one shows no end within the limit of iterations, and a stalled one next to no gain.
  /// Either may yet be resumed.
  enum State { open, slow, stalled, closed };

  Candidate candidate;
  State state = open;
  std::optional<double> iterations{};  ///< For the usual gain, as it has shown them,
  double leastIterations = 0;          ///< and as other rungs have.
  double savings = 0;                  ///< That it would have made in earlier solves.

  [[nodiscard]] bool waits() const { return state == slow || state == stalled; }
};

/// What a solve has had to follow, beside its iterations.
struct Change {
  bool hasNewValues = false;
  bool wasRebuilt = false;
};

class Rungs {
 public:
  /// Both must outlive it, and may change.
  Rungs(const SolverOptions& options, const SystemProfile& system)
      : options_(&options), system_(&system) {}

  [[nodiscard]] const std::vector<Rung>& all() const { return rungs_; }
  [[nodiscard]] Purpose purpose() const { return purpose_; }
  /// Whether the preconditioner that is there has solved a system.
  [[nodiscard]] bool isProven() const { return isProven_; }
  /// Before any correction.
  [[nodiscard]] Forecast modelOf(const Candidate& candidate) const;

  /// Adds those for that purpose which it does not have.
  void aimAt(Purpose purpose);
  /// The same for an indefinite matrix, in place of those that needed a definite one.
  void leaveDefinite(const Candidate& left);
  /// A solve of so many columns.
  void begin(int64_t columns);

  /// The first, if there is no preconditioner to choose.
  [[nodiscard]] std::optional<size_t> cheapest(Rung::State state) const;
  /// With the patience and the flops that its rivals leave it.
  [[nodiscard]] Candidate withLimits(size_t index) const;

  /// Whose preconditioner is there, if any is.
  void setBuilt(std::optional<Candidate> built, bool isProven = false);
  /// After a success: credits each other rung with what it would have saved.
  void creditOthers(size_t index, const Effort& effort, Change change);
  /// After a review that it has failed.
  void measure(size_t index, const ColumnResult& result);
  void close(size_t index) { rungs_[index].state = Rung::closed; }
  void closeAll();
  void closeAllWith(const Candidate& candidate);
  /// Factors without the zero pivots still let a Krylov method solve for a consistent b.
  void openForSingular();

 private:
  [[nodiscard]] bool chooses() const { return choosesPreconditioner(*options_, *system_); }
  [[nodiscard]] bool isBuilt(const Rung& rung) const {
    return built_ && built_->sharesPreconditioner(rung.candidate);
  }
  /// That takes a residual to that share of itself.
  [[nodiscard]] double gainTo(double share) const;
  [[nodiscard]] Forecast forecastFor(const Rung& rung) const;
  [[nodiscard]] double strengthOf(const Rung& rung) const;

  /// The time from now until it would finish, with what speaks against it.
  [[nodiscard]] double timeOf(const Rung& rung, const Forecast& forecast) const;
  [[nodiscard]] double priceOf(const Rung& rung) const;

  /// Whether the second could not be fast where the first is slow.
  [[nodiscard]] bool speaksFor(const Rung& rung, const Rung& other) const;
  /// The same, if the second is also the weaker.
  [[nodiscard]] bool outdoes(const Rung& rung, const Rung& other) const;

  struct Rivals {
    double time = INFINITY;  ///< Of the soonest.
    bool hasExact = false;
  };
  [[nodiscard]] Rivals rivalsOf(const Rung& rung) const;
  [[nodiscard]] Patience patienceOf(const Rung& rung, const Rivals& rivals) const;

  const SolverOptions* options_;
  const SystemProfile* system_;
  std::vector<Rung> rungs_;
  Purpose purpose_ = general;
  std::optional<Candidate> built_;
  bool isProven_ = false;
  int64_t columns_ = 1;
  double gain_ = usualGain;  ///< That is still needed.
};

}  // namespace spgpu::solvers
