#include "mpi/transfer.hpp"

namespace spgpu::mpi {

const OptionTable<DistributedOptions>& distributedOptionTable() {
  static const OptionTable<DistributedOptions> table([] {
    const auto& ofMatrix = matrixOptionTable().rows();
    std::vector<Option<DistributedOptions>> rows(ofMatrix.begin(), ofMatrix.end());
    rows.push_back(choiceOption("halo", &DistributedOptions::transfer, {"auto", "staged", "direct"},
                                "Whether a GPU's messages pass through host memory"));
    return rows;
  }());
  return table;
}

}  // namespace spgpu::mpi
