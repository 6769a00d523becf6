// The inverse of an incomplete factorisation, as an operator. It serves as a preconditioner, and as
// a smoother in multigrid.
#pragma once

#include "algebra/incomplete.hpp"
#include "engine/triangle.hpp"
#include "solvers/core/operator.hpp"

namespace spgpu::solvers {

struct FactorOptions {
  int fill = 0;
  int jacobiSweeps = 0;  ///< In place of each triangular solve. 0 solves exactly.
};

class IncompleteFactors : public Operator {
 public:
  /// The symbolic half, for vectors of that type. Unless it is updatable, it can be factored once.
  IncompleteFactors(const Queue& queue, const PatternView& a, Factorisation kind, Type type,
                    const FactorOptions& options, bool isUpdatable);

  /// The numeric half, from values in double precision. It keeps all addresses.
  void factor(const Queue& queue, const CsrRef& a);

  [[nodiscard]] int64_t bytes() const;
  [[nodiscard]] int64_t cost() const override;
  /// Of L and U together, with one diagonal.
  [[nodiscard]] int64_t entries() const { return entries_; }
  /// The greater of the two triangles'.
  [[nodiscard]] int levels() const;
  [[nodiscard]] double shift() const { return shift_; }

 private:
  /// x and y may be the same.
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override;

  Factorisation kind_;
  Type type_;
  int sweeps_;
  bool isUpdatable_;
  std::optional<Pattern> filled_;  ///< Nothing where that is A's own.
  int64_t entries_;
  std::unique_ptr<Triangle> lower_;
  std::unique_ptr<Triangle> upper_;  ///< Null for Cholesky.
  double shift_ = 0;
};

}  // namespace spgpu::solvers
