// A matrix whose rows are divided among ranks, as a set-up leaves it to be applied.
#pragma once

#include "solvers/core/operator.hpp"
#include "solvers/divided/division.hpp"
#include "solvers/divided/entries.hpp"
#include "solvers/divided/product.hpp"

namespace spgpu::solvers {

class DividedOperator : public Operator {
 public:
  /// Collective. `border` has the entries in the ghosts' columns, row by row.
  DividedOperator(const Queue& queue, const std::shared_ptr<Matrix>& own, EntryList border,
                  const Division& columns);

  [[nodiscard]] int64_t borderBytes() const { return border_->facts().bytes + product_->bytes(); }

 private:
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    multiplyAndAdd(space, {operation}, x, y);
  }
  void multiplyAndAdd(const Space& space, const Terms& terms, const Columns& x,
                      const Columns& y) override;

  std::shared_ptr<Operator> own_;
  std::unique_ptr<Matrix> border_;
  std::unique_ptr<DividedProduct> product_;
};

}  // namespace spgpu::solvers
