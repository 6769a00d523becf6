// The tuning of the product kernel, measured on an H100.
#pragma once

#include "kernels/common/access.cuh"
#include "runtime/scalar.hpp"

namespace spgpu::cuda {

/// How much a thread asks for at once, against how many threads fit. A cap that makes the compiler
/// spill costs far more than the threads gain.
struct Depth {
  int unroll;  ///< Entries in flight.
  int registers;
};

struct BaseTile {
  static constexpr bool interleaved = false;
  static constexpr bool isVector = false;
  static constexpr bool isResident = false;
  static constexpr bool hasTable = false;
  static constexpr bool hasDots = false;
  static constexpr int packet = 1;  ///< Columns that move in one access.
  static constexpr int run = 1;     ///< Neighbouring columns that one lane holds.
  static constexpr int threads = 128;
  static constexpr Access resultAccess = Access::streamed;
};

/// One column. Formats differ most here, so their Traversal tunes it.
template <class Tuning, class T>
struct VectorTile : BaseTile {
  static constexpr bool isVector = true;
  static constexpr int packets = 1;
  static constexpr Depth depth = sizeof(T) == 4   ? Tuning::depthFor4Bytes
                                 : sizeof(T) == 8 ? Tuning::depthFor8Bytes
                                                  : Depth{4, 64};
  static constexpr int unroll = depth.unroll;
  static constexpr int registers = greater(depth.registers, isComplex<T> ? 48 : 0);
  static constexpr Access matrixAccess = Tuning::matrixAccess;
  static constexpr Access resultAccess = Access::reused;
};

/// One column, where one block fills a multiprocessor and stays there. It takes the work of many
/// consecutive blocks at a time, whose rows then share the parts of x in its L1 cache.
template <class Tuning, class T>
struct ResidentTile : VectorTile<Tuning, T> {
  static constexpr bool isResident = true;
  static constexpr int residentThreads = 1024;
  static constexpr int stretch = 64;
};

/// The same with the popular elements of x in shared memory, in one table for all its warps.
template <class Tuning, class T>
struct TableTile : ResidentTile<Tuning, T> {
  static constexpr bool hasTable = true;
  static constexpr int stretch = 1;
  static constexpr int unroll = sizeof(T) == 4 ? 7 : 5;
};

/// Any of those, with the dots that a solver takes of the result.
template <class Tile>
struct DotsTile : Tile {
  static constexpr bool hasDots = true;
};

/// Column-major X: a thread takes a row, and `Width` of its columns.
template <class Tuning, class T, int Width>
struct ColumnTile : BaseTile {
  static constexpr int packets = Width;
  static constexpr int bytes = Width * sizeof(T);
  static constexpr int unroll = bytes <= 32 ? 3 : 2;
  static constexpr int registers = Width == 8 || sizeof(T) == 16 ? 80 : Width == 4 ? 64 : 48;
  static constexpr Access matrixAccess = Tuning::accessForColumns;
};

/// Interleaved X: several lanes take a row, each `Bytes` of its columns. Unless `Wide`, they are
/// read one by one.
template <class T, int Bytes, bool Wide, int Run = Wide ? widestPacket<T> : 1>
struct RowTile : BaseTile {
  static constexpr bool interleaved = true;
  static constexpr int packet = Wide ? widestPacket<T> : 1;
  static constexpr int run = Run;
  static constexpr int packets = Bytes / sizeof(T) / packet;
  static constexpr int unroll = Bytes > 16              ? (sizeof(T) == 16 ? 2 : 3)
                                : sizeof(T) == 16       ? 3
                                : Wide && !isComplex<T> ? 6
                                                        : 4;
  /// With fewer lanes in a row than 2 to this power, a warp reads most of each line itself.
  static constexpr int laneBitsForPrefetch = Bytes <= 16 ? 1 : 2;
  static constexpr int registers = Wide || sizeof(T) > 4 ? 64 : 72;
  static constexpr Access matrixAccess = Access::reused;  // Several warps share each line.
};

}  // namespace spgpu::cuda
