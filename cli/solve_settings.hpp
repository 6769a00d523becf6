// The solver's options, from the flags and, where those are silent, from the matrix.
#pragma once

#include "cli/arguments.hpp"
#include "formats/csr.hpp"

namespace spgpu::cli {

class SolveSettings {
 public:
  /// Refuses bad usage at once, before anything is read.
  explicit SolveSettings(const Arguments& arguments);

  void fillIn(const Csr& matrix, int columns);

  [[nodiscard]] std::string words() const;
  [[nodiscard]] const std::string& method() const { return options_.at("method"); }
  [[nodiscard]] const std::string& preconditioner() const { return options_.at("preconditioner"); }

 private:
  std::map<std::string, std::string> options_;
};

}  // namespace spgpu::cli
