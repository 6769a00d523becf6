// The options of the direct solver.
#pragma once

#include <cmath>
#include <memory>

#include "graph/compression.hpp"
#include "runtime/option_table.hpp"

namespace spgpu::direct {

enum class Kind { automatic, cholesky, ldl, lu };
enum class Order { automatic, dissection, minimumDegree, natural };

struct Options {
  Kind kind = Kind::automatic;
  Order order = Order::automatic;
  /// These have no keys. A solver looks for a constant null vector, so that A may have one; and
  /// `auto` limits the factors that it tries unasked, and can use those of a singular matrix.
  bool knowsConstants = false;
  bool acceptsSingular = false;
  /// Even if A is singular. A method that tests M⁻¹·r would take a null vector of M⁻¹ for zero.
  bool mustBeRegular = false;
  double mostFlops = INFINITY;
  /// The balance of such a system steers the pivoting, and another is tried if it fails.
  bool isAugmented = false;
  /// The matrix's, for as long as `auto` has it from its estimate of the fill.
  std::weak_ptr<const graph::CompressedGraph> graph{};
};

const OptionTable<Options>& optionTable();

std::string_view nameOf(Kind kind);
std::string_view nameOf(Order order);

}  // namespace spgpu::direct
