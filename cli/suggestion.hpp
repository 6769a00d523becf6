#pragma once

#include <string>
#include <vector>

namespace spgpu::cli {

/// "; did you mean X?" with the known word that `word` looks like a slip for. Empty if none.
std::string suggest(const std::string& word, const std::vector<std::string>& known);

}  // namespace spgpu::cli
