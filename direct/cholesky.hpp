// ±A = L·Lᴴ, for a Hermitian matrix that is definite.
#pragma once

#include "direct/assembly.hpp"
#include "direct/factor.hpp"

namespace spgpu::direct {

class Cholesky final : public Factor {
 public:
  /// Analyses the matrix, which must outlive it, and makes room for the factor.
  static std::unique_ptr<Cholesky> of(Context& context, const Matrix& matrix,
                                      const Options& options);

  /// If a pivot fails, solves give NaN. Only once, unless the matrix is updatable.
  void factor(Context& context) override;
  /// Waits for that. Throws, naming a row, unless the matrix is Hermitian and definite.
  void check(Context& context);

  void solve(Context& context, Operation operation, const SolveColumns& columns) const override;

  [[nodiscard]] Kind kind() const override { return Kind::cholesky; }
  [[nodiscard]] PivotSummary summary() const override;
  [[nodiscard]] int64_t bytes() const override;

 private:
  Cholesky(const Queue& queue, const Matrix& matrix, std::unique_ptr<CsrSource> source,
           bool lacksMirrors, std::shared_ptr<Analysis> analysis);

  const Matrix& matrix_;
  std::unique_ptr<CsrSource> source_;
  bool lacksMirrors_;
  Buffer<double> diagonal_;
  Buffer<Findings> findings_;
};

}  // namespace spgpu::direct
