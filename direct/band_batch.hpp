// Many small systems of one pattern. Each is factored as a band, refined and judged by one team, so
// a GPU does all in one kernel.
#pragma once

#include <optional>

#include "direct/factor.hpp"
#include "kernels/small/band_lu.hpp"

namespace spgpu::direct {

/// On the device, with a column for each system.
struct BatchColumns {
  SolveColumns sides;  ///< B and X.
  const InputMap& order;
  const void* values;  ///< Of the same type, and in that order.
  int64_t valuePitch;
};

/// Of one system.
struct BandResult {
  double rightSide;  ///< ‖b‖, or NaN if a value is not finite.
  double residual;
  double errorEstimate;  ///< Infinite if a pivot is zero.
};

class BandBatch {
 public:
  /// Nothing unless the pattern, which must outlive it, has a narrow band in some order.
  static std::optional<BandBatch> of(const Queue& queue, const PatternView& pattern);

  /// It waits.
  [[nodiscard]] std::vector<BandResult> solve(Context& context, const BatchColumns& columns) const;

 private:
  BandBatch(const PatternView& pattern, const BandShape& shape, Buffer<int> positions)
      : pattern_(pattern), shape_(shape), positions_(std::move(positions)) {}

  PatternView pattern_;
  BandShape shape_;
  Buffer<int> positions_;  ///< Of the rows in the band.
};

}  // namespace spgpu::direct
