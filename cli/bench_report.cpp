#include "cli/bench_report.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include "runtime/error.hpp"

namespace spgpu::cli {
namespace {

/// Digits beyond these are noise.
double rounded(double microseconds) {
  return std::round(microseconds * 1000) / 1000;
}

Json toJson(const std::optional<bench::PeerTime>& time) {
  if (!time) return nullptr;
  return {{"algorithm", time->algorithm},
          {"microseconds", rounded(time->microseconds)},
          {"setup_microseconds", rounded(time->setupMicroseconds)}};
}

std::string describeForm(const client::Form& form) {
  const char* matrix = form.op == SPGPU_OP_N ? "A" : form.op == SPGPU_OP_T ? "A^T" : "A^H";
  if (form.isVector()) return fmt::format("{} x", matrix);
  return fmt::format("{} X, {} {}-major", matrix, form.count, nameOfLayout(form.layout));
}

std::string describePeer(const std::optional<bench::PeerTime>& peer, double ours) {
  if (!peer) return fmt::format("{:>19}", "-");
  return fmt::format("{:11.1f} {:6.2f}×", peer->microseconds, peer->microseconds / ours);
}

}  // namespace

BenchReport::BenchReport(const Device& device, const bench::Runner& runner,
                         const Arguments& arguments)
    : asJson_(arguments.json), hasPeer_(runner.hasPeer()), document_(device.toJson()) {
  const std::string cuda = text(CUDART_VERSION / 1000, '.', CUDART_VERSION % 1000 / 10);
  const double copySpeed = runner.copyBytesPerMicrosecond() / 1000;
  document_["cuda"] = cuda;
  document_["cusparse"] = hasPeer_ ? Json(bench::peerVersion()) : Json();
  document_["cublas"] = hasPeer_ ? Json(bench::blasPeerVersion()) : Json();
  document_["copy_gigabytes_per_second"] = rounded(copySpeed);
  document_["options"] = arguments.options;
  for (const char* list : {"results", "setups", "operations", "solves", "skipped", "errors"}) {
    document_[list] = Json::array();
  }
  if (asJson_) return;
  device.print();
  printLine(fmt::format(
      "spgpu {} ({}), CUDA {}, {}; copies at {:.0f} GB/s", spgpuVersionString(), commitName(), cuda,
      hasPeer_ ? "cuSPARSE " + bench::peerVersion() : "without cuSPARSE", copySpeed));
}

void BenchReport::printLine(const std::string& line) const {
  if (asJson_) return;
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

Json& BenchReport::addRecord(const char* list, const std::string& format) {
  return document_[list].emplace_back(
      Json{{"matrix", matrix_}, {"type", nameOf(type_)}, {"format", format}});
}

void BenchReport::begin(const std::string& matrix, const bench::Workload& workload) {
  matrix_ = matrix;
  shape_ = workload.host;
  type_ = workload.type;
  needsHeading_ = true;
  printLine(fmt::format("\n{}: {}, {}", matrix, describeShape(shape_), nameOf(type_)));
  needsSetupHeading_ = true;
}

void BenchReport::skipped(const std::string& format, const std::string& reason) {
  addRecord("skipped", format)["reason"] = reason;
  printLine(fmt::format("  {:<14}skipped: {}", format, reason));
}

void BenchReport::prepared(const bench::Setup& setup) {
  Json& record = addRecord("setups", setup.format);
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
  wrong_ += setup.setValuesCorrect ? 0 : 1;
  if (std::exchange(needsSetupHeading_, false)) {
    printLine(fmt::format("  {:<24}{:>12}{:>14}{:>16}", "format", "size", "creation, µs",
                          "new values, µs"));
  }
  const bool chosen = setup.format != setup.facts.format;
  printLine(fmt::format("  {:<24}{:>12}{:14.0f}{:16.1f}{}",
                        chosen ? text(setup.format, " (", setup.facts.format, ')') : setup.format,
                        describeBytes(static_cast<double>(setup.facts.bytes)),
                        setup.creationMicroseconds, setup.setValuesMicroseconds,
                        setup.setValuesCorrect ? "" : "  WRONG"));
}

void BenchReport::measured(const bench::Result& result) {
  Json& record = addRecord("results", result.format);
  record.update({{"op", nameOfOperation(result.form.op)},
                 {"layout", nameOfLayout(result.form.layout)},
                 {"columns", result.form.count},
                 {"microseconds", rounded(result.microseconds)},
                 {"correct", result.correct},
                 {"floor_microseconds", rounded(result.floorMicroseconds)}});
  if (result.formatFloorMicroseconds) {
    record["format_floor_microseconds"] = rounded(*result.formatFloorMicroseconds);
  }
  if (hasPeer_) {
    record["cusparse_csr"] = toJson(result.peer.csr);
    record["cusparse_best"] = toJson(result.peer.best);
  }
  wrong_ += result.correct ? 0 : 1;

  const auto row = [&](const std::string& form, const std::string& format, const std::string& check,
                       const std::string& times, const std::string& peers) {
    printLine(
        fmt::format("  {:<22}{:<14}{:<6}{}{}", form, format, check, times, hasPeer_ ? peers : ""));
  };
  if (std::exchange(needsHeading_, false)) {
    printLine("");
    row("product", "format", "check", fmt::format("{:>10}{:>11}", "µs", "floor"),
        fmt::format("{:>19}{:>19}", "cuSPARSE CSR", "cuSPARSE best"));
  }
  row(describeForm(result.form), result.format, result.correct ? "ok" : "WRONG",
      fmt::format("{:10.1f}{:11.1f}", result.microseconds, result.floorMicroseconds),
      describePeer(result.peer.csr, result.microseconds) +
          describePeer(result.peer.best, result.microseconds));
}

void BenchReport::measured(const bench::OperationResult& result) {
  Json& record =
      document_["operations"].emplace_back(Json{{"operation", result.name}, {"type", result.type}});
  std::string sizes;
  for (const auto& [key, size] : result.sizes) {
    record[key] = size;
    sizes += text(sizes.empty() ? "" : " × ", withCommas(size));
  }
  record.update({{"microseconds", rounded(result.microseconds)},
                 {"correct", result.correct},
                 {"floor_microseconds", rounded(result.floorMicroseconds)}});
  if (hasPeer_)
    record["cublas_microseconds"] = result.peer ? Json(rounded(result.peer->microseconds)) : Json();
  wrong_ += result.correct ? 0 : 1;

  if (std::exchange(operationType_, result.type) != result.type) {
    printLine(fmt::format("\n{}\n  {:<14}{:<24}{:<6}{:>10}{:>11}{}", result.type, "call", "size",
                          "check", "µs", "floor", hasPeer_ ? fmt::format("{:>19}", "cuBLAS") : ""));
  }
  printLine(fmt::format("  {:<14}{:<24}{:<6}{:10.1f}{:11.1f}{}", result.name, sizes,
                        result.correct ? "ok" : "WRONG", result.microseconds,
                        result.floorMicroseconds,
                        hasPeer_ ? describePeer(result.peer, result.microseconds) : ""));
}

void BenchReport::measured(const bench::SolveResult& result) {
  const double each =
      result.microseconds / static_cast<double>(greater<int64_t>(result.iterations, 1));
  Json& record =
      document_["solves"].emplace_back(Json{{"matrix", matrix_},
                                            {"type", nameOf(type_)},
                                            {"method", result.method},
                                            {"preconditioner", result.preconditioner},
                                            {"columns", result.columns},
                                            {"stop", spgpuSolverStopString(result.stop)},
                                            {"iterations", result.iterations},
                                            {"microseconds", rounded(result.microseconds)},
                                            {"iteration_microseconds", rounded(each)},
                                            {"correct", result.correct}});
  std::string peers;
  const auto addPeer = [&](const char* key, const std::optional<double>& time) {
    if (!time) return;
    record[key] = rounded(*time);
    peers += describePeer(bench::PeerTime{"", *time, 0}, each);
  };
  addPeer("peer_iteration_microseconds", result.peerWithHostScalars);
  addPeer("peer_graph_iteration_microseconds", result.peerInGraph);
  wrong_ += result.correct ? 0 : 1;

  if (std::exchange(needsHeading_, false)) {
    printLine(
        fmt::format("  {:<22}{:>8}  {:<12}{:>10}{:>11}{:>11}{}", "solver", "columns", "check",
                    "iterations", "ms", "µs each",
                    hasPeer_ ? fmt::format("{:>19}{:>19}", "cuSPARSE, cuBLAS", "in a graph") : ""));
  }
  const char* check = !result.correct                       ? "WRONG"
                      : result.stop == SPGPU_STOP_CONVERGED ? "ok"
                                                            : spgpuSolverStopString(result.stop);
  printLine(fmt::format("  {:<22}{:8}  {:<12}{:10}{:11.2f}{:11.1f}{}",
                        text(result.method, ", ", result.preconditioner), result.columns, check,
                        result.iterations, result.microseconds / 1000, each, peers));
}

void BenchReport::failed(const std::string& matrix, const std::string& message) {
  document_["errors"].push_back({{"matrix", matrix}, {"message", message}});
  const bool named = message.find(matrix) != std::string::npos;
  fmt::print(stderr, "spgpu: {}{}\n", named ? "" : matrix + ": ", message);
}

bool BenchReport::finish() const {
  if (asJson_) printJson(document_);
  if (wrong_ > 0) fmt::print(stderr, "spgpu: {} of the results failed their check\n", wrong_);
  return wrong_ == 0 && document_["errors"].empty();
}

}  // namespace spgpu::cli
