// What a solver says of itself, for programs and for people.
#pragma once

#include "cli/report/text.hpp"
#include "client/client.hpp"

namespace spgpu::cli {

/// Keys have underscores, numbers are numbers, and the sizes of the levels are lists.
Json factsAsJson(const client::Facts& facts);

/// Lines on multigrid's levels or on incomplete factors, from that JSON. Empty for the others.
std::string describePreconditioner(const Json& facts);

}  // namespace spgpu::cli
