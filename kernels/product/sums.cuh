// One thread's share of a row of the result, kept in registers from the first entry to the
// epilogue.
#pragma once

#include "kernels/common/access.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/warp.cuh"
#include "kernels/product/cursor.cuh"
#include "kernels/product/product.hpp"
#include "kernels/product/table.cuh"

namespace spgpu::cuda {

/// A thread holds `Tile::packets` packets of `Tile::packet` columns each. Where X is interleaved,
/// 2^laneBits neighbouring lanes hold alternate runs of the same row.
template <class Tile, class T, class Stored>
class Sums {
  static constexpr int packet = Tile::packet;
  static constexpr int width = Tile::packets * packet;

 public:
  using Row = Packet<T, width>;

  __device__ Sums(const Product<T, Stored>& product, int laneBits, int group, Table<T> table = {})
      : product_(product),
        table_(table),
        laneBits_(Tile::interleaved ? laneBits : 0),
        first_(Tile::interleaved ? (threadIdx.x & ((1 << laneBits) - 1)) * Tile::run
                                 : group * width),
        x_(Tile::isVector ? product.x.data : pinned(product.x.at(0, first_))) {}

  __device__ int laneBits() const { return laneBits_; }
  __device__ const Stored* values() const { return product_.values; }
  __device__ bool readsValues() const { return !product_.isUniform; }
  __device__ const T* x() const { return x_; }

  /// This thread's share of a row of X, or zeros.
  __device__ __forceinline__ Row gather(bool present, unsigned column) const {
    const Block<const T>& x = product_.x;
    if constexpr (Tile::interleaved) {
      const auto* top = reinterpret_cast<const char*>(x_);
      const auto* row = reinterpret_cast<const T*>(top + column * (x.rowStride * sizeof(T)));
      return loadRow<Access::reused, packet>(present, pinned(row), 1);
    } else if constexpr (Tile::hasTable) {
      return {table_.gather(present, x_, column)};
    } else {
      return loadRow<Access::reused, 1>(present, pinned(x_ + column), x.columnStride);
    }
  }

  __device__ __forceinline__ void addProduct(T value, const Row& factors) {
    unrolled<width>([&](int sum) { sums_[sum] = multiplyAdd(value, factors[sum], sums_[sum]); });
  }

  /// Adds the cursor's entries, in order. Each round asks for its values, its rows of X and the
  /// next round's indices together, so that it waits for memory only once.
  template <class Cursor>
  __device__ __forceinline__ void add(Cursor cursor) {
    constexpr int unroll = Tile::unroll;
    decltype(cursor.read(0)) codes[unroll];
    unrolled<unroll>([&](int index) { codes[index] = cursor.read(index); });
#pragma unroll 1
    for (int step = 0; step < cursor.steps; step += unroll) {
      Stored values[unroll];
      Row factors[unroll];
      unrolled<unroll>([&](int index) {
        const auto entry = cursor.decode(step + index, codes[index]);
        values[index] = loadValue<Cursor>(entry);
        factors[index] = gather(entry.present, entry.column);
      });
      unrolled<unroll>([&](int index) { codes[index] = cursor.read(step + unroll + index); });
      unrolled<unroll>([&](int index) {
        const T value = product_.operand(values[index]);
        if (!Cursor::hasFill || !isZero(value)) addProduct(value, factors[index]);
      });
    }
  }

  /// The same for a cursor that needs no index from memory, and whose values are mostly in a cache.
  /// A round asks for X first, which is then on its way while the cursor finds the values.
  template <class Cursor>
  __device__ __forceinline__ void addStencil(const Cursor& cursor) {
    constexpr int unroll = Tile::unroll;
#pragma unroll 1
    for (int step = 0; step < cursor.steps; step += unroll) {
      Row factors[unroll];
      Stored values[unroll];
      unrolled<unroll>([&](int index) {
        const unsigned column = cursor.column(step + index);
        factors[index] = gather(cursor.isInside(column), column);
      });
      unrolled<unroll>([&](int index) { values[index] = cursor.loadValue(step + index); });
      unrolled<unroll>([&](int index) {
        const T value =
            conjugateIf(cursor.isConjugate(step + index), product_.operand(values[index]));
        if (!isZero(value)) addProduct(value, factors[index]);
      });
    }
  }

  /// Adds a lane's row of a jagged hack whose rows differ much in length, for one column. The whole
  /// warp reads and multiplies the entries as they lie, and each lane then collects its products.
  __device__ __forceinline__ void addRagged(const Stored* values, const int* columns, int entries,
                                            int length) {
    constexpr int unroll = Tile::unroll;
    const int lane = threadIdx.x % warpLanes;
    int step = 0;
    int position = 0;  // Of that step's first entry.
#pragma unroll 1
    for (int first = 0; first < entries; first += unroll * warpLanes) {
      unsigned indices[unroll];
      T products[unroll];
      const auto placeOf = [&](int index) { return first + index * warpLanes + lane; };
      unrolled<unroll>([&](int index) {
        indices[index] =
            loadIf<Tile::matrixAccess>(placeOf(index) < entries, columns + placeOf(index));
        products[index] = product_.operand(
            loadIf<Tile::matrixAccess>(placeOf(index) < entries && readsValues(),
                                       values + placeOf(index), product_.uniformValue));
      });
      unrolled<unroll>([&](int index) {
        products[index] =
            times(products[index], gather(placeOf(index) < entries, indices[index])[0]);
      });
      unrolled<unroll>([&](int index) {
        const int start = first + index * warpLanes;
#pragma unroll 1
        while (position < lesser(start + warpLanes, entries)) {
          const unsigned going = __ballot_sync(wholeWarp, length > step);
          const int owner = position - start + __popc(going & ((1U << lane) - 1));
          const T product = valueOfLane(products[index], owner);
          if (length > step && static_cast<unsigned>(owner) < warpLanes)
            sums_[0] = sums_[0] + product;
          if (position + __popc(going) > start + warpLanes) break;  // The step goes on in the next.
          position += __popc(going);
          ++step;
        }
      });
    }
  }

  /// Adds up the sums of the 2^shareBits sets of lanes that shared a row. The whole warp calls it.
  __device__ __forceinline__ void combineShares(int shareBits) {
#pragma unroll 1
    for (int bit = laneBits_; bit < laneBits_ + shareBits; ++bit) {
      unrolled<width>(
          [&](int sum) { sums_[sum] = sums_[sum] + exchangeWithLane(sums_[sum], 1 << bit); });
    }
  }

  __device__ __forceinline__ void clear() {
    sums_ = {};
  }

  __device__ __forceinline__ void storePartial(int partial) const {
    storeRow<Access::plain, 1>(partialAt(partial), 1, sums_);
  }

  __device__ __forceinline__ void addPartial(int partial) {
    const Row partials = loadRow<Access::coherent, 1>(true, partialAt(partial), 1);
    unrolled<width>([&](int sum) { sums_[sum] = sums_[sum] + partials[sum]; });
  }

  __device__ __forceinline__ void finish(unsigned row) {
    const Block<const T>& y = product_.epilogue.y;
    const Block<T>& z = product_.epilogue.z;
    const int64_t target = product_.epilogue.targetOf(row);
    if constexpr (Tile::hasDots) {
      const T w = load<Access::reused>(product_.epilogue.parts.w + target);
      const T result = finishBy<1>(y.at(target, 0), 1, z.at(target, 0), 1)[0];
      dot_ = addDot(w, result, dot_);
      squares_ = addSquare(result, squares_);
      hasFinished_ = true;
    } else if (packet > 1 && product_.finishesByPackets) {
      finishBy<packet>(y.data + target * y.rowStride + first_, 1,
                       z.data + target * z.rowStride + first_, 1);
    } else {
      finishBy<1>(y.at(target, first_), y.columnStride, z.at(target, first_), z.columnStride);
    }
  }

  /// Leaves the dots of the rows that this warp finished, if it did any. The whole warp calls it.
  __device__ __forceinline__ void leaveDots(unsigned part) const {
    if (!__any_sync(wholeWarp, hasFinished_)) return;
    // Even lanes sum the one and odd lanes the other, which halves the shuffles.
    const bool isOdd = threadIdx.x % 2 != 0;
    const auto squares = fromParts<DoubleOf<T>>(squares_, 0.0);
    DoubleOf<T> sum = (isOdd ? squares : dot_) + exchangeWithLane(isOdd ? dot_ : squares, 1);
    unrolled<warpBits - 1>([&](int bit) { sum = sum + exchangeWithLane(sum, 2 << bit); });
    const DotParts<T>& parts = product_.epilogue.parts;
    if (threadIdx.x % warpLanes < 2) (isOdd ? parts.squares : parts.dots)[part] = sum;
  }

 private:
  /// An entry has its value, or the address of that.
  template <class Cursor, class AnyEntry>
  __device__ __forceinline__ Stored loadValue(const AnyEntry& entry) const {
    if constexpr (!std::is_pointer_v<decltype(entry.value)>) {
      return entry.value;
    } else if constexpr (Cursor::hasFill) {
      return loadIf<Tile::matrixAccess>(entry.present, entry.value);
    } else {
      return loadIf<Tile::matrixAccess>(entry.present && !product_.isUniform, entry.value,
                                        product_.uniformValue);
    }
  }

  /// The column of a sum, counted from this thread's first.
  __device__ int offsetOf(int sum) const {
    return ((sum - sum % Tile::run) << laneBits_) + sum % Tile::run;
  }
  __device__ bool holds(int sum) const {
    return Tile::isVector || offsetOf(sum) < product_.count - first_;
  }
  __device__ T* partialAt(int partial) const {
    return product_.partials + int64_t{partial} * product_.count + first_;
  }

  /// This thread's columns of one row of a block, `Count` at a time.
  template <Access access, int Count>
  __device__ __forceinline__ Row loadRow(bool wanted, const T* row, int64_t columnStride) const {
    Row result;
    unrolled<width / Count>([&](int index) {
      const T* source = row + offsetOf(index * Count) * columnStride;
      const auto loaded = loadIf<access>(wanted && holds(index * Count),
                                         reinterpret_cast<const Packet<T, Count>*>(source));
      unrolled<Count>([&](int element) { result[index * Count + element] = loaded[element]; });
    });
    return result;
  }

  template <Access access, int Count>
  __device__ __forceinline__ void storeRow(T* row, int64_t columnStride, const Row& values) const {
    unrolled<width / Count>([&](int index) {
      Packet<T, Count> stored;
      unrolled<Count>([&](int element) { stored[element] = values[index * Count + element]; });
      T* target = pinned(row + offsetOf(index * Count) * columnStride);
      if (holds(index * Count)) store<access>(reinterpret_cast<Packet<T, Count>*>(target), stored);
    });
  }

  template <int Count>
  __device__ __forceinline__ Row finishBy(const T* y, int64_t yStride, T* z,
                                          int64_t zStride) const {
    const Epilogue<T>& epilogue = product_.epilogue;
    Row result{};
    if (epilogue.readsY()) result = loadRow<Access::streamed, Count>(true, y, yStride);
    unrolled<width>([&](int sum) { result[sum] = epilogue.combine(sums_[sum], result[sum]); });
    storeRow<Tile::resultAccess, Count>(z, zStride, result);
    return result;
  }

  const Product<T, Stored>& product_;
  Table<T> table_;
  int laneBits_;
  int first_;   ///< This thread's first column,
  const T* x_;  ///< and the top of that column of X.
  Row sums_{};
  DoubleOf<T> dot_{};
  double squares_ = 0;
  bool hasFinished_ = false;
};

}  // namespace spgpu::cuda
