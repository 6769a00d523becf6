#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/device.hpp"
#include "cli/facts.hpp"
#include "cli/report/portrait.hpp"
#include "cli/sources.hpp"
#include "client/uploaded_csr.hpp"
#include "direct/fill.hpp"
#include "engine/choice.hpp"
#include "graph/compression.hpp"
#include "runtime/error.hpp"
#include "solvers/preconditioners/multigrid/coarsening/sample.hpp"
#include "solvers/preconditioners/options.hpp"

namespace spgpu::cli {
namespace {

constexpr int64_t cellsInPicture = 24;

struct Description {
  Type type;
  RowStatistics rows;
  client::MatrixFacts chosen;
  std::vector<std::pair<const char*, double>> bytes;  ///< In each format.
  Json solver{};  ///< The facts of `auto` before its first solve.
  int blockSize = 1;
  int64_t factorEntries = 0;    ///< Of one triangle, as estimated.
  bool isOwnTranspose = false;  ///< So that transposed products need no second copy.
};

bool servesAsTranspose(const Device& device, spgpuMatrix_t matrix) {
  client::check(spgpuMatrixPrepare(device.handle, matrix, SPGPU_OP_T, SPGPU_COL_MAJOR, 1));
  return client::factsOf(matrix).transposeBytes == 0;
}

/// The unknowns of a node, as multigrid finds them.
int blockSizeOf(const Csr& matrix) {
  if (matrix.pattern.rows != matrix.pattern.cols || matrix.pattern.rows == 0) return 1;
  solvers::LevelMatrix level{matrix.ref()};
  solvers::surveyRows(Queue{}, level, 0);
  return solvers::detectUnknownsPerNode(Queue{}, level);
}

Description describe(const Device& device, const Csr& matrix, Type type, const std::string& words) {
  const client::UploadedCsr uploaded(device.handle.queue(), matrix, type, false);
  Description description{type,
                          measurePattern(Queue{}, uploaded.host).rows,
                          client::factsOf(uploaded.create(device.handle, words).get()),
                          {}};
  // A solver does not look at an updatable matrix before it solves.
  const client::OwnedMatrix fixed = uploaded.create(device.handle, words + " updatable=no");
  description.solver = factsAsJson(client::factsOf(
      client::createSolver(device.handle, fixed.get(), "method=auto preconditioner=auto").get()));
  description.blockSize = blockSizeOf(matrix);
  if (matrix.pattern.rows == matrix.pattern.cols) {
    description.factorEntries = std::llround(
        direct::estimateFill(graph::compress({}, matrix.pattern.view()).graph).entries);
  }
  // Any other matrix would build its transpose for nothing.
  if (description.solver.value("hermitian", "") == "yes" || isComplexType(type))
    description.isOwnTranspose =
        servesAsTranspose(device, uploaded.create(device.handle, words).get());
  description.bytes.emplace_back("auto", description.chosen.bytes);
  MatrixOptions options = parseMatrixOptions(words);
  const int valueBytes = sizeOf(options.singleStorage ? singleOf(type) : type);
  for (const Format format : {Format::csr, Format::ell, Format::hell, Format::dia, Format::hdia}) {
    options.format = format;
    description.bytes.emplace_back(nameOf(format),
                                   bytesInFormat(Queue{}, uploaded.host, valueBytes, options));
  }
  return description;
}

double share(double total, int64_t count) {
  return count > 0 ? total / static_cast<double>(count) : 0;
}

double meanLength(const Shape& shape) {
  return share(static_cast<double>(shape.entries), shape.rows);
}

/// The microseconds of a first solve, by the preconditioner.
Json predictionsOf(const Json& solver) {
  Json predictions = Json::object();
  for (const solvers::PreconditionerKind& kind : solvers::preconditionerKinds()) {
    const std::string key = text("predicted_", kind.name, "_microseconds");
    if (solver.contains(key)) predictions[std::string(kind.name)] = solver.at(key);
  }
  return predictions;
}

Json toJson(const Shape& shape, const Description& description) {
  Json bytes;
  for (const auto& [format, size] : description.bytes) {
    bytes[format] = size < 0x1p63 ? Json(std::llround(size)) : Json(size);
  }
  const Json& solver = description.solver;
  Json document{
      {"type", nameOf(description.type)},
      {"rows", shape.rows},
      {"cols", shape.cols},
      {"nnz", shape.entries},
      {"row_lengths",
       {{"shortest", description.rows.shortest},
        {"mean", meanLength(shape)},
        {"longest", description.rows.longest}}},
      {"empty_rows", description.rows.empty},
      {"format", description.chosen.format},
      {"reason", description.chosen.reason},
      {"bytes_per_entry", share(static_cast<double>(description.chosen.bytes), shape.entries)},
      {"bytes", bytes},
      {"own_transpose", description.isOwnTranspose},
      {"hermitian", solver.value("hermitian", "no") == "yes"},
      {"block_size", description.blockSize},
      {"method", solver.at("method")},
      {"preconditioner", solver.at("preconditioner")}};
  if (solver.contains("hermitian")) {
    for (const std::string sign : {"positive", "negative", "zero"})
      document["diagonal"][sign] = solver.at("diagonal_" + sign);
    document["factor_entries"] = description.factorEntries;
    document["predicted_microseconds"] = predictionsOf(solver);
  }
  return document;
}

void printForSolving(const Description& description) {
  const Json& solver = description.solver;
  if (solver.contains("hermitian")) {
    fmt::print("\nIt is {}{}, and its nodes have {} unknown(s).\n",
               solver.at("hermitian") == "yes" ? "" : "not ",
               isComplexType(description.type) ? "Hermitian" : "symmetric", description.blockSize);
    fmt::print("Its diagonal has {} positive, {} negative and {} zero entries.\n",
               withCommas(solver.at("diagonal_positive")),
               withCommas(solver.at("diagonal_negative")), withCommas(solver.at("diagonal_zero")));
    fmt::print("A triangular factor would have about {:.2g} entries.\n\n  {:<16}{:>14}\n",
               static_cast<double>(description.factorEntries), "preconditioner", "predicted, ms");
    const Json predictions = predictionsOf(solver);
    for (const auto& [name, microseconds] : predictions.items()) {
      const bool isBound = name == "direct" && !solver.contains("predicted_factor_bytes");
      fmt::print("  {:<16}{:14.1f}{}\n", name, microseconds.get<double>() / 1000,
                 isBound ? " or more" : "");
    }
  }
  fmt::print("\nspgpu solve would start with method={} preconditioner={}.\n",
             printable(solver.at("method")), printable(solver.at("preconditioner")));
}

void print(const std::string& name, const PatternView& pattern, const Description& description) {
  const RowStatistics& rows = description.rows;
  fmt::print("\n{}: {}, {}\n", printable(name), describeShape(pattern), nameOf(description.type));
  fmt::print("Rows have {} to {} entries, {:.1f} on average; {} are empty.\n",
             withCommas(rows.shortest), withCommas(rows.longest), meanLength(pattern),
             rows.empty > 0 ? withCommas(rows.empty) : "none");
  fmt::print("\n{}\n  {:<8}{:>12}{:>16}\n", Picture(pattern, cellsInPicture).toText(), "format",
             "size", "bytes an entry");
  for (const auto& [format, size] : description.bytes) {
    fmt::print("  {:<8}{:>12}{:16.2f}\n", format, describeBytes(size),
               share(size, pattern.entries));
  }
  fmt::print("\nauto picks {}: {}.\n", description.chosen.format, description.chosen.reason);
  if (description.isOwnTranspose) fmt::print("Transposed products need no second copy.\n");
  printForSolving(description);
}

}  // namespace

ExitStatus runInfo(const Arguments& arguments) {
  checkMatrixOptions(arguments);
  const std::vector<Type> types = typesOf(arguments);
  const Device device(deviceOf(arguments));
  const std::string& name = arguments.matrices.front();
  const Csr matrix = load(arguments, name).matrix;
  const Description description =
      describe(device, matrix, types.empty() ? matrix.type : types.front(), arguments.options);
  if (arguments.json) {
    Json document = device.toJson();
    document["matrix"] = name;
    document.update(toJson(matrix.pattern.shape(), description));
    printJson(document);
  } else {
    device.print();
    print(name, matrix.pattern.view(), description);
  }
  return success;
}

}  // namespace spgpu::cli
