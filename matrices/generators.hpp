// The benchmark's matrices, by name: KIND:SIZE, and then perhaps :spd or :block3. docs/command.md
// lists them. Every number is a function of its position, so a name always gives the same matrix.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/array.hpp"

namespace spgpu {

std::vector<std::string> generatorKinds();

/// Whether the name begins with a generator's kind and a colon.
bool isGeneratorName(const std::string& name);

/// Whether it begins with one of those kinds that only fix a pattern.
bool hasRandomValues(const std::string& name);

/// Names joined by '+' give their matrices as the blocks of one block-diagonal matrix.
Csr generateMatrix(const std::string& name);

/// For a name that generateMatrix has accepted. Only a solid on its own has any.
std::optional<HostArray> generateCoordinates(const std::string& name);

const std::vector<std::string>& suiteNames();

}  // namespace spgpu
