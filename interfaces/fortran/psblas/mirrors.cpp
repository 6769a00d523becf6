// The GPU's copy of each PSBLAS matrix. PSBLAS multiplies by matrices that are intent(in), and
// copies them bit by bit, so a matrix cannot own its copy. The copies are kept here by the matrix's
// address, and each remembers the stamps of the contents that it was made from.
#include "mirrors.hpp"

#include <atomic>
#include <mutex>
#include <new>
#include <tuple>
#include <unordered_map>

extern "C" int64_t spgpuPsblasStamp() noexcept {
  static std::atomic<int64_t> last{0};
  return ++last;
}

namespace {

/// As in device.f90.
struct HostCsr {
  int64_t patternStamp;
  int64_t valuesStamp;
  int64_t rows;
  int64_t cols;
  int64_t entries;
  const void* offsets;
  const void* columns;
  const void* values;
  spgpuIndex_t indexType;
  spgpuType_t type;

  [[nodiscard]] auto pattern() const { return std::tie(patternStamp, rows, cols, entries, type); }
};

struct Mirror {
  spgpuMatrix_t matrix = nullptr;
  HostCsr source{};
  int64_t serial = 0;
};

struct Table {
  std::mutex mutex;
  std::unordered_map<const void*, Mirror> mirrors;
};

/// Never destroyed, since PSBLAS resets the device before the program ends.
Table& table() {
  static auto* const table = new Table;
  return *table;
}

/// A stamp of 0 says that the matrix was filled behind PSBLAS's back.
bool hasPattern(const Mirror& mirror, const HostCsr& host) {
  return host.patternStamp != 0 && mirror.source.pattern() == host.pattern();
}

bool isCurrent(const Mirror& mirror, const HostCsr& host) {
  return hasPattern(mirror, host) && mirror.source.valuesStamp == host.valuesStamp;
}

spgpuStatus_t refresh(spgpuHandle_t handle, Mirror& mirror, const HostCsr& host) {
  if (hasPattern(mirror, host)) return spgpuMatrixSetValues(handle, mirror.matrix, host.values);
  spgpuMatrixDestroy(mirror.matrix);
  mirror.serial = spgpuPsblasStamp();
  return spgpuMatrixCreateCsr(handle, &mirror.matrix, host.type, host.rows, host.cols, host.entries,
                              host.indexType, host.offsets, host.indexType, host.columns,
                              host.values, 1, "updatable=yes");
}

}  // namespace

int64_t spgpu::psblas::serialOfMirror(spgpuMatrix_t matrix) {
  const std::lock_guard lock(table().mutex);
  for (const auto& [owner, mirror] : table().mirrors) {
    if (mirror.matrix == matrix) return mirror.serial;
  }
  return spgpuPsblasStamp();
}

extern "C" {

bool spgpuPsblasIsCurrent(const void* owner, const HostCsr* host) noexcept {
  const std::lock_guard lock(table().mutex);
  const auto found = table().mirrors.find(owner);
  return found != table().mirrors.end() && isCurrent(found->second, *host);
}

/// Brings the owner's copy up to date, and gives it.
spgpuStatus_t spgpuPsblasMirror(spgpuHandle_t handle, const void* owner, const HostCsr* host,
                                spgpuMatrix_t* matrix) noexcept try {
  const std::lock_guard lock(table().mutex);
  Mirror& mirror = table().mirrors[owner];
  const spgpuStatus_t status =
      isCurrent(mirror, *host) ? SPGPU_SUCCESS : refresh(handle, mirror, *host);
  mirror.source = status == SPGPU_SUCCESS ? *host : HostCsr{};
  *matrix = mirror.matrix;
  return status;
} catch (const std::bad_alloc&) {
  return SPGPU_OUTOFMEMORY;
}

void spgpuPsblasForget(const void* owner) noexcept {
  const std::lock_guard lock(table().mutex);
  const auto found = table().mirrors.find(owner);
  if (found == table().mirrors.end()) return;
  spgpuMatrixDestroy(found->second.matrix);
  table().mirrors.erase(found);
}
}
