// Words and numbers as the command prints them.
#pragma once

#include <nlohmann/json.hpp>

#include "formats/pattern.hpp"
#include "runtime/scalar.hpp"

namespace spgpu::cli {

using Json = nlohmann::ordered_json;

void printJson(const Json& document);

/// Valid UTF-8 without control characters, which a file's name or comment need not be.
std::string printable(const std::string& bytes);

/// The exception's words, or better ones where they would mean little.
std::string causeOf(const std::exception& error);

/// "1,234,567".
std::string withCommas(int64_t number);

/// "45 × 45, 217 entries".
std::string describeShape(const Shape& shape);

}  // namespace spgpu::cli
