#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "cli/report/bench_table.hpp"
#include "cli/report/exports.hpp"
#include "cli/report/markup.hpp"
#include "cli/report/solves_figure.hpp"
#include "cli/report/timings.hpp"

namespace spgpu::cli {
namespace {

constexpr const char* opening = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spgpu benchmark</title>
<style>
body { font: 14px/1.4 sans-serif; color: #222; background: #fff; max-width: 76em; margin: 2em auto; padding: 0 1em }
h2 { border-top: 1px solid #ccc; padding-top: 1em; margin-bottom: .2em; overflow-wrap: anywhere }
p, pre { white-space: pre-wrap; overflow-wrap: anywhere }
pre { background: #f5f5f5; padding: .6em }
.row { display: flex; flex-wrap: wrap; gap: 1em 2.5em; align-items: flex-start; margin: 1em 0 }
figure svg { border: 1px solid #999 }
figure { margin: 0 }
figcaption, caption { font-weight: bold; text-align: left; padding-bottom: .3em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
td, th { padding: 1px .8em 1px 0; text-align: left; white-space: nowrap }
.number { text-align: right }
.track { width: 11em }
.track div { height: .9em; min-width: 1px; background: #4a90d9 }
.peer div { background: #e0a030 }
.floor div, .length div { background: #888 }
.stack { width: 20em }
.stack span { display: inline-block; height: .9em; min-width: 1px; background: #4a90d9 }
.stack span:first-child { background: #888 }
.wrong { color: #b3261e; font-weight: bold }
</style></head><body>
<h1>spgpu benchmark</h1>
)";

struct Bar {
  const char* kind;
  std::string label;
  double size;
  std::string figure;
};

std::string drawBars(const std::string& caption, const std::vector<Bar>& bars) {
  double longest = 0;
  for (const Bar& bar : bars) longest = std::max(longest, bar.size);
  std::string table = fmt::format("<table><caption>{}</caption>\n", escaped(caption));
  for (const Bar& bar : bars) {
    const std::string filling =
        bar.size > 0 ? fmt::format("<div style=\"width:{:.1f}%\"></div>", 100 * bar.size / longest)
                     : "";
    table += fmt::format(
        "<tr class=\"{}\"><td>{}</td><td class=\"track\">{}</td><td "
        "class=\"number\">{}</td></tr>\n",
        bar.kind, escaped(bar.label), filling, bar.figure);
  }
  return table + "</table>\n";
}

/// Of one call, in each format.
std::string drawTimes(const std::vector<Timing>& timings) {
  std::vector<Bar> bars;
  const auto add = [&](const char* kind, const std::string& label, double time) {
    bars.push_back({kind, label, time > 0 ? 1 / time : 0, fmt::format("{:.1f} µs", time)});
  };
  for (const Timing& timing : timings) {
    const std::string label = timing.format.empty() ? "spgpu" : timing.format;
    add(timing.correct ? "ours" : "wrong", timing.correct ? label : label + ": WRONG",
        timing.microseconds);
  }
  const Timing& first = timings.front();
  const Ratios& ratios = first.ratios;
  if (ratios.peer)
    add("peer", first.format.empty() ? "peer" : "cuSPARSE CSR", *ratios.peer * first.microseconds);
  if (ratios.bestPeer && ratios.bestPeer != ratios.peer)
    add("peer", "its best", *ratios.bestPeer * first.microseconds);
  if (ratios.floor) add("floor", "floor", *ratios.floor * first.microseconds);
  return drawBars(first.call + ", " + first.type, bars);
}

std::string drawCalls(const std::vector<Timing>& timings, const std::string& subject) {
  std::vector<Timing> own;
  std::copy_if(timings.begin(), timings.end(), std::back_inserter(own), [&](const Timing& timing) {
    return timing.subject == subject && !timing.isIteration;
  });
  std::string row;
  for (const auto& call :
       groupBy(own, [](const Timing& timing) { return std::pair(timing.call, timing.type); }))
    row += drawTimes(call);
  return row.empty() ? "" : "<div class=\"row\">" + row + "</div>\n";
}

std::string drawRowLengths(const std::vector<int64_t>& rowsByLength) {
  std::vector<Bar> bars;
  for (size_t bits = 0; bits < rowsByLength.size(); ++bits) {
    const int64_t rows = rowsByLength[bits];
    const int64_t last = (int64_t{1} << bits) - 1;
    if (rows == 0 && bars.empty()) continue;
    bars.push_back({"length",
                    (bits < 2 ? "" : withCommas(last / 2 + 1) + " to ") + withCommas(last),
                    static_cast<double>(rows), withCommas(rows)});
  }
  return drawBars("Rows by their length", bars);
}

std::string drawPicture(const Picture& picture) {
  constexpr double longestSide = 240;
  if (picture.shades.empty()) return {};
  std::vector<std::string> paths(Picture::darkest + 1);
  for (int64_t cell = 0; cell < picture.height * picture.width; ++cell) {
    paths[picture.shades[cell]] +=
        fmt::format("M{} {}h1v1h-1z", cell % picture.width, cell / picture.width);
  }
  const double scale = longestSide / static_cast<double>(std::max(picture.width, picture.height));
  std::string figure = fmt::format(
      "<figure><figcaption>Pattern</figcaption><svg role=\"img\" aria-label=\"Where the entries "
      "lie\" "
      "width=\"{:.0f}\" height=\"{:.0f}\" viewBox=\"0 0 {} {}\" fill=\"#1b4f8a\">",
      scale * static_cast<double>(picture.width), scale * static_cast<double>(picture.height),
      picture.width, picture.height);
  for (int shade = 1; shade <= Picture::darkest; ++shade) {
    figure +=
        fmt::format(R"(<path opacity="{}" d="{}"/>)", 1.0 * shade / Picture::darkest, paths[shade]);
  }
  return figure + "</svg></figure>\n";
}

std::string drawPortrait(const Portrait& portrait) {
  std::string part = fmt::format("<p>{}</p>\n", describeShape(portrait.shape));
  if (!portrait.comments.empty()) {
    part += "<details><summary>The file's comments</summary><pre>";
    std::istringstream lines(portrait.comments);
    for (std::string line; std::getline(lines, line);) part += escaped(line) + '\n';
    part += "</pre></details>\n";
  }
  return part + fmt::format("<div class=\"row\">{}{}</div>\n", drawPicture(portrait.picture),
                            drawRowLengths(portrait.rowsByLength));
}

std::string drawSummary(const Summary& summary) {
  std::string part = "<table>\n";
  for (const std::vector<std::string>& line : summary.means) {
    part += "<tr>";
    for (size_t column = 0; column < line.size(); ++column) {
      part += fmt::format("<{0}{1}>{2}</{0}>", &line == &summary.means.front() ? "th" : "td",
                          column < Summary::textColumns ? "" : " class=\"number\"",
                          escaped(line[column]));
    }
    part += "</tr>\n";
  }
  part += fmt::format("</table>\n<p>{}</p>\n<ul>", summary.verdict);
  for (const std::string& loss : summary.losses)
    part += fmt::format("<li>{}</li>\n", escaped(loss));
  return part + "</ul>\n";
}

}  // namespace

std::string toPage(const Json& document, const std::vector<Portrait>& portraits) {
  std::string page = opening;
  for (const std::string& line : describeRun(document))
    page += fmt::format("<div>{}</div>\n", escaped(line));
  page += document.at("solves").empty()
              ? "<p>Bars show speed, so longer is faster. The floor is the time to move only the "
                "values and the vectors at the speed of a copy.</p>\n"
              : "<p>Set-up creates the matrix and the solver. The total is that and a first solve, "
                "which also makes the solver's vectors and graphs. "
                "The host has computed each residual anew.</p>\n";
  page += drawSummary(Summary(document));
  for (const Json& error : document.at("errors")) {
    page += fmt::format("<p><span class=\"wrong\">Not measured:</span> {}</p>\n",
                        escaped(describeError(error)));
  }
  const std::vector<Timing> timings = timingsIn(document);
  std::vector<std::string> subjects;
  const auto mention = [&](const std::string& subject) {
    if (std::count(subjects.begin(), subjects.end(), subject) == 0) subjects.push_back(subject);
  };
  for (const Timing& timing : timings) mention(timing.subject);
  for (const Json& skip : document.at("skipped")) mention(skip.at("matrix"));
  for (const std::string& subject : subjects) {
    page += fmt::format("<h2>{}</h2>\n", escaped(subject));
    const auto portrait =
        std::find_if(portraits.begin(), portraits.end(),
                     [&](const Portrait& other) { return other.name == subject; });
    if (portrait != portraits.end()) page += drawPortrait(*portrait);
    page += drawCalls(timings, subject) + drawSolves(document, subject);
    for (const Json& skip : document.at("skipped")) {
      if (skip.at("matrix") != subject) continue;
      page += fmt::format("<div>{} was skipped: {}.</div>\n", escaped(describeSkipped(skip)),
                          escaped(skip.at("reason")));
    }
  }
  return page + "</body></html>\n";
}

}  // namespace spgpu::cli
