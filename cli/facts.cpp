#include "cli/facts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/error.hpp"

namespace spgpu::cli {

Json factsAsJson(const client::Facts& facts) {
  Json object = Json::object();
  for (auto [key, words] : facts) {
    const bool isList = key == "level-rows" || key == "level-entries";
    const Json value = Json::parse(isList ? '[' + words + ']' : words, nullptr, false);
    std::replace(key.begin(), key.end(), '-', '_');
    object[key] = value.is_discarded() ? Json(words) : value;
  }
  return object;
}

std::string describeChoice(const Json& facts) {
  if (!facts.contains("reason")) return {};
  return fmt::format("Chosen: {} with {}. {}.\n", printable(facts.at("method")),
                     facts.at("preconditioner") == "none" ? "no preconditioner"
                                                          : printable(facts.at("preconditioner")),
                     printable(facts.at("reason")));
}

std::string describeResidual(const Json& facts) {
  const auto number = [&](const char* key) {
    return facts.at(key).is_number() ? facts.at(key).get<double>() : NAN;
  };
  std::string lines;
  if (facts.contains("null_vectors")) {
    lines += fmt::format("A is singular, with {} known null vector(s).",
                         facts.at("null_vectors").get<int>());
    if (facts.contains("inconsistency"))
      lines += fmt::format(" B is inconsistent by {:.2e} of its norm.", number("inconsistency"));
    lines += '\n';
  }
  if (facts.contains("normal_residual")) {
    lines +=
        fmt::format("Least squares: the normal equations have a relative residual of {:.2e}.\n",
                    number("normal_residual"));
  }
  if (facts.contains("error_estimate"))
    lines += fmt::format("The relative error of X is about {:.0e}.\n", number("error_estimate"));
  if (facts.contains("residual_of"))
    lines += "With storage=fp32, that is the residual of the rounded matrix.\n";
  return lines;
}

std::string describePreconditioner(const Json& facts) {
  if (facts.contains("factor_kind")) {
    return fmt::format(
        "Factor: {}, ordered by {}; {} entries in {} front(s), {:.3g} flops, {}, set up in {:.1f} "
        "ms\n"
        "  {}{}log-determinant {}\n",
        printable(facts.at("factor_kind")), printable(facts.at("factor_ordering")),
        withCommas(facts.at("factor_entries")), withCommas(facts.at("fronts")),
        facts.at("factor_flops").get<double>(), describeBytes(facts.at("bytes")),
        facts.at("setup_microseconds").get<double>() / 1000,
        facts.contains("system") ? "of the augmented system: " : "",
        facts.contains("inertia") ? "inertia " + printable(facts.at("inertia")) + "; " : "",
        facts.at("log_determinant").dump());
  }
  if (facts.contains("factor_entries")) {
    return fmt::format(
        "Factors: {} value(s) in {} level(s), {}{}, set up in {:.1f} ms\n",
        withCommas(facts.at("factor_entries")), withCommas(facts.at("factor_levels")),
        facts.contains("shift") ? fmt::format("a shift of {:g}, ", facts.at("shift").get<double>())
                                : "",
        describeBytes(facts.at("bytes")), facts.at("setup_microseconds").get<double>() / 1000);
  }
  if (!facts.contains("level_rows")) return {};
  const Json& rows = facts.at("level_rows");
  const int unknowns = facts.at("unknowns_per_node");
  const int vectors = facts.at("near_null_vectors");
  const std::string nodes =
      unknowns * vectors > 1
          ? fmt::format(", {} unknown(s) a node, {} near-null vector(s)", unknowns, vectors)
          : "";
  std::string lines = fmt::format(
      "Multigrid: {}{}; {} level(s) in {}, operator complexity {:.2f}, {}, set up in {:.1f} ms\n"
      "  level{:>16}{:>18}\n",
      printable(facts.at("coarsening")), nodes, rows.size(), printable(facts.at("level_precision")),
      facts.at("operator_complexity").get<double>(), describeBytes(facts.at("bytes")),
      facts.at("setup_microseconds").get<double>() / 1000, "rows", "entries");
  if (facts.contains("constraint_rows")) {
    lines =
        fmt::format(
            "Saddle point: {} constraint(s), in the {} form; the first block has these levels\n",
            withCommas(facts.at("constraint_rows")), printable(facts.at("block_form"))) +
        lines;
  }
  for (size_t level = 0; level < rows.size(); ++level) {
    lines += fmt::format("  {:5}{:>16}{:>18}{}\n", level, withCommas(rows[level]),
                         withCommas(facts.at("level_entries").at(level)),
                         level + 1 < rows.size() ? "" : "  " + printable(facts.at("coarsest")));
  }
  return lines;
}

std::string describePhases(const Json& facts, double matrixMicroseconds) {
  constexpr std::string_view prefix = "phase_";
  const auto line = [](std::string name, double microseconds) {
    std::replace(name.begin(), name.end(), '_', ' ');
    return fmt::format("  {:<16}{:10.2f} ms\n", name, microseconds / 1000);
  };
  std::string lines = "Phases of the set-up:\n" + line("matrix", matrixMicroseconds);
  for (const auto& [key, microseconds] : facts.items()) {
    if (key.rfind(prefix, 0) == 0)
      lines += line(key.substr(prefix.size(), key.rfind('_') - prefix.size()), microseconds);
  }
  return lines;
}

}  // namespace spgpu::cli
