// What a solver says of itself, for programs and for people.
#pragma once

#include "cli/report/text.hpp"
#include "client/client.hpp"

namespace spgpu::cli {

/// Keys have underscores, numbers are numbers, and the sizes of the levels are lists.
Json factsAsJson(const client::Facts& facts);

// These give lines from that JSON, and may give none.

/// What `auto` chose, and why.
std::string describeChoice(const Json& facts);
/// What else must be known to judge the residual.
std::string describeResidual(const Json& facts);
/// Multigrid's levels, or the factors.
std::string describePreconditioner(const Json& facts);
/// The times of the set-up's phases, after that of creating the matrix.
std::string describePhases(const Json& facts, double matrixMicroseconds);

}  // namespace spgpu::cli
