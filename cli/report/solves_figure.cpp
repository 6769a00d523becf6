#include "cli/report/solves_figure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/report/markup.hpp"
#include "cli/report/timings.hpp"

namespace spgpu::cli {
namespace {

using Solves = std::vector<Json>;

/// A colour for each preconditioner and a dash for each method, in the order in which they come.
class Pens {
 public:
  std::string of(const Json& solve) {
    constexpr std::array colours{"#666",    "#1b6fc2", "#1a9850", "#d98a00",
                                 "#8e44ad", "#00a0a8", "#a0522d"};
    constexpr std::array dashes{"none", "7 3", "2 3", "9 3 2 3", "12 5"};
    const size_t colour =
        colours_.try_emplace(solve.at("preconditioner"), colours_.size()).first->second;
    const size_t dash =
        dashes_.try_emplace({solve.at("method"), solve.at("columns")}, dashes_.size())
            .first->second;
    return fmt::format(R"(fill="none" stroke-width="1.6" stroke="{}" stroke-dasharray="{}")",
                       colours[colour % colours.size()], dashes[dash % dashes.size()]);
  }

 private:
  std::map<std::string, size_t> colours_;
  std::map<std::pair<std::string, int>, size_t> dashes_;
};

/// The first release measured no set-up.
double totalOf(const Json& solve) {
  return numberIn(solve, "total_microseconds").value_or(solve.at("microseconds"));
}

std::string drawTable(const Solves& solves, Pens& pens) {
  double longest = 0;
  for (const Json& solve : solves)
    longest = std::max(longest, failureOf(solve).empty() ? totalOf(solve) : 0);
  std::string table =
      fmt::format("<table><caption>Time to solution, {}</caption>\n<tr><th></th><th>solver</th>",
                  escaped(solves.front().at("type")));
  for (const char* heading :
       {"columns", "set-up, ms", "solve, ms", "total, ms", "iterations", "residual"})
    table += fmt::format("<th class=\"number\">{}</th>", heading);
  table += "<th>total: set-up in grey, and shorter is faster</th></tr>\n";
  for (const Json& solve : solves) {
    const std::string failure = failureOf(solve);
    table += fmt::format(
        R"(<tr class="{}"><td><svg width="28" height="8"><path d="M0 4h28" {}/></svg></td><td>{}</td>)",
        failure.empty() ? "solved" : "wrong", pens.of(solve), escaped(describeSolver(solve)));
    for (const std::string& figure :
         {withCommas(solve.at("columns")), asMilliseconds(solve, "setup_microseconds"),
          asMilliseconds(solve, "microseconds"), asMilliseconds(solve, "total_microseconds"),
          withCommas(solve.at("iterations")), asResidual(solve)})
      table += fmt::format("<td class=\"number\">{}</td>", figure);
    const double setup = numberIn(solve, "setup_microseconds").value_or(0);
    table +=
        !failure.empty()
            ? fmt::format("<td>{}</td></tr>\n", escaped(failure))
            : fmt::format(
                  R"(<td class="stack"><span style="width:{:.1f}%"></span><span style="width:{:.1f}%"></span></td></tr>)"
                  "\n",
                  99 * setup / longest, 99 * (totalOf(solve) - setup) / longest);
  }
  return table + "</table>\n";
}

/// The residual against the iterations. Both scales are logarithmic, since counts differ widely.
class Curves {
 public:
  explicit Curves(const Solves& solves) {
    for (const Json& solve : solves) {
      for (const auto& [x, y] : pointsOf(solve)) {
        right_ = std::max(right_, std::ceil(x));
        top_ = std::max(top_, std::ceil(y));
        bottom_ = std::min(bottom_, std::floor(y));
      }
    }
  }

  [[nodiscard]] std::string drawAxes() const {
    std::string axes;
    const int stride = static_cast<int>(top_ - bottom_) / 12 + 1;
    for (auto power = static_cast<int>(top_); power >= bottom_; power -= stride) {
      axes += fmt::format(
          R"(<path d="M{} {:.1f}h{}" stroke="#ddd"/><text x="{}" y="{:.1f}" text-anchor="end">1e{}</text>)",
          left, yOf(power), width, left - 5, yOf(power) + 4, power);
    }
    for (int power = 0; power <= right_; ++power) {
      axes += fmt::format(
          R"(<path d="M{:.1f} {}v{}" stroke="#ddd"/><text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
          xOf(power), top, height, xOf(power), top + height + 16,
          withCommas(std::llround(std::pow(10, power))));
    }
    return axes + fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">iteration</text>)",
                              left + width / 2, top + height + 34);
  }

  /// One that failed ends in a cross.
  [[nodiscard]] std::string drawCurve(const Json& solve, const std::string& pen) const {
    std::string path;
    std::string end;
    for (const auto& [x, y] : pointsOf(solve)) {
      end = fmt::format("{:.1f} {:.1f}", xOf(x), yOf(y));
      path += (path.empty() ? "M" : "L") + end;
    }
    if (path.empty()) return {};
    const std::string cross = fmt::format(
        R"(<path d="M{}m-4 -4l8 8m0 -8l-8 8" stroke="#b3261e" stroke-width="2"/>)", end);
    return fmt::format("<path d=\"{}\" {}><title>{}</title></path>{}\n", path, pen,
                       escaped(describeSolver(solve)), failureOf(solve).empty() ? "" : cross);
  }

 private:
  static constexpr int left = 48;
  static constexpr int top = 12;
  static constexpr int width = 480;
  static constexpr int height = 260;

  /// As logarithms. A residual of 0 is drawn at the limit of the precision.
  static std::vector<std::pair<double, double>> pointsOf(const Json& solve) {
    std::vector<std::pair<double, double>> points;
    for (const Json& point : solve.value("history", Json::array())) {
      if (point.at(1).is_null() || !std::isfinite(point.at(1).get<double>()) || point.at(0) < 1)
        continue;
      points.emplace_back(std::log10(point.at(0).get<int64_t>()),
                          std::log10(std::max(point.at(1).get<double>(), 1e-17)));
    }
    return points;
  }
  [[nodiscard]] double xOf(double power) const { return left + width * power / right_; }
  [[nodiscard]] double yOf(double power) const {
    return top + height * (top_ - power) / (top_ - bottom_);
  }

  // The powers of ten at the edges.
  double right_ = 1;
  double top_ = 0;
  double bottom_ = -1;
};

std::string drawCurves(const Solves& solves, Pens& pens) {
  const Curves curves(solves);
  std::string paths;
  for (const Json& solve : solves) paths += curves.drawCurve(solve, pens.of(solve));
  if (paths.empty()) return {};
  return fmt::format(
      "<figure><figcaption>Convergence: the relative residual</figcaption><svg role=\"img\" "
      "aria-label=\"The residual "
      "of each solve\" width=\"560\" height=\"315\" font-size=\"12\">{}\n{}</svg></figure>\n",
      curves.drawAxes(), paths);
}

}  // namespace

std::string drawSolves(const Json& document, const std::string& matrix) {
  std::map<std::string, Solves> byType;
  for (const Json& solve : document.at("solves")) {
    if (solve.at("matrix") == matrix) byType[solve.at("type")].push_back(solve);
  }
  std::string part;
  for (const auto& [type, solves] : byType) {
    Pens pens;
    part += "<div class=\"row\">" + drawTable(solves, pens);
    part += drawCurves(solves, pens) + "</div>\n";
  }
  return part;
}

}  // namespace spgpu::cli
