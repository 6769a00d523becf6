// Products of the solver's tall blocks with each other and with small matrices, which lie on the
// device, column-major and without gaps unless a pitch is given.
#pragma once

#include "engine/dense.hpp"
#include "solvers/core/space.hpp"

namespace spgpu::solvers {

struct PanelPolicy {
  /// The kernels for tall, thin blocks take this many columns at a time at full speed.
  static constexpr int innerColumns = 32;
  static constexpr int tallColumns = 64;
};

template <class T>
Factor<T> factorOf(const Columns& block, int first, bool isSummedOver) {
  const T* top = static_cast<const T*>(block.data) + first * block.pitch;
  return isSummedOver ? Factor<T>{top, block.pitch, 1, true}
                      : Factor<T>{top, 1, block.pitch, false};
}

/// result = XᴴY, over the rows of all ranks.
template <class T>
void innerProducts(const Space& space, const Columns& x, const Columns& y, T* result) {
  const int panel = y.count > 1 ? PanelPolicy::innerColumns : x.count;
  for (int first = 0; first < x.count; first += panel) {
    Factor<T> left = factorOf<T>(x, first, true);
    left.conjugate = true;
    gemm<T, T>(space.context, {lesser(panel, x.count - first),
                               y.count,
                               space.rows,
                               left,
                               factorOf<T>(y, 0, true),
                               fromParts<T>(1, 0),
                               {},
                               {result + first, 1, x.count}});
  }
  if (space.ranks != nullptr)
    space.ranks->sum(space.queue(), space.type, result, int64_t{x.count} * y.count);
}

/// Y = gain·X·C + keep·Y
template <class T>
void addProduct(const Space& space, int gain, const Columns& x, const T* c, int64_t pitch, int keep,
                const Columns& y) {
  const int panel = y.count > 1 ? PanelPolicy::tallColumns : x.count;
  for (int first = 0; first < x.count; first += panel) {
    gemm<T, T>(space.context, {space.rows,
                               y.count,
                               lesser(panel, x.count - first),
                               factorOf<T>(x, first, false),
                               {c + first, pitch, 1, true},
                               fromParts<T>(gain, 0),
                               fromParts<T>(first == 0 ? keep : 1, 0),
                               {static_cast<T*>(y.data), 1, y.pitch}});
  }
}

/// Y = X·C, where Y is some of X's columns.
template <class T>
void transform(const Space& space, const Columns& x, const T* c, const Columns& y) {
  gemmInPlace<T>(space.context, {space.rows,
                                 y.count,
                                 x.count,
                                 factorOf<T>(x, 0, false),
                                 {c, x.count, 1, true},
                                 fromParts<T>(1, 0),
                                 {},
                                 {static_cast<T*>(y.data), 1, y.pitch}});
}

}  // namespace spgpu::solvers
