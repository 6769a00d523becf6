// The subcommands. Each returns the exit status.
#pragma once

#include "cli/arguments.hpp"

namespace spgpu::cli {

enum ExitStatus { success = 0, failure = 1, badUsage = 2 };

ExitStatus runInfo(const Arguments& arguments);
ExitStatus runMultiply(const Arguments& arguments);
ExitStatus runSolve(const Arguments& arguments);
ExitStatus runEigen(const Arguments& arguments);
ExitStatus runBench(const Arguments& arguments);

}  // namespace spgpu::cli
