// What a solver says of itself, for programs and for people.
#pragma once

#include "cli/report/text.hpp"
#include "client/client.hpp"

namespace spgpu::cli {

/// Keys have underscores, numbers are numbers, and the sizes of the levels are lists.
Json factsAsJson(const client::Facts& facts);

/// Lines on multigrid's levels, from that JSON. Empty for another preconditioner.
std::string describeLevels(const Json& facts);

}  // namespace spgpu::cli
