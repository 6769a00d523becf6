// The GPU's kernels for each shape of dense product.
#pragma once

#include "kernels/dense/gemm.hpp"

namespace spgpu::cuda {

/// The most columns of a thin block.
constexpr int thinWidth = 64;

/// k is 1.
template <class T>
void multiplyOuter(Context& context, const Gemm<T>& job);

/// n is 1.
template <class T>
void multiplyVector(Context& context, const Gemm<T>& job);

/// n and k are thin, and A runs along its outer index: Y = alpha·X·C + beta·Y.
template <class T>
void multiplyTall(Context& context, const Gemm<T>& job, bool fastDoubles);

/// m and n are thin, and both factors run along their inner index: XᴴY.
template <class T>
void multiplyInner(Context& context, const Gemm<T>& job, bool fastDoubles);

/// Any shape.
template <class T>
void multiplyTiled(Context& context, const Gemm<T>& job, Abilities abilities);

/// Sums that are split along k leave each part as an m × n matrix without gaps, in the scratch.
template <class T>
T* reserveParts(Context& context, const Gemm<T>& job, int64_t parts) {
  Scratch& scratch = context.scratch();
  scratch.reserve(context.queue(), {parts * job.m * job.n * int64_t{sizeof(T)}, 0});
  return reinterpret_cast<T*>(scratch.bytes());
}

/// Adds those up, in a fixed order, and finishes C.
template <class T>
void finishParts(Context& context, const Gemm<T>& job, const T* sums, int64_t parts);

}  // namespace spgpu::cuda
