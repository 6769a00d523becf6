// Any of the layouts, and the way back to CSR.
#pragma once

#include <variant>

#include "formats/csr.hpp"
#include "formats/csr_layout.hpp"
#include "formats/diagonal.hpp"
#include "formats/ellpack.hpp"
#include "formats/mixed.hpp"
#include "formats/stencil.hpp"

namespace spgpu {

using Layout = std::variant<CsrLayout, EllpackLayout, DiagonalLayout, StencilLayout, MixedLayout>;

/// Without the values.
inline int64_t bytesOf(const Layout& layout) {
  return std::visit([](const auto& stored) { return stored.bytes(); }, layout);
}

/// Null if the layout holds the columns' own numbers.
inline const Ranking* rankingOf(const Layout& layout) {
  const auto* mixed = std::get_if<MixedLayout>(&layout);
  return mixed != nullptr && mixed->ranking.count > 0 ? &mixed->ranking : nullptr;
}

struct Recovered {
  Pattern pattern;
  /// Where the layout keeps each entry's value, perhaps with `conjugateBit`. Empty: in slot i.
  Buffer<int64_t> slots;
};

/// The canonical pattern that the layout was built from.
Recovered recoverPattern(const Queue& queue, const Shape& shape, const Layout& layout);

/// The transposed pattern; its input map leads to the slots of the recovered layout.
Canonical transposeSlots(const Queue& queue, const Recovered& recovered);

/// The slots of the square blocks on the diagonal, or `noEntry`: first those of each row's first
/// column in its block, then those of the second, and so on.
SlotMap diagonalBlockSlots(const Queue& queue, const Shape& shape, const Layout& layout, int size);

/// Queues it.
Buffer<RowSummary> summariseRows(const Queue& queue, const Shape& shape, const Layout& layout,
                                 ValuesView values);

}  // namespace spgpu
