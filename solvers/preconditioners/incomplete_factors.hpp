// The inverse of an incomplete factorisation, as an operator. It serves as a preconditioner, and as
// a smoother in multigrid.
#pragma once

#include "runtime/option_table.hpp"
#include "solvers/preconditioners/triangular_factors.hpp"

namespace spgpu::solvers {

struct FactorOptions {
  int fill = 0;
  int jacobiSweeps = 0;  ///< In place of each triangular solve. 0 solves exactly.
  /// Of the factors' entries over A's. It has no key: `auto` sets it for what it tries unasked.
  std::optional<int> mostGrowth{};
};

const OptionTable<FactorOptions>& factorOptionTable();

class IncompleteFactors : public Operator {
 public:
  /// The symbolic half, for vectors of that type. Unless it is updatable, it can be factored once.
  IncompleteFactors(const Queue& queue, const PatternView& a, Factorisation kind, Type type,
                    const FactorOptions& options, bool isUpdatable);

  /// The numeric half, from values in double precision. It keeps all addresses.
  void factor(const Queue& queue, const CsrRef& a);

  [[nodiscard]] int64_t bytes() const;
  [[nodiscard]] int64_t cost() const override { return triangles_.cost(); }
  [[nodiscard]] std::string facts() const;

 private:
  /// x and y may be the same.
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    triangles_.apply(space, x, y, {operation});
  }

  Factorisation kind_;
  Type type_;
  bool isUpdatable_;
  std::optional<Pattern> filled_;  ///< Nothing where that is A's own.
  TriangularFactors triangles_;
  double shift_ = 0;
};

}  // namespace spgpu::solvers
