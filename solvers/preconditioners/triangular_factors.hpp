// The inverse of L·U, or of L·Lᴴ, as an operator.
#pragma once

#include "algebra/incomplete.hpp"
#include "engine/triangle.hpp"
#include "solvers/core/operator.hpp"

namespace spgpu::solvers {

class TriangularFactors : public Operator {
 public:
  /// For vectors of that type. The pattern has both triangles, and a whole diagonal. With `sweeps`,
  /// so many of Jacobi's replace each triangular solve.
  TriangularFactors(const Queue& queue, const PatternView& pattern, Factorisation kind, Type type,
                    int sweeps, bool isUpdatable);

  /// Queues the taking of that pattern's values. It keeps all addresses.
  void setValues(const Queue& queue, ValuesView values);

  [[nodiscard]] TriangleView lower() const { return lower_->view(); }
  [[nodiscard]] int64_t bytes() const;
  [[nodiscard]] int64_t cost() const override;
  [[nodiscard]] std::string facts() const;

 private:
  /// x and y may be the same.
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override;
  /// The greater of the two triangles'.
  [[nodiscard]] int levels() const;

  int sweeps_;
  int64_t entries_;
  std::unique_ptr<Triangle> lower_;
  std::unique_ptr<Triangle> upper_;  ///< Null for Cholesky.
};

}  // namespace spgpu::solvers
