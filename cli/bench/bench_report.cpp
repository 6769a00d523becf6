#include "cli/bench/bench_report.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include "cli/facts.hpp"
#include "cli/report/timings.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {
namespace {

/// Digits beyond these are noise.
double rounded(double figure) {
  return std::round(figure * 1000) / 1000;
}

double withThreeDigits(double figure) {
  return std::strtod(fmt::format("{:.2e}", figure).c_str(), nullptr);
}

Json toJson(const std::optional<double>& figure) {
  return figure ? Json(rounded(*figure)) : Json();
}

Json toJson(const std::optional<bench::PeerTime>& time) {
  if (!time) return nullptr;
  return {{"algorithm", time->algorithm},
          {"microseconds", rounded(time->microseconds)},
          {"setup_microseconds", rounded(time->setupMicroseconds)}};
}

Json toJson(const bench::DirectSteps& steps) {
  return {{"total_microseconds", rounded(steps.total)},
          {"refactoring_microseconds", rounded(steps.refactoring)},
          {"microseconds", rounded(steps.solve)},
          {"block_microseconds", rounded(steps.blockSolve)},
          {"factor_entries", steps.entries}};
}

}  // namespace

BenchReport::BenchReport(const Device& device, const bench::Runner& runner,
                         const Arguments& arguments)
    : hasPeer_(runner.hasPeer()), document_(device.toJson()) {
  document_["cuda"] = text(CUDART_VERSION / 1000, '.', CUDART_VERSION % 1000 / 10);
  document_["cusparse"] = hasPeer_ ? Json(bench::peerVersion()) : Json();
  document_["cublas"] = hasPeer_ ? Json(bench::blasPeerVersion()) : Json();
  document_["copy_gigabytes_per_second"] = rounded(runner.copyBytesPerMicrosecond() / 1000);
  document_["options"] = arguments.options;
  for (const char* list : {"results", "setups", "operations", "solves", "sparse_products",
                           "factors", "eigenproblems", "skipped", "errors"}) {
    document_[list] = Json::array();
  }
  if (!arguments.wantsTable()) return;
  BenchTable::printOpening(document_);
  table_.emplace(document_);
}

void BenchReport::announce(const std::string& activity) {
  status_.show(activity_ = printable(activity));
}

Json BenchReport::recordFor(const std::string& format) const {
  return {{"matrix", matrix_}, {"type", nameOf(type_)}, {"format", format}};
}

void BenchReport::add(const char* list, Json record) {
  status_.clear();
  if (table_) table_->print(list, record);
  document_[list].push_back(std::move(record));
  status_.show(activity_);
}

void BenchReport::begin(const std::string& matrix, const client::UploadedCsr& workload,
                        const char* rightSide) {
  rightSide_ = rightSide;
  matrix_ = matrix;
  shape_ = workload.host;
  type_ = workload.type;
  status_.clear();
  if (table_) table_->begin(matrix, shape_, type_);
  status_.show(activity_);
}

void BenchReport::skipped(const std::string& format, const std::string& reason) {
  Json record = recordFor(format);
  record["reason"] = reason;
  add("skipped", record);
}

void BenchReport::prepared(const bench::Setup& setup) {
  Json record = recordFor(setup.format);
  record.update({{"stored_as", setup.facts.format},
                 {"rows", shape_.rows},
                 {"cols", shape_.cols},
                 {"nnz", shape_.entries},
                 {"bytes", setup.facts.bytes},
                 {"csr_bytes", setup.csrBytes},
                 {"peak_bytes", setup.peakBytes},
                 {"update_bytes", setup.facts.updateBytes},
                 {"creation_microseconds", rounded(setup.creationMicroseconds)},
                 {"set_values_microseconds", rounded(setup.setValuesMicroseconds)},
                 {"correct", setup.setValuesCorrect}});
  if (setup.transposeMicroseconds) {
    record["transpose_bytes"] = setup.facts.transposeBytes;
    record["transpose_microseconds"] = rounded(*setup.transposeMicroseconds);
  }
  add("setups", record);
}

void BenchReport::measured(const bench::Result& result) {
  const double nanoseconds = 1000 * result.microseconds;
  Json record = recordFor(result.format);
  record.update({{"op", nameOfOperation(result.form.op)},
                 {"layout", nameOfLayout(result.form.layout)},
                 {"columns", result.form.count},
                 {"microseconds", rounded(result.microseconds)},
                 {"correct", result.correct},
                 {"gigaflops", rounded(result.flops / nanoseconds)},
                 {"gigabytes_per_second", rounded(result.bytes / nanoseconds)},
                 {"floor_microseconds", rounded(result.floorMicroseconds)},
                 {"setup_microseconds", toJson(result.setupMicroseconds)}});
  if (result.formatFloorMicroseconds) {
    record["format_floor_microseconds"] = rounded(*result.formatFloorMicroseconds);
  }
  if (hasPeer_) {
    record["cusparse_csr"] = toJson(result.peer.csr);
    record["cusparse_best"] = toJson(result.peer.best);
    if (result.form.op != SPGPU_OP_N) record["cusparse_flag"] = toJson(result.peer.byFlag);
  }
  add("results", record);
}

void BenchReport::measured(const bench::OperationResult& result) {
  Json record{{"operation", result.name}, {"type", result.type}};
  for (const auto& [key, size] : result.sizes) record[key] = size;
  record.update({{"microseconds", rounded(result.microseconds)},
                 {"correct", result.correct},
                 {"floor_microseconds", rounded(result.floorMicroseconds)}});
  if (hasPeer_)
    record["cublas_microseconds"] = result.peer ? Json(rounded(result.peer->microseconds)) : Json();
  add("operations", record);
}

void BenchReport::measured(const bench::SparseProductResult& result) {
  Json record = recordFor("csr");
  record.update({{"nnz", result.entries},
                 {"microseconds", rounded(result.microseconds)},
                 {"recompute_microseconds", rounded(result.recomputeMicroseconds)},
                 {"bytes", result.bytes},
                 {"peak_bytes", result.peakBytes},
                 {"correct", result.correct}});
  if (hasPeer_) record["cusparse_csr"] = toJson(result.peer);
  add("sparse_products", record);
}

void BenchReport::measured(const bench::FactorResult& result) {
  Json record = recordFor("auto");
  record.update({{"levels", result.levels},
                 {"setup_microseconds", rounded(result.setupMicroseconds)},
                 {"microseconds", rounded(result.microseconds)},
                 {"block_microseconds", rounded(result.blockMicroseconds)},
                 {"bytes", result.bytes},
                 {"csr_bytes", result.csrBytes},
                 {"correct", result.correct}});
  if (hasPeer_) record["cusparse_csr"] = toJson(result.peer);
  add("factors", record);
}

void BenchReport::measured(const bench::EigenResult& result) {
  Json record = recordFor("auto");
  record.update({{"count", result.count},
                 {"converged", result.worst.stop == SPGPU_STOP_CONVERGED},
                 {"iterations", result.worst.iterations},
                 {"residual", result.worst.relativeResidual},
                 {"microseconds", rounded(result.microseconds)},
                 {"peak_bytes", result.peakBytes},
                 {"correct", result.correct},
                 {"solver", factsAsJson(result.facts)}});
  add("eigenproblems", record);
}

void BenchReport::measured(const bench::SolveResult& result) {
  const bench::SolveTimes& times = result.microseconds;
  const double each = times.solve / static_cast<double>(greater<int64_t>(result.iterations, 1));
  Json record{{"matrix", matrix_},
              {"type", nameOf(type_)},
              {"method", result.method},
              {"preconditioner", result.preconditioner},
              {"columns", result.columns},
              {"stop", spgpuSolverStopString(result.stop)},
              {"iterations", result.iterations},
              {"microseconds", rounded(times.solve)},
              {"iteration_microseconds", rounded(each)},
              {"correct", result.correct}};
  if (result.peerWithHostScalars) {
    record["peer_iteration_microseconds"] = toJson(result.peerWithHostScalars);
    record["peer_graph_iteration_microseconds"] = toJson(result.peerInGraph);
  }
  record.update({{"converged", client::ColumnFacts{result.stop}.hasSucceeded()},
                 {"residual", result.residual},
                 {"right_side", result.columns == 1 ? rightSide_ : "generated"},
                 {"setup_microseconds", rounded(times.setup)},
                 {"total_microseconds", rounded(times.total)},
                 {"new_values_microseconds", toJson(result.newValuesMicroseconds)},
                 {"csr_bytes", result.csrBytes},
                 {"peak_bytes", result.peakBytes},
                 {"solver", factsAsJson(result.facts)},
                 {"history", Json::array()}});
  if (result.direct) {
    record["direct"] = toJson(result.direct->ours);
    record["direct"]["peak_bytes"] = result.direct->peakBytes;
    if (result.direct->peer) {
      record["cudss"] = toJson(*result.direct->peer);
      record["cudss"]["version"] = result.direct->peerVersion;
    }
  }
  for (const auto& [iteration, residual] : result.history)
    record["history"].push_back({iteration, withThreeDigits(residual)});
  add("solves", record);
}

void BenchReport::refused(const bench::SolveCase& solve, const std::string& reason) {
  Json record = recordFor("auto");
  record.update({{"method", solve.method},
                 {"preconditioner", solve.preconditioner},
                 {"columns", solve.columns},
                 {"reason", reason}});
  add("skipped", record);
}

void BenchReport::failed(const std::string& matrix, const std::string& message) {
  status_.clear();
  const Json error{{"matrix", matrix}, {"message", message}};
  fmt::print(stderr, "spgpu: {}\n", printable(describeError(error)));
  add("errors", error);
}

Json BenchReport::finish() {
  status_.clear();
  return std::move(document_);
}

}  // namespace spgpu::cli
