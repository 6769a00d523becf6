// A benchmark's JSON in other forms. In each, a name or a comment is only ever text.
#pragma once

#include "cli/report/portrait.hpp"
#include "cli/report/text.hpp"

namespace spgpu::cli {

/// A line for each measurement.
std::string toCsv(const Json& document);

/// An SVG picture: for each call and matrix, our speed against the peer's, or else the floor's.
std::string toChart(const Json& document);

/// An HTML page that needs no other file.
std::string toPage(const Json& document, const std::vector<Portrait>& portraits);

}  // namespace spgpu::cli
