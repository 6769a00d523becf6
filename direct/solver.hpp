// Finds a factor that is right for a matrix's present values: of the cheapest kind, and with pivots
// that a trial has shown to be stable.
#pragma once

#include "direct/factor.hpp"
#include "direct/fill.hpp"
#include "engine/matrix.hpp"

namespace spgpu::direct {

class SingularMatrix : public Error {
 public:
  explicit SingularMatrix(const std::string& how)
      : Error(Status::invalidArgument,
              "A is singular " + how + "; give A its null space, or use method=lsqr") {}
};

/// For factors that take more than the options' `mostFlops`.
class TooCostly : public Error {
 public:
  explicit TooCostly(const Analysis::Sizes& sizes)
      : Error(Status::invalidArgument, text("the factors would take ", sizes.flops,
                                            " operations, which is too much to try unasked")),
        fill{static_cast<double>(sizes.entries), sizes.flops, true} {}

  Fill fill;
};

struct Request {
  const Matrix& matrix;  ///< Square, with rows. It must outlive the factor.
  Options options;
  /// Asked only when it matters.
  std::function<bool()> mayBeDefinite;
  std::function<bool()> mayBeSingular;
  /// Gets each factor that has to make way for another.
  std::function<void(std::unique_ptr<Factor>)> discard;
};

/// In the memory of `factor`, if there is one and that can serve. It waits. It throws if the matrix
/// is not finite, is singular unless it may be, or has no factor of the kind that the options name.
void findFactor(Context& context, const Request& request, std::unique_ptr<Factor>& factor);

}  // namespace spgpu::direct
