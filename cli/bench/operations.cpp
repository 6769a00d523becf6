#include "cli/bench/operations.hpp"

#include <algorithm>

#include "bench/dense.hpp"
#include "bench/vectors.hpp"

namespace spgpu::cli {

using bench::Narrowing;

Operations::Operations(const Arguments& arguments)
    : arguments_(arguments),
      types_(arguments.types.empty() ? std::vector{Type::realDouble} : typesOf(arguments)),
      lengths_(countsOf("--elements", arguments.elements)),
      rows_(countsOf("--rows", arguments.rows)),
      widths_(countsOf("--widths", arguments.widths)),
      sizes_(countsOf("--size", arguments.sizes, 1 << 20)) {}

bool Operations::wants(const char* kind) const {
  return std::count(arguments_.kinds.begin(), arguments_.kinds.end(), kind) > 0;
}

void Operations::measure(const bench::OperationBench& bench) const {
  for (const Type type : arguments_.vectors ? types_ : std::vector<Type>{}) {
    for (const int length : lengths_) bench::measureVectors(bench, type, length);
  }
  if (arguments_.dense) measureDense(bench);
}

void Operations::measureDense(const bench::OperationBench& bench) const {
  const bool onHost = bench.handle().queue().onHost();
  const std::vector<int> rows = rows_.empty() ? std::vector{onHost ? 200000 : 4000000} : rows_;
  const std::vector<int> sizes = sizes_.empty() ? std::vector{onHost ? 512 : 4096} : sizes_;
  for (const Type type : types_) {
    for (const int height : wants("tall") ? rows : std::vector<int>{}) {
      for (const int width : widths_) bench::measureTall(bench, type, height, width);
    }
    if (wants("vector")) bench::measureGerAndGemv(bench, type, rows.front(), sizes.front());
  }
  // Single and double precision run on different units, so by default both are measured.
  const std::vector<Type> squareTypes =
      arguments_.types.empty() ? std::vector{Type::realDouble, Type::realFloat} : types_;
  for (const int size : sizes) {
    for (const Type type : wants("square") ? squareTypes : std::vector<Type>{}) {
      bench::measureSquare(bench, type, Narrowing::none, size);
    }
    for (const Narrowing narrowing : {Narrowing::int8, Narrowing::fp16, Narrowing::bf16}) {
      if (wants("narrow")) bench::measureSquare(bench, Type::realFloat, narrowing, size);
    }
  }
}

}  // namespace spgpu::cli
