#include "formats/feed.hpp"

#include "formats/pattern.hpp"
#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

template <class T>
struct FeedReader {
  FeedReader(const Feed& feed, const void* values)
      : entries(feed.slotMap.entries.data()),
        order(feed.inputMap.order.data()),
        groupStarts(feed.inputMap.groupStarts.data()),
        values(static_cast<const T*>(values)) {}

  [[nodiscard]] SPGPU_INLINE int64_t entryOf(int64_t slot) const {
    return entries != nullptr ? entries[slot] : slot;
  }

  [[nodiscard]] SPGPU_INLINE int64_t firstInputOf(int64_t entry) const {
    if (order == nullptr) return entry;
    return order[groupStarts != nullptr ? groupStarts[entry] : entry];
  }

  [[nodiscard]] SPGPU_INLINE T valueOf(int64_t slot) const {
    const int64_t entry = entryOf(slot);
    if (entry == noEntry) return T{};
    T sum = values[firstInputOf(entry)];
    if (groupStarts == nullptr) return sum;
    for (int64_t next = groupStarts[entry] + 1; next < groupStarts[entry + 1]; ++next) {
      sum = sum + values[order[next]];
    }
    return sum;
  }

  const int64_t* entries;
  const int64_t* order;
  const int64_t* groupStarts;
  const T* values;
};

template <class Input, class Slot>
void gather(const Queue& queue, const Feed& feed, const void* values, void* destination) {
  const FeedReader<Input> reader(feed, values);
  auto* slots = static_cast<Slot*>(destination);
  const int64_t pitch = feed.slotMap.pitch;
  const int64_t bandSlots = pitch > 0 ? feed.slotMap.slots / pitch * bandRows : 0;
  forEach(queue, feed.slotMap.slots, [=] SPGPU_HOST_DEVICE(int64_t index) {
    int64_t slot = index;
    if (pitch > 0) {  // Band by band, so that each line of the input is fetched once.
      const int64_t band = index / bandSlots;
      const int64_t within = index - band * bandSlots;
      slot = within / bandRows * pitch + band * bandRows + within % bandRows;
    }
    slots[slot] = convert<Slot>(reader.valueOf(slot));
  });
}

template <class T>
void checkSingleRange(const Queue& queue, const Feed& feed, const void* values) {
  const FeedReader<T> reader(feed, values);
  const int64_t slots = feed.slotMap.slots;
  const auto flag = [=] SPGPU_HOST_DEVICE(int64_t slot, int64_t & fromEnd) {
    if (fitsIn<SingleOf<T>>(reader.valueOf(slot))) return;
    atomicRaise(&fromEnd, INT64_MAX - reader.firstInputOf(reader.entryOf(slot)));
  };
  const int64_t position = INT64_MAX - tally<int64_t>(queue, slots, flag);
  require(position == INT64_MAX, "values[", position,
          "] does not fit in single precision: it would become infinite or zero");
}

}  // namespace

void gatherValues(const Queue& queue, const Feed& feed, ValuesView input, Type slotType,
                  void* slots) {
  withType(input.type, [&](auto inputZero) {
    withType(slotType, [&](auto slotZero) {
      using Input = decltype(inputZero);
      using Slot = decltype(slotZero);
      if constexpr (isComplex<Input> == isComplex<Slot>) {
        gather<Input, Slot>(queue, feed, input.data, slots);
      }
    });
  });
}

void followFeed(const Queue& queue, const Feed& feed, const SlotMap& map) {
  const FeedReader<float> reader(feed, nullptr);
  int64_t* entries = map.entries.data();
  forEach(queue, map.slots, [=] SPGPU_HOST_DEVICE(int64_t slot) {
    if (entries[slot] != noEntry)
      entries[slot] = reader.firstInputOf(reader.entryOf(entries[slot]));
  });
}

void requireSingleRange(const Queue& queue, const Feed& feed, ValuesView input) {
  if (input.type == Type::realDouble) checkSingleRange<double>(queue, feed, input.data);
  if (input.type == Type::complexDouble) checkSingleRange<ComplexDouble>(queue, feed, input.data);
}

}  // namespace spgpu
