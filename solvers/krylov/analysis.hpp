// What a solver must know of its system's present values, for A and for Aᴴ.
#pragma once

#include <optional>

#include "solvers/core/null_space.hpp"
#include "solvers/core/traits.hpp"

namespace spgpu::solvers {

/// A or Aᴴ, as a goal needs it.
struct Side {
  std::shared_ptr<Operator> matrix;
  int64_t version = 0;                             ///< Of the analysis that the rest is from.
  std::shared_ptr<const RowWeights> rowWeights{};  ///< Null for even rows.
  std::shared_ptr<const NullSpace> nullSpace{};
};

/// All of it is collective, and finished on return. The space has A's rows.
class Analysis {
 public:
  Analysis(const std::shared_ptr<Operator>& matrix, Type type, bool wantsTraits);

  /// Follows the values, if they have changed.
  void update(const Space& space);
  /// After that, for a solve with Aᴴ.
  void updateAdjoint(const Space& space);

  [[nodiscard]] const Side& side(bool isAdjoint) const { return isAdjoint ? adjoint_ : plain_; }
  /// Only the sizes are known unless they are wanted.
  [[nodiscard]] const Traits& traits() const { return traits_; }
  [[nodiscard]] bool isNullSpaceGiven() const { return isNullSpaceGiven_; }
  /// As facts.
  [[nodiscard]] const std::string& phases() const { return phases_; }

 private:
  [[nodiscard]] bool hasChanged(const Space& space);

  bool wantsTraits_;
  bool isCurrent_ = false;
  std::optional<int64_t> revision_;  ///< Of the values that it is from,
  double fingerprint_ = 0;           ///< or of the callback.
  Side plain_;
  Side adjoint_;
  Traits traits_;
  bool isNullSpaceGiven_ = false;
  std::string phases_;
};

}  // namespace spgpu::solvers
