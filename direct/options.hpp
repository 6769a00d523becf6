// The options of the direct solver.
#pragma once

#include "runtime/option_table.hpp"

namespace spgpu::direct {

enum class Kind { automatic, cholesky };
enum class Order { automatic, dissection, minimumDegree, natural };

struct Options {
  Kind kind = Kind::automatic;
  Order order = Order::automatic;
};

const OptionTable<Options>& optionTable();

std::string_view nameOf(Order order);

}  // namespace spgpu::direct
