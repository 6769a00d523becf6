#include "cli/report/bench_table.hpp"

#include <fmt/core.h>

#include "cli/report/timings.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {
namespace {

std::string wordIn(const Json& record, const char* key) {
  return printable(record.at(key));
}

const char* checkOf(const Json& record) {
  return record.at("correct") ? "ok" : "WRONG";
}

std::optional<double> ratioOf(const Json& record, const char* theirs,
                              const char* ours = "microseconds") {
  const std::optional<double> time = numberIn(record, theirs);
  return time ? std::optional(*time / record.at(ours).get<double>()) : std::nullopt;
}

void printDirectSteps(const Json& record) {
  const Json& ours = record.at("direct");
  const auto step = [&](const char* key) {
    std::string time = asMilliseconds(ours, key) + " ms";
    if (!record.contains("cudss")) return time;
    const double ratio = record.at("cudss").at(key).get<double>() / ours.at(key).get<double>();
    return fmt::format("{} ({} cuDSS)", time, asRatio(ratio));
  };
  fmt::print("    the factor alone: in all {}, again {}, a solve {}, 16 columns {}\n",
             step("total_microseconds"), step("refactoring_microseconds"), step("microseconds"),
             step("block_microseconds"));
}

}  // namespace

std::array<std::string, 2> describeRun(const Json& document) {
  const Json& peer = document.at("cusparse");
  return {
      fmt::format("Device: {}; {}", wordIn(document, "device"), wordIn(document, "device_reason")),
      fmt::format("spgpu {} ({}), CUDA {}, {}; copies at {:.0f} GB/s", wordIn(document, "version"),
                  wordIn(document, "commit"), wordIn(document, "cuda"),
                  peer.is_null() ? "without cuSPARSE" : "cuSPARSE " + printable(peer),
                  document.at("copy_gigabytes_per_second").get<double>())};
}

void BenchTable::printOpening(const Json& document) {
  for (const std::string& line : describeRun(document)) fmt::print("{}\n", line);
  std::fflush(stdout);
}

void BenchTable::begin(const std::string& matrix, const Shape& shape, Type type) {
  fmt::print("\n{}: {}, {}\n", printable(matrix), describeShape(shape), nameOf(type));
  std::fflush(stdout);
  heading_.clear();
}

void BenchTable::head(const std::string& heading) {
  if (heading == heading_) return;
  fmt::print("{}\n", heading_ = heading);
}

void BenchTable::print(std::string_view list, const Json& record) {
  if (list == "setups") printSetup(record);
  if (list == "results") printResult(record);
  if (list == "sparse_products") printSparseProduct(record);
  if (list == "factors") printFactors(record);
  if (list == "eigenproblems") printEigenproblem(record);
  if (list == "operations") printOperation(record);
  if (list == "solves") printSolve(record);
  if (list == "skipped")
    fmt::print("  {:<13} skipped: {}\n", describeSkipped(record), wordIn(record, "reason"));
  std::fflush(stdout);
}

void BenchTable::printSetup(const Json& record) {
  head(fmt::format("  {:<14}{:>12}{:>16}", "format", "size", "new values, µs"));
  const std::string format = record.at("format");
  const std::string stored = record.at("stored_as");
  fmt::print("  {:<14}{:>12}{:16.1f}{}\n",
             format == stored ? format : text(format, " (", stored, ')'),
             describeBytes(record.at("bytes")), record.at("set_values_microseconds").get<double>(),
             record.at("correct") ? "" : "  WRONG");
}

void BenchTable::printResult(const Json& record) {
  const auto peers = [&](const std::string& csr, const std::string& best) {
    return hasPeer_ ? fmt::format("{:>14}{:>10}", csr, best) : "";
  };
  head(fmt::format("\n  {:<21}{:<13}{:>9}{:>9}{:>8}{:>10}{}{:>12}  check", "product", "format",
                   "µs", "GFLOP/s", "GB/s", "of floor", peers("cuSPARSE CSR", "its best"),
                   "set-up, ms"));
  fmt::print(
      "  {:<21}{:<13}{:9.1f}{:9.1f}{:8.1f}{:>10}{}{:>12}  {}\n", describeProduct(record),
      wordIn(record, "format"), record.at("microseconds").get<double>(),
      record.at("gigaflops").get<double>(), record.at("gigabytes_per_second").get<double>(),
      asShare(ratioOf(record, "floor_microseconds")),
      peers(asRatio(ratioOf(record, "cusparse_csr")), asRatio(ratioOf(record, "cusparse_best"))),
      asMilliseconds(record, "setup_microseconds"), checkOf(record));
}

std::string BenchTable::peerCell(const std::string& word) const {
  return hasPeer_ ? fmt::format("{:>10}", word) : "";
}

void BenchTable::printSparseProduct(const Json& record) {
  head(fmt::format("  {:<9}{:>16}{:>10}{:>17}{}  check", "product", "entries", "ms",
                   "recomputing, ms", peerCell("cuSPARSE")));
  fmt::print("  {:<9}{:>16}{:>10}{:>17}{}  {}\n", "A A", withCommas(record.at("nnz")),
             asMilliseconds(record, "microseconds"),
             asMilliseconds(record, "recompute_microseconds"),
             peerCell(asRatio(ratioOf(record, "cusparse_csr"))), checkOf(record));
}

void BenchTable::printFactors(const Json& record) {
  const Json theirs = record.value("cusparse_csr", Json());
  const auto ratioIn = [&](const char* key) {
    return peerCell(asRatio(theirs.is_null() ? std::nullopt
                                             : std::optional(theirs.at(key).get<double>() /
                                                             record.at(key).get<double>())));
  };
  head(fmt::format("  {:<8}{:>10}{:>12}{}{:>13}{}{:>15}{:>11}  check", "factors", "levels",
                   "set-up, ms", peerCell("cuSPARSE"), "L and U, ms", peerCell("cuSPARSE"),
                   "8 columns, ms", "size"));
  fmt::print("  {:<8}{:>10}{:>12}{}{:>13}{}{:>15}{:>11}  {}\n", "ILU(0)",
             withCommas(record.at("levels")), asMilliseconds(record, "setup_microseconds"),
             ratioIn("setup_microseconds"), asMilliseconds(record, "microseconds"),
             ratioIn("microseconds"), asMilliseconds(record, "block_microseconds"),
             describeBytes(record.at("bytes")), checkOf(record));
}

void BenchTable::printEigenproblem(const Json& record) {
  head(fmt::format("  {:>10}{:>12}{:>18}{:>10}  check", "eigenpairs", "iterations",
                   "with set-up, ms", "residual"));
  fmt::print("  {:10}{:12}{:>18}{:>10}  {}\n", record.at("count").get<int>(),
             record.at("iterations").get<int64_t>(), asMilliseconds(record, "microseconds"),
             asResidual(record), record.at("converged") ? checkOf(record) : "not converged");
}

void BenchTable::printOperation(const Json& record) {
  const auto peer = [&](const std::string& word) {
    return hasPeer_ ? fmt::format("{:>9}", word) : "";
  };
  head(fmt::format("\n{}\n  {:<14}{:<24}{:>10}{:>10}{}  check", wordIn(record, "type"), "call",
                   "size", "µs", "of floor", peer("cuBLAS")));
  fmt::print("  {:<14}{:<24}{:10.1f}{:>10}{}  {}\n", wordIn(record, "operation"),
             describeSizes(record), record.at("microseconds").get<double>(),
             asShare(ratioOf(record, "floor_microseconds")),
             peer(asRatio(ratioOf(record, "cublas_microseconds"))), checkOf(record));
}

void BenchTable::printSolve(const Json& record) {
  const auto peers = [&](const std::string& plain, const std::string& inGraph) {
    return hasPeer_ ? fmt::format("{:>8}{:>12}", plain, inGraph) : "";
  };
  const auto ratioTo = [&](const char* key) {
    return asRatio(ratioOf(record, key, "iteration_microseconds"));
  };
  head(fmt::format("  {:<24}{:>8}{:>12}{:>12}{:>11}{:>11}{:>10}{:>10}{}  check", "solver",
                   "columns", "set-up, ms", "solve, ms", "total, ms", "iterations", "µs each",
                   "residual", peers("peer", "in a graph")));
  const std::string failure = failureOf(record);
  fmt::print(
      "  {:<24}{:8}{:>12}{:>12}{:>11}{:11}{:10.1f}{:>10}{}  {}\n", describeSolver(record),
      record.at("columns").get<int>(), asMilliseconds(record, "setup_microseconds"),
      asMilliseconds(record, "microseconds"), asMilliseconds(record, "total_microseconds"),
      record.at("iterations").get<int64_t>(), record.at("iteration_microseconds").get<double>(),
      asResidual(record),
      peers(ratioTo("peer_iteration_microseconds"), ratioTo("peer_graph_iteration_microseconds")),
      failure.empty() ? "ok" : failure);
  if (record.contains("direct")) printDirectSteps(record);
}

void BenchTable::printSummary(const Json& document) {
  const Summary summary(document);
  if (summary.means.empty()) return;
  std::vector<size_t> widths(summary.means.front().size());
  for (const std::vector<std::string>& line : summary.means) {
    for (size_t column = 0; column < line.size(); ++column)
      widths[column] = std::max(widths[column], line[column].size());
  }
  for (const std::vector<std::string>& line : summary.means) {
    fmt::print("\n");
    for (size_t column = 0; column < line.size(); ++column) {
      fmt::print(fmt::runtime(column < Summary::textColumns ? "  {:<{}}" : "  {:>{}}"),
                 printable(line[column]), widths[column]);
    }
  }
  fmt::print("\n\n{}\n", summary.verdict);
  for (const std::string& loss : summary.losses) fmt::print("  {}\n", printable(loss));
}

}  // namespace spgpu::cli
