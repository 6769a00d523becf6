// A rank's rows, parted into the entries in its own columns and those in others'.
#pragma once

#include <vector>

#include "formats/canonical.hpp"

namespace spgpu::mpi {

/// CSR on the host, from 0.
struct Part {
  std::vector<int64_t> offsets{0};
  std::vector<int> columns;
  std::vector<int64_t> sources;  ///< Each entry's place in the caller's arrays.

  [[nodiscard]] int64_t rows() const { return static_cast<int64_t>(offsets.size()) - 1; }
  [[nodiscard]] int64_t size() const { return static_cast<int64_t>(columns.size()); }
};

struct Split {
  Part local;
  Part remote;  ///< Of only the `boundary` rows, with the `ghosts` as its columns.
  std::vector<int64_t> boundary;
  std::vector<int64_t> ghosts;  ///< Global columns, ascending.
};

/// Checks every index. The rank's columns are the `given.shape.cols` from `firstColumn` on.
Split split(const Queue& queue, const InputPattern& given, int64_t firstColumn, int64_t allColumns);

}  // namespace spgpu::mpi
