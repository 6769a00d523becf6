// A matrix whose rows are divided among ranks, as a set-up leaves it to be applied. Each rank has
// an ordinary operator for its own columns, and a small matrix for the rest.
#pragma once

#include "solvers/core/halo.hpp"
#include "solvers/core/operator.hpp"
#include "solvers/divided/division.hpp"
#include "solvers/divided/entries.hpp"

namespace spgpu::solvers {

/// It has no transpose, and serves one stream at a time.
class DividedOperator : public Operator {
 public:
  /// Collective. `border` has the entries in the ghosts' columns, row by row.
  DividedOperator(const Queue& queue, std::shared_ptr<Matrix> own, EntryList border,
                  const Division& columns);

  [[nodiscard]] int64_t borderBytes() const {
    return border_.pattern.bytes() + border_.values.bytes() + borderRows_.bytes();
  }

 private:
  void multiply(const Space& space, Operation operation, const Columns& x,
                const Columns& y) override {
    multiplyAndAdd(space, {operation}, x, y);
  }
  void multiplyAndAdd(const Space& space, const Terms& terms, const Columns& x,
                      const Columns& y) override;

  std::shared_ptr<Operator> own_;
  Csr border_;  ///< Of only those rows that have any, with the halo as its columns.
  Buffer<int> borderRows_;
  std::unique_ptr<Halo> halo_;
};

}  // namespace spgpu::solvers
