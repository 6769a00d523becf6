// How the optional libraries reach what the public calls do not offer. They are released with the
// core, so this is no part of the interface: it hangs on the handle, and needs no exported name.
#pragma once

#include <memory>
#include <string>

#include "solvers/preconditioners/factoriser.hpp"
#include "spgpu/spgpu.h"

namespace spgpu {

class DistributedSystem;

struct Services {
  /// Raise it with any change to this table, or to a type that passes through it.
  static constexpr int revision = 6;
  static constexpr int currentVersion =
      ((SPGPU_VERSION_MAJOR * 100 + SPGPU_VERSION_MINOR) * 100 + SPGPU_VERSION_PATCH) * 100 +
      revision;

  int version;  ///< First in every release.

  /// Makes the handle's next collective call fail on all ranks, for a fault that only the caller's
  /// language can see.
  void (*rejectNextCall)(spgpuHandle_t handle, const char* cause) noexcept;
  /// That cause, once; empty if there is none.
  std::string (*takePendingError)(spgpuHandle_t handle);
  bool (*reachesPageableMemory)(spgpuHandle_t handle);
  /// These two are collective, and throw what fails.
  spgpuSolver_t (*createDistributedSolver)(spgpuHandle_t handle,
                                           const std::shared_ptr<DistributedSystem>& system,
                                           const char* options);
  spgpuPreconditioner_t (*createDistributedPreconditioner)(
      spgpuHandle_t handle, const std::shared_ptr<DistributedSystem>& system, const char* options);
  void (*setFactoriser)(spgpuHandle_t handle, solvers::Factoriser* factoriser);
};

/// The start of a handle in every release.
struct HandleHead : SpgpuHandleStruct {
  const Services* services;
};

/// Null if the handle comes from a libspgpu of another release.
inline const Services* findServices(spgpuHandle_t handle) noexcept {
  const Services* services = static_cast<const HandleHead*>(handle)->services;
  return services->version == Services::currentVersion ? services : nullptr;
}

constexpr const char* mixedReleases =
    "this library and libspgpu come from different releases; install them together";

}  // namespace spgpu
