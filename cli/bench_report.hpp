// The benchmark's figures: a table as they come, or one JSON object at the end.
#pragma once

#include "bench/operation.hpp"
#include "bench/runner.hpp"
#include "bench/solves.hpp"
#include "cli/arguments.hpp"
#include "cli/common.hpp"

namespace spgpu::cli {

class BenchReport : public bench::Listener {
 public:
  BenchReport(const Device& device, const bench::Runner& runner, const Arguments& arguments);

  void begin(const std::string& matrix, const bench::Workload& workload);
  void skipped(const std::string& format, const std::string& reason) override;
  void prepared(const bench::Setup& setup) override;
  void measured(const bench::Result& result) override;
  void measured(const bench::OperationResult& result);
  void measured(const bench::SolveResult& result);
  void failed(const std::string& matrix, const std::string& message);

  /// Whether every matrix was measured and every result was right.
  [[nodiscard]] bool finish() const;

 private:
  /// A new element of one of the document's lists, with the keys that they all have.
  Json& addRecord(const char* list, const std::string& format);
  void printLine(const std::string& line) const;

  bool asJson_;
  bool hasPeer_;
  Json document_;
  std::string matrix_;
  Shape shape_;
  Type type_ = Type::realDouble;
  bool needsSetupHeading_ = false;
  bool needsHeading_ = false;
  std::string operationType_;
  int wrong_ = 0;
};

}  // namespace spgpu::cli
