#include "direct/options.hpp"

namespace spgpu::direct {
namespace {

Names orderNames() {
  return {"auto", "dissection", "minimum-degree", "natural"};
}

}  // namespace

const OptionTable<Options>& optionTable() {
  static const OptionTable<Options> table(
      {choiceOption("kind", &Options::kind, {"auto", "cholesky"}, "The factorisation"),
       choiceOption("ordering", &Options::order, orderNames(), "The order of elimination")});
  return table;
}

std::string_view nameOf(Order order) {
  return orderNames().at(static_cast<size_t>(order));
}

}  // namespace spgpu::direct
