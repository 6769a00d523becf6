// The part of `spgpu bench` that needs no sparse matrix: --vectors and --dense.
#pragma once

#include "bench/operation.hpp"
#include "cli/arguments.hpp"

namespace spgpu::cli {

class Operations {
 public:
  /// Refuses bad usage at once, before anything is measured.
  explicit Operations(const Arguments& arguments);

  void measure(const bench::OperationBench& bench) const;

 private:
  [[nodiscard]] bool wants(const char* kind) const;
  void measureDense(const bench::OperationBench& bench) const;

  const Arguments& arguments_;
  std::vector<Type> types_;
  std::vector<int> lengths_;
  std::vector<int> rows_;
  std::vector<int> widths_;
  std::vector<int> sizes_;
};

}  // namespace spgpu::cli
