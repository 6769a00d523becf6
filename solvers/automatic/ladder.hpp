// A solve's way through the candidates. It climbs to the next when one breaks down, or is too slow
// by its residuals. No clock has a say, so every run climbs alike; and it needs no device.
#pragma once

#include "solvers/automatic/candidates.hpp"

namespace spgpu::solvers {

class Ladder {
 public:
  Ladder(const SolverOptions& options, const SystemProfile& system);

  [[nodiscard]] const Candidate& candidate() const { return position_.candidate; }

  /// Goes to the candidate that last succeeded, or else to the first.
  void begin() { position_ = home_; }
  void remember() { home_ = position_; }

  /// These three say whether there is another candidate.
  bool climbAfter(const ColumnResult& result);
  bool skip(const std::string& obstacle);
  /// For a residual that no other candidate could lower, unless the system is singular.
  bool climbToLeastSquares(const ColumnResult& result);

  /// Whether the user has left nothing to choose.
  [[nodiscard]] bool isFixed() const;
  /// Whether this solve has iterated with the method or the preconditioner of that name.
  [[nodiscard]] bool hasRun(std::string_view name) const;
  /// The traits, and why it left each earlier candidate.
  [[nodiscard]] std::string reason() const;

 private:
  /// What follows the table.
  enum LastResort { resume, withoutPreconditioner, leastSquares, none };

  struct Position {
    Candidate candidate{};
    Purpose purpose = general;
    std::vector<Candidate> ahead{};  ///< The next is the last.
    LastResort next = resume;
    std::vector<Candidate> tried{};
    std::vector<Candidate> run{};        ///< Those of them that could be built.
    std::optional<Candidate> fastest{};  ///< Of those that were too slow.
    double fastestRate = 0;
    std::string story{};
  };

  void aimAt(Purpose purpose);
  bool climb();
  [[nodiscard]] std::optional<Candidate> lastResort(LastResort which) const;
  void tell(const std::string& what);

  SolverOptions options_;
  SystemProfile system_;
  Position position_;
  Position home_;
};

}  // namespace spgpu::solvers
