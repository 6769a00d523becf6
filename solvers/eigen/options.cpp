#include "solvers/eigen/options.hpp"

namespace spgpu::solvers {
namespace {

constexpr double toleranceForSingle = 1e-4;

const OptionTable<EigenOptions>& ownTable() {
  using Options = EigenOptions;
  static const OptionTable<Options> table({
      choiceOption("which", &Options::wantsLargest, {"smallest", "largest"},
                   "The end of the spectrum"),
      toleranceOption("rtol", &Options::relativeTolerance,
                      "The residual to reach, relative to the eigenvalue"),
      toleranceOption("atol", &Options::absoluteTolerance,
                      "A residual that is small enough, whatever the eigenvalue", INFINITY),
      wholeOption("max-iterations", &Options::mostIterations, 0, INT32_MAX,
                  "The most for all pairs together"),
  });
  return table;
}

}  // namespace

const OptionTable<EigenOptions>& eigenOptionTable() {
  static const OptionTable<EigenOptions> table([] {
    std::vector<Option<EigenOptions>> rows = ownTable().rows();
    nestOptions(rows, &EigenOptions::preconditioner, preconditionerOptionTable());
    return rows;
  }());
  return table;
}

EigenOptions parseEigenOptions(const char* words, Type type) {
  EigenOptions defaults;
  if (singleOf(type) == type) defaults.relativeTolerance = toleranceForSingle;
  return eigenOptionTable().parse(words, defaults);
}

std::string describeEigenOptions(const EigenOptions& options) {
  return fact("method", "lobpcg") + ownTable().facts(options, "lobpcg");
}

}  // namespace spgpu::solvers
