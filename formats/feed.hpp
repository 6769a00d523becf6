// Converters see indices only. A feed records which input values belong in which slot, and one
// gather then places values of any type: at creation, for new values, and for the transpose.
#pragma once

#include "runtime/buffer.hpp"
#include "runtime/scalar.hpp"

namespace spgpu {

constexpr int64_t noEntry = -1;

/// Set in the number of a slot if the entry is the conjugate of what the slot holds.
constexpr int64_t conjugateBit = int64_t{1} << 62;

/// From the slots of a layout to the entries of the canonical pattern.
struct SlotMap {
  int64_t slots = 0;
  Buffer<int64_t> entries;  ///< `noEntry` for padding. Empty: slot i holds entry i.
  int64_t pitch = 0;        ///< Of ELL and DIA, where a row's slots lie far apart; else 0.
};

/// From the entries of the canonical pattern to the values that were handed over.
struct InputMap {
  Buffer<int64_t> order;        ///< Input positions, sorted by entry. Empty: already in order.
  Buffer<int64_t> groupStarts;  ///< Each entry's duplicates within `order`. Empty: there are none.
};

struct Feed {
  SlotMap slotMap;
  InputMap inputMap;

  [[nodiscard]] int64_t bytes() const {
    return slotMap.entries.bytes() + inputMap.order.bytes() + inputMap.groupStarts.bytes();
  }
};

struct ValuesView {
  Type type;
  const void* data;
  bool isUniform = false;  ///< There is one value, which stands for all.
};

/// The values of a canonical pattern's entries, while they still lie as they were handed over.
struct EntryValues {
  const InputMap& map;
  ValuesView input;
};

/// Queues the filling of every slot; duplicates are summed in input order and padding is zero.
/// `slotType` is the input's type, or that in the other precision.
void gatherValues(const Queue& queue, const Feed& feed, ValuesView input, Type slotType,
                  void* slots);

/// Queues the changing of a map that leads to the slots of a feed without duplicates, so that it
/// leads to that feed's input.
void followFeed(const Queue& queue, const Feed& feed, const SlotMap& map);

/// Throws, naming the input position, if a slot's value would not fit in single precision.
void requireSingleRange(const Queue& queue, const Feed& feed, ValuesView input);

}  // namespace spgpu
