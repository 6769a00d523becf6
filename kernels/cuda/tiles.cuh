// The tuning of the product kernel, measured on an H100.
#pragma once

#include "kernels/cuda/access.cuh"

namespace spgpu::cuda {

/// Column-major X: a thread takes a row, and `Width` of its columns.
template <class T, int Width>
struct ColumnTile {
  static constexpr bool interleaved = false;
  static constexpr bool isVector = Width == 1;
  static constexpr int packet = 1;
  static constexpr int packets = Width;
  static constexpr int bytes = Width * sizeof(T);

  static constexpr int threads = 256;
  static constexpr int rounds = 1;
  static constexpr int unroll = bytes <= 32 ? 4 : 2;  ///< Entries in flight.
  static constexpr int registers = bytes <= 8 ? 40 : bytes <= 16 ? 64 : 80;
  static constexpr Access matrixAccess = Access::streamed;
  static constexpr Access resultAccess = Access::reused;
};

/// Interleaved X: several lanes take a row, each `Bytes` of its columns. Unless `Wide`, they are
/// read one by one.
template <class T, int Bytes, bool Wide>
struct RowTile {
  static constexpr bool interleaved = true;
  static constexpr bool isVector = false;
  static constexpr int packet = Wide ? widestPacket<T> : 1;
  static constexpr int packets = Bytes / sizeof(T) / packet;

  static constexpr int threads = 256;
  static constexpr int rounds = 1;
  static constexpr int unroll = 4;
  static constexpr int registers = Bytes <= 16 ? 64 : 80;
  static constexpr Access matrixAccess = Access::reused;
  static constexpr Access resultAccess = Access::reused;
};

}  // namespace spgpu::cuda
