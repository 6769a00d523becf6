#include "solvers/preconditioners/multigrid/options.hpp"

#include "engine/hints.hpp"

namespace spgpu::solvers {

const OptionTable<MultigridOptions>& multigridOptionTable() {
  using Options = MultigridOptions;
  constexpr int mostSweeps = 8;
  static const OptionTable<Options> table([] {
    std::vector rows{choiceOption("coarsening", &Options::coarsening,
                                  {"auto", "classical", "aggregation"}, "The coarsening"),
                     wholeOption("block", &Options::unknownsPerNode, 0, mostUnknownsPerNode,
                                 "The unknowns at a node (0 finds them)"),
                     kindOption("smoother", &Options::smoother, smootherKinds(), "The smoother"),
                     wholeOption("sweeps", &Options::sweeps, 0, mostSweeps,
                                 "The sweeps (0 suits the coarsening)"),
                     choiceOption("storage", &Options::nativeLevels, {"auto", "native"},
                                  "The precision of the levels"),
                     choiceOption("reuse", &Options::reusesCoarsening, {"no", "yes"},
                                  "Whether new values keep the coarsening")};
    nestOptions(rows, &Options::ilu, factorOptionTable(), {"ilu-", " in the smoother"});
    return rows;
  }());
  return table;
}

}  // namespace spgpu::solvers
