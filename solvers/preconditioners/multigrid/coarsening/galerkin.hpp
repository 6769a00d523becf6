// The coarse level R·A·P, on one rank or on many. A set-up's memory peaks here, so it comes in two
// halves, between which the caller can free A and P.
#pragma once

#include "solvers/preconditioners/multigrid/coarsening/transfer.hpp"

namespace spgpu::solvers {

/// For a product on the way to the next level, and for that level.
struct FillBudget {
  ProductLimits product;
  ProductLimits coarse;
};

class Galerkin {
 public:
  /// Finds A·P, and the coarse pattern. False if either would exceed the budget on any rank. New
  /// values find the old patterns.
  bool begin(const Queue& queue, const LevelMatrix& fine, const Transfer& transfer,
             FillBudget budget = {});
  /// Unless it is updatable, it is then empty.
  LevelMatrix finish(const Queue& queue, const Transfer& transfer, bool isUpdatable);

  /// This rank's, once it has begun.
  [[nodiscard]] int64_t coarseEntries() const { return rap_->pattern.columns.size(); }
  [[nodiscard]] int64_t bytes() const { return ap_->bytes() + rap_->bytes(); }

 private:
  std::unique_ptr<ProductPattern> ap_;
  std::unique_ptr<ProductPattern> rap_;
  Bytes apValues_;
  Csr withGhosts_;  ///< Of a divided level: the right factor of the product that is under way.
  CsrRef right_{};
};

}  // namespace spgpu::solvers
