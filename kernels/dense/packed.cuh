// The factors of a low-precision product are first copied into the form that tensor cores read,
// padded with zeros. The multiplying kernels then meet no transposition, misalignment or edge.
//
// A core is 8 outers by 16 bytes of inners, outer by outer. A brick is 16 by 8 cores, with the
// inner index running fastest. A factor's bricks follow one another in the same way.
#pragma once

#include "kernels/common/access.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/dense/gemm.hpp"
#include "kernels/dense/tile_order.cuh"

namespace spgpu::cuda {

struct Brick {
  static constexpr int outers = 128;
  static constexpr int innerBytes = 128;
  static constexpr int bytes = outers * innerBytes;
  static constexpr int coreBytes = 8 * 16;
  static constexpr int coreRowBytes = 8 * innerBytes;  ///< From one core to the one below it.
  static constexpr int stepBytes = 32;                 ///< The inners of one instruction.

  SPGPU_INLINE static int offsetOf(int outer, int innerByte) {
    return outer / 8 * coreRowBytes + innerByte / 16 * coreBytes + outer % 8 * 16 + innerByte % 16;
  }
};

template <class T, class Input>
struct PackedGemm {
  static constexpr int tileRows = Brick::outers;
  static constexpr int tileColumns = 2 * Brick::outers;
  Gemm<T, Input> job;
  TileOrder order;
  int depth;  ///< In bricks.
  const unsigned char* a;
  const unsigned char* b;

  [[nodiscard]] SPGPU_INLINE int64_t brickAt(int64_t outer, int inner) const {
    return (outer * depth + inner) * Brick::bytes;
  }

  /// A lane's share of 16 rows of sums, four for every 8 columns, as every tensor core leaves them.
  template <int Count>
  __device__ __forceinline__ void finish(int64_t top, int64_t left,
                                         const unsigned (&sums)[Count]) const {
    const int lane = threadIdx.x % warpLanes;
    const auto rows = static_cast<int>(lesser<int64_t>(job.m - top, 16)) - lane / 4;
    const auto columns = static_cast<int>(lesser<int64_t>(job.n - left, 2 * Count)) - lane % 4 * 2;
    T* corner = job.c.data + top + lane / 4 + (left + lane % 4 * 2) * job.c.columnStride;
    constexpr int batch = 16;  // Loads of C in flight.
    unrolled<Count / batch>([&](int first) {
      const auto forEach = [&](const auto& body) {
        unrolled<batch>([&](int index) {
          const int row = index / 2 % 2 * 8;
          const int column = index / 4 * 8 + index % 2;
          body(index, corner + row + column * job.c.columnStride,
               row < rows && column + first * 2 * batch < columns);
        });
      };
      T olds[batch]{};
      if (!isZero(job.beta)) {
        forEach([&](int index, T* element, bool exists) {
          olds[index] = loadIf<Access::streamed>(exists, element);
        });
      }
      forEach([&](int index, T* element, bool exists) {
        T sum;
        memcpy(&sum, &sums[first * batch + index], sizeof sum);
        if (exists) store<Access::streamed>(element, job.combine(sum, olds[index]));
      });
      corner = pinned(corner + 2 * batch * job.c.columnStride);
    });
  }
};

/// Only for a GPU with Abilities::Narrow::warpGroup.
template <class T, class Input>
void multiplyByWarpGroups(Launcher launcher, const PackedGemm<T, Input>& packed);

/// For any other.
template <class T, class Input>
void multiplyByWarps(Launcher launcher, const PackedGemm<T, Input>& packed, bool hasTensorCores);

}  // namespace spgpu::cuda
