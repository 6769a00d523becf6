#include "engine/formula.hpp"

#include "algebra/product.hpp"
#include "algebra/sum.hpp"

namespace spgpu {
namespace {

class ProductFormula : public Formula {
 public:
  ProductFormula(const Queue& queue, const MatrixOperand& a, const MatrixOperand& b)
      : Formula(queue, {a, b}) {}

 private:
  Csr compute(const Queue& queue) override {
    ProductPattern product =
        planProduct(queue, source(0).pattern(), source(1).pattern(), type()).value();
    Bytes values;
    withValues(queue, [&](const CsrRef& a, const CsrRef& b) {
      values = multiplyValues(queue, a, b, product);
    });
    schedule_ = std::move(product.schedule);
    return {std::move(product.pattern), type(), std::move(values)};
  }
  void findValues(const Queue& queue, const PatternView& pattern, void* values) const override {
    withValues(queue, [&](const CsrRef& a, const CsrRef& b) {
      multiplyValues(queue, a, b, pattern, schedule_, values);
    });
  }
  [[nodiscard]] int64_t ownBytes() const override { return schedule_.bytes(); }

  Schedule schedule_;
};

class SumFormula : public Formula {
 public:
  SumFormula(const Queue& queue, ComplexDouble alpha, const MatrixOperand& a, ComplexDouble beta,
             const MatrixOperand& b)
      : Formula(queue, {a, b}), alpha_(alpha), beta_(beta) {}

 private:
  Csr compute(const Queue& queue) override {
    return filled(queue, addPatterns(queue, source(0).pattern(), source(1).pattern(), type()));
  }
  void findValues(const Queue& queue, const PatternView& pattern, void* values) const override {
    withValues(queue, [&](const CsrRef& a, const CsrRef& b) {
      addValues(queue, alpha_, a, beta_, b, pattern, values);
    });
  }

  ComplexDouble alpha_;
  ComplexDouble beta_;
};

class CopyFormula : public Formula {
 public:
  CopyFormula(const Queue& queue, const MatrixOperand& a) : Formula(queue, {a}) {}

 private:
  Csr compute(const Queue& queue) override {
    return filled(queue, Pattern::copyOf(queue, source(0).pattern()));
  }
  void findValues(const Queue& queue, const PatternView& /*pattern*/, void* values) const override {
    source(0).readInto(queue, type(), values);
  }
};

}  // namespace

std::unique_ptr<Formula> Formula::product(const Queue& queue, const MatrixOperand& a,
                                          const MatrixOperand& b) {
  return std::make_unique<ProductFormula>(queue, a, b);
}

std::unique_ptr<Formula> Formula::sum(const Queue& queue, ComplexDouble alpha,
                                      const MatrixOperand& a, ComplexDouble beta,
                                      const MatrixOperand& b) {
  return std::make_unique<SumFormula>(queue, alpha, a, beta, b);
}

std::unique_ptr<Formula> Formula::copy(const Queue& queue, const MatrixOperand& a) {
  return std::make_unique<CopyFormula>(queue, a);
}

Formula::Formula(const Queue& queue, std::vector<MatrixOperand> operands)
    : operands_(std::move(operands)) {
  const MatrixOperand& first = operands_.front();
  for (const MatrixOperand& operand : operands_) {
    const bool isRepeat =
        !sources_.empty() && operand.matrix == first.matrix && operand.operation == first.operation;
    sources_.push_back(
        isRepeat ? sources_.front()
                 : std::make_shared<CsrSource>(queue, *operand.matrix, operand.operation));
  }
}

void Formula::withValues(const Queue& queue,
                         const std::function<void(const CsrRef&, const CsrRef&)>& body) const {
  const CsrSource::Reading a = source(0).read(queue, type());
  if (sources_.front() == sources_.back()) return body(a, a);
  body(a, source(1).read(queue, type()));
}

Csr Formula::filled(const Queue& queue, Pattern pattern) const {
  Csr csr{std::move(pattern), type(), {}};
  csr.values = {queue, csr.shape().entries * sizeOf(type())};
  findValues(queue, csr.pattern.view(), csr.values.data());
  return csr;
}

std::shared_ptr<Matrix> Formula::evaluate(const Queue& queue, const MatrixOptions& options) {
  Csr csr = compute(queue);
  if (!options.updatable) sources_.clear();  // The layout may need their room.
  auto result = std::make_shared<Matrix>(queue, std::move(csr), options);
  if (options.updatable) result_.emplace(queue, *result).stopReading();
  queue.wait();
  return result;
}

void Formula::recompute(const Queue& queue, Matrix& result) const {
  result.computeValues(queue, type(),
                       [&](void* values) { findValues(queue, result_.value().pattern(), values); });
  queue.wait();
}

int64_t Formula::bytes() const {
  return ownBytes() + result_.value().bytes() + sources_.front()->bytes() +
         (sources_.back() != sources_.front() ? sources_.back()->bytes() : 0);
}

}  // namespace spgpu
