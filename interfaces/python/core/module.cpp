// spgpu._core, on which the package's Python is built. spgpu/_core.pyi names its arguments.
#include "interfaces/python/core/call.hpp"

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature.
  using namespace spgpu::python;
  nb::set_leak_warnings(false);  // Other libraries' caches may hold objects to the very end.
  module.attr("version") = spgpuVersionString();
  bindDevices(module);
  bindMemory(module);
  bindMatrices(module);
  bindSolvers(module);
}
