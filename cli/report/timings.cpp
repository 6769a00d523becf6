#include "cli/report/timings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace spgpu::cli {
namespace {

Ratios ratiosIn(const Json& record, double ours, const char* peer, const char* bestPeer) {
  const auto ratioTo = [&](const char* key) {
    const std::optional<double> time = numberIn(record, key);
    return time > 0 && ours > 0 ? std::optional(*time / ours) : std::nullopt;
  };
  return {ratioTo("floor_microseconds"), ratioTo(peer), ratioTo(bestPeer)};
}

std::string describeLoss(const Timing& loss) {
  return fmt::format("{} on {}: {}, {}{}", asRatio(loss.ratios.bestPeer), printable(loss.subject),
                     loss.call, loss.type, loss.format.empty() ? "" : ", " + loss.format);
}

bool isLoss(const Timing& timing) {
  return timing.ratios.bestPeer.value_or(1) < 1;
}

}  // namespace

std::string describeProduct(const Json& result) {
  const char* matrix = result.at("op") == "n" ? "A" : result.at("op") == "t" ? "A^T" : "A^H";
  const int64_t columns = result.at("columns");
  if (columns == 1) return fmt::format("{} x", matrix);
  return fmt::format("{} X, {} {}-major", matrix, columns,
                     result.at("layout") == "row" ? "row" : "col");
}

std::string describeSizes(const Json& operation) {
  std::string sizes;
  for (const Json& value : operation) {
    if (value.is_number_integer()) sizes += (sizes.empty() ? "" : " × ") + withCommas(value);
  }
  return sizes;
}

Json laterList(const Json& document, const char* name) {
  return document.value(name, Json::array());
}

std::string describeSolver(const Json& solve) {
  return printable(solve.at("method")) + ", " + printable(solve.at("preconditioner"));
}

std::string failureOf(const Json& solve) {
  const std::string stop = printable(solve.at("stop"));
  if (stop == "converged" || stop == "rounding") return solve.at("correct") ? "" : "WRONG";
  return fmt::format("FAILED ({}){}", stop, solve.at("correct") ? "" : ", residual not confirmed");
}

std::string describeSkipped(const Json& skipped) {
  return skipped.contains("method") ? describeSolver(skipped) : printable(skipped.at("format"));
}

std::string describeError(const Json& error) {
  const std::string matrix = error.at("matrix");
  const std::string message = error.at("message");
  return message.find(matrix) != std::string::npos ? message : matrix + ": " + message;
}

std::optional<double> numberIn(const Json& record, const char* key) {
  const auto found = record.find(key);
  if (found == record.end() || found->is_null()) return {};
  return (found->is_object() ? found->at("microseconds") : *found).get<double>();
}

std::vector<Timing> timingsIn(const Json& document) {
  std::vector<Timing> timings;
  for (const Json& record : document.at("results")) {
    const double time = record.at("microseconds");
    timings.push_back({record.at("matrix"), describeProduct(record), record.at("type"),
                       record.at("format"), time, record.at("correct"),
                       ratiosIn(record, time, "cusparse_csr", "cusparse_best")});
  }
  for (const auto& [list, call] : {std::pair{"sparse_products", "A A"},
                                   {"factors", "L and U solves"},
                                   {"eigenproblems", "eigenpairs"}}) {
    for (const Json& record : laterList(document, list)) {
      const double time = record.at("microseconds");
      timings.push_back({record.at("matrix"), call, record.at("type"), record.at("format"), time,
                         record.at("correct"),
                         ratiosIn(record, time, "cusparse_csr", "cusparse_csr")});
    }
  }
  for (const Json& record : document.at("operations")) {
    const double time = record.at("microseconds");
    timings.push_back({describeSizes(record), record.at("operation"), record.at("type"), "", time,
                       record.at("correct"),
                       ratiosIn(record, time, "cublas_microseconds", "cublas_microseconds")});
  }
  for (const Json& record : document.at("solves")) {
    const double time = record.at("iteration_microseconds");
    const std::string call =
        fmt::format("{}, {} col.", describeSolver(record), record.at("columns").get<int>());
    timings.push_back(
        {record.at("matrix"), call, record.at("type"), "", time, record.at("correct"),
         ratiosIn(record, time, "peer_iteration_microseconds", "peer_graph_iteration_microseconds"),
         true});
  }
  return timings;
}

std::vector<Timing> withoutForcedFormats(std::vector<Timing> timings) {
  const auto isAuto = [](const Timing& timing) { return timing.format == "auto"; };
  if (std::none_of(timings.begin(), timings.end(), isAuto)) return timings;
  const auto isForced = [&](const Timing& timing) {
    return !timing.format.empty() && !isAuto(timing);
  };
  timings.erase(std::remove_if(timings.begin(), timings.end(), isForced), timings.end());
  return timings;
}

Ratios meansOf(const std::vector<Timing>& timings) {
  Ratios means;
  for (const auto member : {&Ratios::floor, &Ratios::peer, &Ratios::bestPeer}) {
    double logarithms = 0;
    int count = 0;
    for (const Timing& timing : timings) {
      if (!timing.correct || !(timing.ratios.*member)) continue;
      logarithms += std::log(*(timing.ratios.*member));
      ++count;
    }
    if (count > 0) means.*member = std::exp(logarithms / count);
  }
  return means;
}

Summary::Summary(const Json& document) {
  std::vector<Timing> timings = timingsIn(document);
  const Ratios overall = meansOf(timings);
  if (!overall.floor && !overall.peer) return;

  // With one matrix, a mean for each product would only repeat its row.
  const bool isAlone =
      groupBy(timings, [](const Timing& timing) { return timing.subject; }).size() == 1;
  const auto labelOf = [&](const Timing& timing) {
    return std::vector{isAlone ? "all" : timing.call, timing.type, timing.format};
  };
  means.push_back({"geometric means", "type", "format", "cases", "of floor"});
  if (overall.peer) means.back().insert(means.back().end(), {"to peer", "to its best"});
  for (const std::vector<Timing>& group : groupBy(timings, labelOf)) {
    const Ratios mean = meansOf(group);
    if (!mean.floor && !mean.peer) continue;
    std::vector<std::string>& line = means.emplace_back(labelOf(group.front()));
    line.insert(line.end(), {std::to_string(group.size()), asShare(mean.floor)});
    if (overall.peer) line.insert(line.end(), {asRatio(mean.peer), asRatio(mean.bestPeer)});
  }
  if (!overall.peer) {
    verdict = "No peer ran, so there are no wins or losses.";
    return;
  }

  const auto allLosses = static_cast<size_t>(std::count_if(timings.begin(), timings.end(), isLoss));
  timings = withoutForcedFormats(timings);
  const auto lacksPeer = [](const Timing& timing) { return !timing.ratios.bestPeer; };
  timings.erase(std::remove_if(timings.begin(), timings.end(), lacksPeer), timings.end());
  std::stable_sort(timings.begin(), timings.end(), [](const Timing& left, const Timing& right) {
    return left.ratios.bestPeer < right.ratios.bestPeer;
  });
  for (const Timing& timing : timings) {
    if (isLoss(timing)) losses.push_back(describeLoss(timing));
  }
  verdict = fmt::format("Losses to the peer at its best: {} of {}", losses.size(), timings.size());
  if (allLosses > losses.size())
    verdict += fmt::format(", and {} more in forced formats", allLosses - losses.size());
  verdict += '.';
}

std::string asRatio(std::optional<double> ratio) {
  return ratio ? fmt::format("{:.2f}×", *ratio) : "-";
}

std::string asMilliseconds(const Json& record, const char* key) {
  const std::optional<double> time = numberIn(record, key);
  return time ? fmt::format("{:.2f}", *time / 1000) : "-";
}

std::string asResidual(const Json& solve) {
  const std::optional<double> residual = numberIn(solve, "residual");
  return residual ? fmt::format("{:.1e}", *residual) : "-";
}

std::string asShare(std::optional<double> ratio) {
  return ratio ? fmt::format("{:.0f}%", 100 * *ratio) : "-";
}

}  // namespace spgpu::cli
