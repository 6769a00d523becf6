#include "formats/feed.hpp"

#include "formats/feed_reader.hpp"
#include "formats/pattern.hpp"
#include "runtime/parallel.hpp"

namespace spgpu {
namespace {

struct FeedReader {
  FeedReader(const Feed& feed, ValuesView input)
      : entries(feed.slotMap.entries.data()), values({feed.inputMap, input}) {}

  [[nodiscard]] SPGPU_INLINE int64_t entryOf(int64_t slot) const {
    return entries != nullptr ? entries[slot] : slot;
  }

  [[nodiscard]] SPGPU_INLINE int64_t firstInputOf(int64_t slot) const {
    return values.firstInputOf(entryOf(slot));
  }

  template <class T>
  [[nodiscard]] SPGPU_INLINE T valueOf(int64_t slot) const {
    const int64_t entry = entryOf(slot);
    return entry == noEntry ? T{} : values.typed<T>(entry);
  }

  const int64_t* entries;
  EntryReader values;
};

template <class Input, class Slot>
void gather(const Queue& queue, const Feed& feed, ValuesView input, void* destination) {
  const FeedReader reader(feed, input);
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
    slots[slot] = convert<Slot>(reader.valueOf<Input>(slot));
  });
}

template <class T>
void checkSingleRange(const Queue& queue, const Feed& feed, ValuesView input) {
  const FeedReader reader(feed, input);
  const int64_t slots = feed.slotMap.slots;
  const auto flag = [=] SPGPU_HOST_DEVICE(int64_t slot, int64_t & fromEnd) {
    if (fitsIn<SingleOf<T>>(reader.valueOf<T>(slot))) return;
    atomicRaise(&fromEnd, INT64_MAX - reader.firstInputOf(slot));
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
        gather<Input, Slot>(queue, feed, input, slots);
      }
    });
  });
}

void followFeed(const Queue& queue, const Feed& feed, const SlotMap& map) {
  const FeedReader reader(feed, {});
  int64_t* entries = map.entries.data();
  forEach(queue, map.slots, [=] SPGPU_HOST_DEVICE(int64_t slot) {
    if (entries[slot] != noEntry) entries[slot] = reader.firstInputOf(entries[slot]);
  });
}

void requireSingleRange(const Queue& queue, const Feed& feed, ValuesView input) {
  if (input.type == Type::realDouble) checkSingleRange<double>(queue, feed, input);
  if (input.type == Type::complexDouble) checkSingleRange<ComplexDouble>(queue, feed, input);
}

}  // namespace spgpu
