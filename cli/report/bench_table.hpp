// Prints the records of a benchmark's JSON for people, each as it comes.
#pragma once

#include "cli/report/text.hpp"

namespace spgpu::cli {

/// Two lines on the device and the versions.
std::array<std::string, 2> describeRun(const Json& document);

class BenchTable {
 public:
  explicit BenchTable(const Json& document) : hasPeer_(!document.at("cusparse").is_null()) {}

  static void printOpening(const Json& document);
  void begin(const std::string& matrix, const Shape& shape, Type type);
  /// A record of the document's list of that name.
  void print(std::string_view list, const Json& record);
  static void printSummary(const Json& document);

 private:
  /// Unless it is the one that already stands above.
  void head(const std::string& heading);
  void printSetup(const Json& record);
  void printResult(const Json& record);
  [[nodiscard]] std::string peerCell(const std::string& word) const;
  void printSparseProduct(const Json& record);
  void printFactors(const Json& record);
  void printEigenproblem(const Json& record);
  void printOperation(const Json& record);
  void printSolve(const Json& record);

  bool hasPeer_;
  std::string heading_;
};

}  // namespace spgpu::cli
