// When a solver rebuilds its preconditioner for new values. An old one serves until the iterations
// that it has added would have paid for a rebuild. The same holds for the coarsening that an update
// of multigrid keeps. It is all counted in iterations, and needs no device.
#pragma once

#include "solvers/automatic/cost.hpp"

namespace spgpu::solvers {

class Upkeep {
 public:
  /// Before an attempt. Without an age, the preconditioner is another than the last.
  Renewal plan(std::optional<Age> age, const Forecast& forecast, int mostIterations, bool mayKeep);

  /// For the age that it has after that. None if its age could not be blamed for a slow solve.
  [[nodiscard]] std::optional<Patience> patience(Age age) const;

  void recordSuccess(Age age, const Effort& effort);
  /// Says whether the next plan will mend what may have caused it.
  bool recordFailure(Age age);

 private:
  /// Of the values or the structure.
  struct Account {
    double price = 0;              ///< Of renewing them.
    std::optional<double> pace{};  ///< The iterations for a gain of 1, when they were new.
    double debt = 0;               ///< Those beyond that pace since.

    [[nodiscard]] bool isDue() const { return debt >= price; }
    void charge(double iterations) { debt = greater(debt + iterations, 0.0); }
  };

  [[nodiscard]] double expectedOf(const Account& account) const {
    return account.pace.value_or(0) * gain_;
  }
  /// Whether a trial could be judged, and would leave most of the iterations to what follows.
  [[nodiscard]] bool canTry(const Account& account) const;
  void backOff();

  Account values_;
  Account structure_;
  double gain_ = usualGain;  ///< Of the last solve.
  int mostIterations_ = 0;
  int keptSolves_ = 0;
  int pause_ = 0;      ///< The new values that are followed at once after keeping has not paid,
  int pauseLeft_ = 0;  ///< and those of them that are still to come.
};

}  // namespace spgpu::solvers
