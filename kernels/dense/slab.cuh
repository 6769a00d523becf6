// Leads the slabs of one factor into shared memory. There the outer index runs fastest, unless the
// factor runs along its inner index and `MayTurn` lets its slabs do the same.
#pragma once

#include "kernels/common/access.cuh"
#include "kernels/dense/gemm.hpp"

namespace spgpu::cuda {

template <class T>
struct SlabView {
  const T* data;
  int outerStride;
  int innerStride;
};

template <class T, int Outers, int Depth, int Threads, bool MayTurn>
class SlabCursor {
  // The padding spreads the lines over the banks.
  static constexpr int pitch = Outers + (sizeof(T) < 16 ? 4 : 2);
  static constexpr int turnedPitch = Depth + 4;

  /// How the threads share a slab: `Lanes` of them lie along a line in memory, each with `Count`
  /// elements at a time.
  template <bool AlongInner, int Count, int Lanes>
  struct Walk {
    static constexpr int length = AlongInner ? Depth : Outers;
    static constexpr int lines = AlongInner ? Outers : Depth;
    static constexpr int together = Threads / Lanes;
    static constexpr int lineStep = !AlongInner ? pitch : MayTurn ? turnedPitch : 1;
    static constexpr int placeStep = AlongInner && !MayTurn ? pitch : 1;

    __device__ static int line() { return threadIdx.x / Lanes; }
    __device__ static int place() { return threadIdx.x % Lanes * Count; }

    /// Both pointers are at the thread's first element. At an edge, the rest become zeros.
    template <bool Edge>
    __device__ __forceinline__ static void copy(T* slab, const T* source, int64_t stride,
                                                int existingLines, int existingLength) {
      using Elements = Packet<T, Count>;
      unrolled<lines / together>([&](int round) {
        unrolled<length / (Lanes * Count)>([&](int run) {
          const int ahead = run * Lanes * Count;
          startCopy(
              reinterpret_cast<Elements*>(slab + round * together * lineStep + ahead * placeStep),
              reinterpret_cast<const Elements*>(source + ahead),
              !Edge ||
                  (line() + round * together < existingLines && place() + ahead < existingLength));
        });
        source = pinned(source + together * stride);
      });
    }
  };

  static constexpr int packet = widestPacket<T>;
  using FullOuter = Walk<false, packet, Outers / packet>;
  using FullInner = Walk<true, MayTurn ? packet : 1, MayTurn ? Depth / packet : 8>;
  using EdgeOuter = Walk<false, 1, Outers>;
  using EdgeInner = Walk<true, 1, 8>;

 public:
  static constexpr int elements =
      MayTurn ? greater(pitch * Depth, turnedPitch* Outers) : pitch * Depth;

  /// From (outer, inner) on, where only `outers` exist.
  __device__ __forceinline__ SlabCursor(const Factor<T>& factor, int64_t outer, int64_t inner,
                                        int outers)
      : factor_(factor),
        outers_(outers),
        isFull_((outers == Outers || (factor.alongInner && MayTurn)) &&
                ((factor.alongInner && !MayTurn) || rowsAreAligned(factor.data, stride()))) {
    const auto enter = [&](auto walk) {
      source_ = pinned(factor.at(outer, inner) + walk.line() * stride() + walk.place());
      target_ = walk.line() * walk.lineStep + walk.place() * walk.placeStep;
    };
    factor.alongInner ? enter(FullInner{}) : enter(FullOuter{});
  }

  /// Starts the copy of the next slab, of which `inners` exist.
  __device__ __forceinline__ void start(T* slab, int inners) {
    if (factor_.alongInner) {
      startBy<FullInner, EdgeInner>(slab, inners == Depth, factor_.outerStride, outers_, inners);
      source_ += Depth;
    } else {
      startBy<FullOuter, EdgeOuter>(slab, inners == Depth, factor_.innerStride, inners, outers_);
      source_ += Depth * factor_.innerStride;
    }
  }

  __device__ __forceinline__ SlabView<T> view(const T* slab) const {
    const bool turned = MayTurn && factor_.alongInner;
    return {slab, turned ? turnedPitch : 1, turned ? 1 : pitch};
  }

 private:
  __device__ int64_t stride() const {
    return factor_.alongInner ? factor_.outerStride : factor_.innerStride;
  }

  template <class Full, class Edge>
  __device__ __forceinline__ void startBy(T* slab, bool isDeep, int64_t stride, int lines,
                                          int length) const {
    if (isFull_ && isDeep && outers_ == Outers)
      return Full::template copy<false>(slab + target_, source_, stride, 0, 0);
    if (MayTurn && std::is_same_v<Full, FullInner> && isFull_ && isDeep) {
      return Full::template copy<true>(slab + target_, source_, stride, lines, Full::length);
    }
    const T* source =
        pinned(source_) + (Edge::line() - Full::line()) * stride + (Edge::place() - Full::place());
    Edge::template copy<true>(
        slab + Edge::line() * Edge::lineStep + Edge::place() * Edge::placeStep, source, stride,
        lines, length);
  }

  const Factor<T>& factor_;
  int outers_;
  bool isFull_;  ///< Or turned, and short of whole lines only, so that it keeps its wide copies.
  const T* source_;  ///< Of this thread's first element in a full slab,
  int target_;       ///< and its place there.
};

}  // namespace spgpu::cuda
