#include "mpi/transfer.hpp"

namespace spgpu::mpi {

const OptionTable<DistributedOptions>& distributedOptionTable() {
  static const OptionTable<DistributedOptions> table([] {
    std::vector<Option<DistributedOptions>> rows;
    nestOptions(rows, &DistributedOptions::matrix, matrixOptionTable());
    rows.push_back(choiceOption("halo", &DistributedOptions::transfer, {"auto", "staged", "direct"},
                                "Whether a GPU's messages pass through host memory"));
    return rows;
  }());
  return table;
}

}  // namespace spgpu::mpi
