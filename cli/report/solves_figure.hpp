// The part of the page that shows one matrix's solves.
#pragma once

#include "cli/report/text.hpp"

namespace spgpu::cli {

/// For each type, a table of the times to solution and the curves of convergence.
std::string drawSolves(const Json& document, const std::string& matrix);

}  // namespace spgpu::cli
