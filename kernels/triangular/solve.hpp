// X = alpha·T⁻¹·B for a triangle T, on either back end. X may be B.
#pragma once

#include "formats/triangle.hpp"
#include "kernels/common/block.hpp"

namespace spgpu {

constexpr int mostColumnsSubstituted = 8;

template <class T>
struct Substitution {
  TriangleView triangle;
  const T* values;
  bool hasUnitDiagonal;
  bool conjugates;
  T alpha;
  int count;
  Block<const T> b;
  Block<T> x;
};

/// The scratch for up to so many columns. The sweeps are 0 for `substitute`.
int64_t substitutionBytes(const TriangleView& triangle, int count, int sweeps, int valueBytes);

/// Queues it. The order of each sum follows from the length of its row alone.
template <class T>
void substitute(const Queue& queue, const Substitution<T>& job, void* scratch);

/// Queues so many Jacobi sweeps in its place, from the guess that ignores all but the diagonal. No
/// row waits for another. They give the exact solution once they are as many as the levels.
template <class T>
void substituteBySweeps(const Queue& queue, const Substitution<T>& job, int sweeps, void* scratch);

}  // namespace spgpu
