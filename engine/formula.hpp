// A matrix that is computed from others. Its pattern is found once, and its values again on demand.
#pragma once

#include <vector>

#include "engine/csr_source.hpp"

namespace spgpu {

struct MatrixOperand {
  std::shared_ptr<const Matrix> matrix;
  Operation operation;

  /// That of op(A).
  [[nodiscard]] Shape shape() const {
    const Shape& own = matrix->shape();
    return operation == Operation::plain ? own : Shape{own.cols, own.rows, own.entries};
  }
};

/// It keeps its operands alive. Their types and shapes must suit each other.
class Formula {
 public:
  static std::unique_ptr<Formula> product(const Queue& queue, const MatrixOperand& a,
                                          const MatrixOperand& b);
  static std::unique_ptr<Formula> sum(const Queue& queue, ComplexDouble alpha,
                                      const MatrixOperand& a, ComplexDouble beta,
                                      const MatrixOperand& b);
  static std::unique_ptr<Formula> copy(const Queue& queue, const MatrixOperand& a);
  virtual ~Formula() = default;

  /// Once. Both have finished on return.
  std::shared_ptr<Matrix> evaluate(const Queue& queue, const MatrixOptions& options);
  /// For the result of `evaluate`, which must be updatable.
  void recompute(const Queue& queue, Matrix& result) const;

  [[nodiscard]] int64_t bytes() const;

 protected:
  Formula(const Queue& queue, std::vector<MatrixOperand> operands);

  [[nodiscard]] Type type() const { return operands_.front().matrix->type(); }
  [[nodiscard]] const CsrSource& source(int operand) const { return *sources_.at(operand); }
  /// Calls body(a, b) with the present values of two operands.
  void withValues(const Queue& queue,
                  const std::function<void(const CsrRef&, const CsrRef&)>& body) const;

  /// With the values that `findValues` gives.
  [[nodiscard]] Csr filled(const Queue& queue, Pattern pattern) const;

  /// The first time, with the pattern.
  virtual Csr compute(const Queue& queue) = 0;
  virtual void findValues(const Queue& queue, const PatternView& pattern, void* values) const = 0;
  [[nodiscard]] virtual int64_t ownBytes() const { return 0; }

 private:
  std::vector<MatrixOperand> operands_;
  std::vector<std::shared_ptr<CsrSource>> sources_;  ///< Equal operands share one.
  std::optional<CsrSource> result_;
};

}  // namespace spgpu
