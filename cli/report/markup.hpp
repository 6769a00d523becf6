#pragma once

#include "cli/report/text.hpp"

namespace spgpu::cli {

/// Any bytes, as text inside an element or an attribute of HTML or SVG.
inline std::string escaped(const std::string& bytes) {
  std::string markup;
  for (const char letter : printable(bytes)) {
    const bool isSpecial = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    markup += isSpecial ? "&#" + std::to_string(letter) + ';' : std::string(1, letter);
  }
  return markup;
}

}  // namespace spgpu::cli
