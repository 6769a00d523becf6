// Gathers the benchmark's figures into one JSON object, from which all other output is made.
#pragma once

#include "bench/eigen.hpp"
#include "bench/factors.hpp"
#include "bench/operation.hpp"
#include "bench/runner.hpp"
#include "bench/solves.hpp"
#include "bench/sparse_product.hpp"
#include "cli/arguments.hpp"
#include "cli/device.hpp"
#include "cli/report/bench_table.hpp"
#include "cli/status_line.hpp"

namespace spgpu::cli {

class BenchReport : public bench::Listener, public bench::SolveListener {
 public:
  BenchReport(const Device& device, const bench::Runner& runner, const Arguments& arguments);

  /// The progress that stands below the table until there is other.
  void announce(const std::string& activity);
  void begin(const std::string& matrix, const client::UploadedCsr& workload,
             const char* rightSide = "");
  void skipped(const std::string& format, const std::string& reason) override;
  void prepared(const bench::Setup& setup) override;
  void measured(const bench::Result& result) override;
  void measured(const bench::OperationResult& result);
  void measured(const bench::SparseProductResult& result);
  void measured(const bench::FactorResult& result);
  void measured(const bench::EigenResult& result);
  void measured(const bench::SolveResult& result) override;
  void refused(const bench::SolveCase& solve, const std::string& reason) override;
  void failed(const std::string& matrix, const std::string& message);

  [[nodiscard]] Json finish();

 private:
  /// The keys that all records of a matrix in a format start with.
  [[nodiscard]] Json recordFor(const std::string& format) const;
  void add(const char* list, Json record);

  bool hasPeer_;
  Json document_;
  std::optional<BenchTable> table_;
  StatusLine status_;
  std::string activity_;
  std::string matrix_;
  std::string rightSide_;  ///< Where the solves of one column get theirs.
  Shape shape_;
  Type type_ = Type::realDouble;
};

}  // namespace spgpu::cli
