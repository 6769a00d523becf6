// The options of an eigensolver.
#pragma once

#include "solvers/preconditioners/options.hpp"

namespace spgpu::solvers {

struct EigenOptions {
  bool wantsLargest = false;
  double relativeTolerance = 1e-6;
  double absoluteTolerance = 0;
  int mostIterations = 10000;
  PreconditionerOptions preconditioner{};
};

/// With the rows of the preconditioners.
const OptionTable<EigenOptions>& eigenOptionTable();

/// Single precision has a looser default tolerance.
EigenOptions parseEigenOptions(const char* words, Type type);

/// As facts, less those of the preconditioner.
std::string describeEigenOptions(const EigenOptions& options);

}  // namespace spgpu::solvers
