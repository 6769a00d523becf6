// The clustered layout. Some lanes take a group of rows, and lie across the columns of X. The lanes
// of a slice copy its values and runs to shared memory, a stage at a time, where all can read each.
#include "formats/clustered.hpp"
#include "kernels/product/kernel.cuh"

namespace spgpu::cuda {
namespace {

constexpr int sliceGroups = ClusteredView::sliceGroups;

template <class T, class Stored, int Side, int Bytes, bool Wide>
struct ClusterTile : RowTile<T, Bytes, Wide> {
  static constexpr int side = Side;
  static constexpr int threads = 256;
  /// With fewer, the compiler waits for one row of X before it asks for the next.
  static constexpr int registers = (Side * Bytes <= 16   ? 48
                                    : Side * Bytes <= 64 ? 64
                                                         : 80) +
                                   (Wide && std::is_same_v<T, double> ? 0 : 16);
  static constexpr int unroll = greater(1, (Side == 1 ? 64 : 96) / (Side * Bytes));
  static constexpr int stageSteps = 24 / Side / (sizeof(Stored) > 8 ? 2 : 1);
  static constexpr int stepSlots = Side * Side * sliceGroups;

  struct alignas(widestAccess) Stage {
    Stored values[stageSteps * stepSlots];
    Run runs[stageSteps * sliceGroups];
  };
  /// Two slices of a warp then read from different banks.
  static constexpr int stagePitch = (sizeof(Stage) + 63) / 128 * 128 + 64;
};

/// By the lanes of a slice. The range is a whole multiple of the widest access.
template <class Element>
__device__ __forceinline__ void startCopies(Element* target, const Element* source, int count,
                                            int lanes) {
  using Word = Packet<Element, widestPacket<Element>>;
  for (int word = threadIdx.x % lanes; word < count / widestPacket<Element>; word += lanes)
    startCopy(reinterpret_cast<Word*>(target) + word, reinterpret_cast<const Word*>(source) + word,
              true);
}

/// Adds so many steps from `first` on, of which the group may have fewer.
template <class Tile, class T, class Stored>
__device__ __forceinline__ void addSteps(const typename Tile::Stage& stage, int first, int staged,
                                         int lane, const Product<T, Stored>& product,
                                         Sums<Tile, T, Stored>* sums) {
  constexpr int side = Tile::side;
  typename Sums<Tile, T, Stored>::Row factors[Tile::unroll][side];
  unrolled<Tile::unroll>([&](int index) {
    const Run run = loadIf<Access::plain>(first + index < staged,
                                          stage.runs + ClusteredView::runOf(first + index, lane));
    unrolled<side>([&](int column) {
      factors[index][column] = sums->gather(column < run.length(), run.first() + column);
    });
  });
  __syncwarp();  // It keeps the compiler from putting sums between those loads.
  unrolled<Tile::unroll * side * side>([&](int element) {
    const int index = element / (side * side);
    const int column = element / side % side;
    const int row = element % side;
    const Stored value = loadIf<Access::plain>(
        first + index < staged,
        stage.values + ClusteredView::slotOf(side, first + index, lane, row, column));
    sums[row].addProduct(product.operand(value), factors[index][column]);
  });
}

template <class Tile, class T, class Stored>
__global__ __launch_bounds__(Tile::threads, residentBlocks(Tile::threads, Tile::registers))  //
    void clusteredKernel(const ClusteredView matrix, const Product<T, Stored> product,
                         const int laneBits) {
  extern __shared__ ulonglong2 shared[];
  const int lanes = sliceGroups << laneBits;
  auto& stage = *reinterpret_cast<typename Tile::Stage*>(reinterpret_cast<char*>(shared) +
                                                         threadIdx.x / lanes * Tile::stagePitch);
  const int64_t position = (int64_t{blockIdx.x} * Tile::threads + threadIdx.x) >> laneBits;
  const bool exists = position / sliceGroups < matrix.slices;
  const int64_t* bounds = matrix.firstSteps + position / sliceGroups;
  const int64_t first = loadIf<Access::reused>(exists, bounds);
  const auto steps = static_cast<int>(loadIf<Access::reused>(exists, bounds + 1) - first);
  const RowGroup group = loadIf<Access::streamed>(exists, matrix.groups + position);
  const int mostSteps = greatestOfWarp(steps);

  Sums<Tile, T, Stored> sums[ClusteredView::mostSide] = {
      {product, laneBits, 0}, {product, laneBits, 0}, {product, laneBits, 0}};
  awaitEarlierKernels();
#pragma unroll 1
  for (int done = 0; done < mostSteps; done += Tile::stageSteps) {
    const int staged = lesser(steps - done, +Tile::stageSteps);
    __syncwarp();
    startCopies(stage.runs, matrix.runs + (first + done) * sliceGroups, staged * sliceGroups,
                lanes);
    startCopies(stage.values, product.values + (first + done) * Tile::stepSlots,
                staged * Tile::stepSlots, lanes);
    closeCopies();
    awaitCopies<0>();
    __syncwarp();
#pragma unroll 1
    for (int step = 0; step < lesser(mostSteps - done, +Tile::stageSteps); step += Tile::unroll)
      addSteps(stage, step, staged, position % sliceGroups, product, sums);
  }
  unrolled<Tile::side>([&](int row) {
    if (hasBit(group.rows, row)) sums[row].finish(group.first + row);
  });
}

template <int Side, int Bytes, class T, class Stored>
void launchClustered(Launcher launcher, const ClusteredView& matrix,
                     const Product<T, Stored>& product) {
  withAlignment(launcher, product, [&](auto wide, const Product<T, Stored>& aligned) {
    using Tile = ClusterTile<T, Stored, Side, Bytes, decltype(wide)::value>;
    const int laneBits = greater(bitsFor(divideUp(product.count * sizeof(T), Bytes)), 2);
    const int slices = (Tile::threads >> laneBits) / sliceGroups;
    launch(launcher, clusteredKernel<Tile, T, Stored>,
           {divideUp(matrix.slices, slices), Tile::threads, slices * Tile::stagePitch}, matrix,
           aligned, laneBits);
  });
}

/// Up to eight lanes take a row of X, and 16 or 32 bytes each.
template <int Side, class T, class Stored>
void launchPasses(Launcher launcher, const ClusteredView& matrix,
                  const Product<T, Stored>& product) {
  constexpr int most = 8 * 32 / sizeof(T);
  for (int first = 0; first < product.count; first += most) {
    Product<T, Stored> pass = product;
    pass.count = lesser(most, product.count - first);
    pass.readable -= first;
    pass.x = product.x.fromColumn(first);
    pass.epilogue = product.epilogue.fromColumn(first);
    2 * pass.count > most ? launchClustered<Side, 32>(launcher, matrix, pass)
                          : launchClustered<Side, 16>(launcher, matrix, pass);
  }
}

}  // namespace

template <class T, class Stored>
void multiply([[maybe_unused]] Launcher launcher, const ClusteredView& matrix,
              const Product<T, Stored>& product) {
  if constexpr (isBuilt<T>) {
    if (matrix.side == 1) launchPasses<1>(launcher, matrix, product);
    if (matrix.side == 2) launchPasses<2>(launcher, matrix, product);
    if (matrix.side == 3) launchPasses<3>(launcher, matrix, product);
  } else {
    refuseTypeThatIsNotBuilt();
  }
}

SPGPU_FOR_EACH_PRODUCT(SPGPU_STAMP_PRODUCT, ClusteredView)

}  // namespace spgpu::cuda
