#include "engine/plan.hpp"

#include "engine/stored_matrix.hpp"
#include "kernels/product/product.hpp"

namespace spgpu {
namespace {

struct PlanPolicy {
  static constexpr int sectorBytes = 32;
  static constexpr int memoryAtomBytes = 64;
  static constexpr int columnPassBytes = 256;
  static constexpr int packedPassBytes = 256;
  /// Packing reads and writes X once and costs a launch. It pays where each element of X is then
  /// gathered more often than this, in a product of some size.
  static constexpr double scatteredReadsPerColumn = 2;
  static constexpr double fewestScatteredReads = 2e6;
  /// Row-major rows up to this size are packed if they would straddle memory atoms.
  static constexpr int widestStraddlingRow = 256;
  static constexpr int widestStraddlingPopularRow = 192;  ///< Half of whose reads hit in L2.
};

LongRowsView longRowsOf(const Layout& layout) {
  const auto find = [](const auto& stored) -> LongRowsView {
    if constexpr (std::decay_t<decltype(stored.view())>::hasLongRows) {
      return stored.view().longRows;
    } else {
      return {};
    }
  };
  return std::visit(find, layout);
}

bool gainsFromPacking(const StoredMatrix& matrix, double share, int64_t count) {
  const double reads = share * static_cast<double>(matrix.shape.entries);
  return !std::holds_alternative<DiagonalLayout>(matrix.choice.layout) &&
         !std::holds_alternative<StencilLayout>(matrix.choice.layout) &&
         reads > PlanPolicy::scatteredReadsPerColumn * matrix.shape.cols &&
         reads * static_cast<double>(count) > PlanPolicy::fewestScatteredReads;
}

/// Equal passes, so that none is left with a few columns.
int columnsPerPass(int64_t count, int valueBytes, int mostBytes) {
  const int most = mostBytes / valueBytes;
  if (count <= most) return static_cast<int>(count);
  const int64_t share = divideUp(count, divideUp(count, most));
  return static_cast<int>(roundUp(share, PlanPolicy::memoryAtomBytes / valueBytes));
}

/// Whole sectors, or a fraction that never straddles one.
int paddedWidth(int count, int valueBytes) {
  const int64_t bytes = greater(count * valueBytes, 16);
  const int64_t padded = bytes <= PlanPolicy::memoryAtomBytes
                             ? int64_t{1} << bitsFor(bytes)
                             : roundUp(bytes, PlanPolicy::memoryAtomBytes);
  return static_cast<int>(padded / valueBytes);
}

}  // namespace

int columnsPerColumnMajorPass(int64_t count, int valueBytes) {
  return columnsPerPass(count, valueBytes, PlanPolicy::columnPassBytes);
}

int packedWidth(const ProductPlan& plan, int count, int valueBytes) {
  return plan.interleaved ? paddedWidth(count, valueBytes) : 1;
}

ProductPlan planProduct(const StoredMatrix& matrix, int valueBytes, Order order, int64_t count) {
  const Locality& locality = matrix.choice.locality;
  const Ranking* ranking = rankingOf(matrix.choice.layout);
  ProductPlan plan;
  if (ranking != nullptr) {
    plan.packs = true;
  } else if (order == Order::columnMajor) {
    plan.packs = count > 1 && gainsFromPacking(matrix, locality.scattered, count);
  } else if (count * valueBytes <= (matrix.choice.format == Format::popular
                                        ? PlanPolicy::widestStraddlingPopularRow
                                        : PlanPolicy::widestStraddlingRow)) {
    plan.packs = count > 1 && paddedWidth(static_cast<int>(count), valueBytes) != count &&
                 locality.isMostlyDistant() && gainsFromPacking(matrix, locality.distant, count);
  }
  plan.interleaved = plan.packs ? count > 1 : order == Order::rowMajor;
  const int passBytes = plan.packs         ? PlanPolicy::packedPassBytes
                        : plan.interleaved ? mostPassBytes
                                           : PlanPolicy::columnPassBytes;
  plan.passColumns = columnsPerPass(count, valueBytes, passBytes);
  plan.gainsFromClusters = plan.interleaved && count * valueBytes >= PlanPolicy::sectorBytes;

  if (plan.packs) {
    const int64_t rows = ranking != nullptr ? ranking->count : matrix.shape.cols;
    const int64_t elements = rows * packedWidth(plan, plan.passColumns, valueBytes);
    plan.packedBytes = roundUp(elements * valueBytes, PlanPolicy::sectorBytes);
  }
  const int64_t partials = longRowsOf(matrix.choice.layout).partials;
  plan.scratch = {plan.packedBytes + partials * plan.passColumns * valueBytes,
                  partials * mostColumnGroups};
  return plan;
}

ProductPlan withPackedResult(ProductPlan plan, const StoredMatrix& matrix, int valueBytes) {
  plan.packedResult = roundUp(plan.scratch.bytes, PlanPolicy::memoryAtomBytes);
  plan.scratch.bytes = *plan.packedResult + int64_t{matrix.shape.rows} *
                                                packedWidth(plan, plan.passColumns, valueBytes) *
                                                valueBytes;
  return plan;
}

}  // namespace spgpu
