// How `auto` chooses: a ladder of methods and preconditioners from the cheapest to the strongest,
// of which a system's traits leave some rungs. A solve climbs when a rung breaks down, or is too
// slow by its residuals. No clock has a say, so every run climbs alike.
#pragma once

#include <optional>

#include "solvers/core/traits.hpp"
#include "solvers/krylov/group.hpp"

namespace spgpu::solvers {

struct Rung {
  const MethodKind* method;
  const PreconditionerKind* preconditioner;
  int fill = 0;  ///< These two raise the options of their name.
  int restart = 0;
  Patience patience{};
  /// Least squares for a square system, which starts afresh and may find it inconsistent.
  bool isFallback = false;

  /// The same, whatever the patience.
  [[nodiscard]] bool isLike(const Rung& other) const;
  /// The user's options, with this rung's choices.
  [[nodiscard]] SolverOptions applyTo(SolverOptions options) const;
};

/// What the ladder has to work with, beside the options.
struct SystemProfile {
  Traits traits;
  Type type;
  bool onHost;
  bool hasTranspose;
  enum class Given { nothing, object, callback } given;  ///< In place of the preconditioner.
};

class Ladder {
 public:
  /// What the options name stays as it is on every rung.
  Ladder(const SolverOptions& options, const SystemProfile& system);

  [[nodiscard]] const Rung& rung() const { return rung_; }

  /// Goes to the rung that last succeeded, or else to the first.
  void begin();
  void remember() { home_ = {rung_, position_}; }

  /// Both say whether there is another rung.
  bool climbAfter(const ColumnResult& result);
  bool skip(const std::string& obstacle);
  /// For a residual that no other rung could lower, unless the system is singular.
  bool climbToLeastSquares(const ColumnResult& result);

  /// Whether the user has left nothing to choose.
  [[nodiscard]] bool isFixed() const { return isFixed_; }
  /// Whether this solve has iterated with the method or the preconditioner of that name.
  [[nodiscard]] bool hasRun(std::string_view name) const;
  /// The traits, and why it left each earlier rung.
  [[nodiscard]] std::string reason() const;

 private:
  struct Position {
    int next = 0;  ///< In the table, and then among the last resorts.
    bool isIndefinite = false;
    std::vector<Rung> tried{};
    std::vector<Rung> run{};        ///< Those of them that could be built.
    std::optional<Rung> fastest{};  ///< Of those that were too slow,
    double fastestRate = 0;
    std::string story{};
  };

  bool climb();
  [[nodiscard]] std::optional<Rung> rungAt(int index) const;
  [[nodiscard]] std::optional<Rung> lastResortAt(int index) const;
  [[nodiscard]] Rung restricted(Rung rung) const;
  [[nodiscard]] bool usesIlu(const Rung& rung) const;
  void tell(const std::string& what);

  SolverOptions options_;
  SystemProfile system_;
  bool isFixed_;
  bool choosesPreconditioner_;
  Rung rung_{};
  Position position_;
  std::pair<Rung, Position> home_;
};

}  // namespace spgpu::solvers
