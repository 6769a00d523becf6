#include "direct/options.hpp"

namespace spgpu::direct {
namespace {

Names kindNames() {
  return {"auto", "cholesky", "ldl", "lu"};
}

Names orderNames() {
  return {"auto", "dissection", "minimum-degree", "natural"};
}

}  // namespace

const OptionTable<Options>& optionTable() {
  static const OptionTable<Options> table(
      {choiceOption("kind", &Options::kind, kindNames(), "The factorisation"),
       choiceOption("ordering", &Options::order, orderNames(), "The order of elimination")});
  return table;
}

std::string_view nameOf(Kind kind) {
  return kindNames().at(static_cast<size_t>(kind));
}

std::string_view nameOf(Order order) {
  return orderNames().at(static_cast<size_t>(order));
}

}  // namespace spgpu::direct
