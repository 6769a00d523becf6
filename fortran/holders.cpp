// Which Fortran variables hold which object. Fortran copies variables behind a type's back, and
// compilers differ in what they finalise, so a count kept in the variables cannot be trusted. Here
// a holder is an address: a stray copy holds nothing, and letting go twice is harmless.
#include <cstdint>
#include <mutex>
#include <new>
#include <unordered_map>
#include <unordered_set>

namespace {

using Destroy = void (*)(void* object);

struct Record {
  void* object;
  Destroy destroy;
  int64_t parent;  ///< What must outlive it, or 0.
  std::unordered_set<const void*> holders;
};

struct Table {
  std::mutex mutex;
  std::unordered_map<int64_t, Record> records;
  std::unordered_map<const void*, int64_t> ids;
  int64_t lastId = 0;  ///< No id is used twice, so a stale one finds nothing.
};

/// Never destroyed, since variables may be finalised while the program exits.
Table& table() {
  static auto* const table = new Table;
  return *table;
}

}  // namespace

extern "C" {

/// If memory runs out the variable merely borrows the object.
void spgpuFortranHold(int64_t id, const void* holder) noexcept try {
  const std::lock_guard lock(table().mutex);
  const auto found = table().records.find(id);
  if (found != table().records.end()) found->second.holders.insert(holder);
} catch (const std::bad_alloc&) {
}

/// Returns the new object's id. If memory runs out that is 0, and the object is never destroyed.
int64_t spgpuFortranAdopt(void* object, Destroy destroy, int64_t parent,
                          const void* holder) noexcept try {
  const std::lock_guard lock(table().mutex);
  const int64_t id = ++table().lastId;
  table().ids[object] = id;
  table().records.emplace(id, Record{object, destroy, parent, {holder}});
  const auto found = table().records.find(parent);
  if (found != table().records.end()) found->second.holders.insert(&table().records.at(id));
  return id;
} catch (const std::bad_alloc&) {
  return 0;
}

// NOLINTNEXTLINE(misc-no-recursion): a solver holds a matrix, which holds a handle.
void spgpuFortranRelease(int64_t id, const void* holder) noexcept {
  std::unique_lock lock(table().mutex);
  auto& records = table().records;
  const auto found = records.find(id);
  if (found == records.end() || found->second.holders.erase(holder) == 0 ||
      !found->second.holders.empty())
    return;
  const auto node = records.extract(found);
  const Record& record = node.mapped();
  table().ids.erase(record.object);
  lock.unlock();
  record.destroy(record.object);
  spgpuFortranRelease(record.parent, &record);
}

int64_t spgpuFortranFind(const void* object) noexcept {
  const std::lock_guard lock(table().mutex);
  const auto found = table().ids.find(object);
  return found != table().ids.end() ? found->second : 0;
}

bool spgpuFortranLives(int64_t id) noexcept {
  const std::lock_guard lock(table().mutex);
  return table().records.count(id) > 0;
}
}
