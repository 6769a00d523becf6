// ±A = L·Lᴴ, for a Hermitian matrix that is definite. The factor is in double precision, whatever
// the type of the matrix.
#pragma once

#include "direct/assembly.hpp"
#include "runtime/context.hpp"

namespace spgpu::direct {

/// R and Z of a solve. Both are column-major, and may be the same.
struct SolveColumns {
  Type type;  ///< The matrix's, or its work type.
  int count;
  void* r;
  int64_t rPitch;
  void* z;
  int64_t zPitch;
};

class Cholesky {
 public:
  /// Analyses the matrix, which must outlive it, and makes room for the factor.
  Cholesky(Context& context, const Matrix& matrix, Order order);

  /// Queues the factorisation of the present values, in place. If a pivot fails, solves give NaN.
  /// Only once, unless the matrix is updatable.
  void factor(Context& context);
  /// Waits for that. Throws, naming a row, unless the matrix is Hermitian and definite.
  void check(Context& context) const;

  /// Queues Z = op(A)⁻¹·R. It changes nothing here.
  void solve(Context& context, Operation operation, const SolveColumns& columns) const;

  [[nodiscard]] const Analysis& analysis() const { return analysis_; }
  /// On the device, as kernels/frontal/frontal.hpp describes them.
  [[nodiscard]] const Bytes& elements() const { return factor_; }
  [[nodiscard]] int64_t bytes() const;

  struct Determinant {
    bool isNegativeDefinite;
    double logarithm;  ///< Of its modulus.
  };
  /// From the factor as it is now, on any thread.
  [[nodiscard]] Determinant determinant() const;

 private:
  const Matrix& matrix_;
  std::unique_ptr<CsrSource> source_;
  Analysis analysis_;
  Bytes factor_;
  Bytes ring_;
  Buffer<double> diagonal_;
  Buffer<double> pivots_;
  Buffer<int> counters_;
  Buffer<Findings> findings_;
};

}  // namespace spgpu::direct
