// Which Fortran variables hold which object. Fortran copies variables behind a type's back, and
// compilers differ in what they finalise, so a count kept in the variables cannot be trusted. Here
// a holder is an address: a stray copy holds nothing, and letting go twice is harmless.
//
// A function's result is copied out of its variable, which is never finalised. That hold ends once
// another object has moved in at its address, and the copy has been assigned or finalised.
#include <cstdint>
#include <mutex>
#include <new>
#include <unordered_map>
#include <utility>
#include <vector>

namespace {

using Destroy = void (*)(void* object);

struct Hold {
  bool isVacated = false;
  bool isPassedOn = false;
};

struct Record {
  void* object;
  Destroy destroy;
  int64_t parent;  ///< What must outlive it, or 0.
  std::unordered_map<const void*, Hold> holders{};
};

struct Table {
  std::mutex mutex;
  std::unordered_map<int64_t, Record> records;
  std::unordered_map<const void*, int64_t> ids;
  std::unordered_map<const void*, int64_t> tenants;  ///< What each holder took last.
  int64_t lastId = 1;  ///< No id is used twice, so a stale one finds nothing. Nor does 1.
};

/// Never destroyed, since variables may be finalised while the program exits.
Table& table() {
  static auto* const table = new Table;
  return *table;
}

Record* recordOf(int64_t id) {
  const auto found = table().records.find(id);
  return found != table().records.end() ? &found->second : nullptr;
}

/// Returns whether there was such a hold.
// NOLINTNEXTLINE(misc-no-recursion): a solver holds a matrix, which holds a handle.
bool release(int64_t id, const void* holder) {
  std::unique_lock lock(table().mutex);
  Record* record = recordOf(id);
  if (record == nullptr || record->holders.erase(holder) == 0) return false;
  const auto tenant = table().tenants.find(holder);
  if (tenant != table().tenants.end() && tenant->second == id) table().tenants.erase(tenant);
  if (!record->holders.empty()) return true;
  const auto node = table().records.extract(id);
  table().ids.erase(record->object);
  lock.unlock();
  record->destroy(record->object);
  release(record->parent, record);
  return true;
}

void hold(int64_t id, const void* holder) {
  std::unique_lock lock(table().mutex);
  Record* record = recordOf(id);
  if (record == nullptr) return;
  record->holders[holder] = {};
  const int64_t earlier = std::exchange(table().tenants[holder], id);
  if (earlier == id || earlier == 0) return;
  Hold& stale = recordOf(earlier)->holders.at(holder);
  stale.isVacated = true;
  if (!stale.isPassedOn) return;
  lock.unlock();
  release(earlier, holder);
}

/// Unless `copy` is a holder itself, it may be a function's result that has served its purpose.
void passOn(int64_t id, const void* copy, const void* receiver) {
  std::unique_lock lock(table().mutex);
  Record* record = recordOf(id);
  if (record == nullptr || record->holders.count(copy) > 0) return;
  std::vector<const void*> ended;
  for (auto& [holder, state] : record->holders) {
    state.isPassedOn = holder != receiver;
    if (state.isVacated) ended.push_back(holder);
  }
  lock.unlock();
  for (const void* holder : ended) release(id, holder);
}

}  // namespace

extern "C" {

/// `source` is null for a view. If memory runs out the variable merely borrows the object.
void spgpuFortranHold(int64_t id, const void* holder, const void* source) noexcept try {
  hold(id, holder);
  if (source != nullptr) passOn(id, source, holder);
} catch (const std::bad_alloc&) {
}

/// Returns the new object's id. If memory runs out that is 0, and the object is never destroyed.
int64_t spgpuFortranAdopt(void* object, Destroy destroy, int64_t parent,
                          const void* holder) noexcept try {
  std::unique_lock lock(table().mutex);
  const int64_t id = ++table().lastId;
  table().ids[object] = id;
  const Record& record = table().records.emplace(id, Record{object, destroy, parent}).first->second;
  lock.unlock();
  hold(parent, &record);
  hold(id, holder);
  return id;
} catch (const std::bad_alloc&) {
  return 0;
}

void spgpuFortranRelease(int64_t id, const void* holder) noexcept try {
  if (!release(id, holder)) passOn(id, holder, nullptr);
} catch (const std::bad_alloc&) {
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
