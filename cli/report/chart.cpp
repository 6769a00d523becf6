// A panel for each call, and in each a bar for each matrix, all to one scale.
#include <fmt/core.h>

#include <algorithm>

#include "cli/report/exports.hpp"
#include "cli/report/markup.hpp"
#include "cli/report/timings.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {
namespace {

struct ChartPolicy {
  static constexpr int panelsAcross = 5;
  static constexpr int panelWidth = 160;
  static constexpr int longestBar = 112;
  static constexpr int lineHeight = 20;
  static constexpr int letterWidth = 7;
  static constexpr int margin = 16;
};

class Chart {
 public:
  explicit Chart(const std::vector<Timing>& timings) : hasPeer_(meansOf(timings).peer) {
    for (const Timing& timing : timings) {
      if (lineOf(timing.subject) == subjects_.size()) subjects_.push_back(timing.subject);
      labelWidth_ = std::max(
          labelWidth_, static_cast<int>(timing.subject.size() + 2) * ChartPolicy::letterWidth);
      largest_ = std::max(largest_, ratioOf(timing.ratios).value_or(0));
    }
  }

  [[nodiscard]] bool hasPeer() const { return hasPeer_; }
  [[nodiscard]] int labelWidth() const { return labelWidth_; }
  [[nodiscard]] int panelHeight() const { return topOf(subjects_.size() + 2); }

  [[nodiscard]] std::string drawLabels() const {
    std::string labels;
    for (size_t line = 0; line <= subjects_.size(); ++line) {
      labels += fmt::format("<text y=\"{}\">{}</text>\n", topOf(line) + 11,
                            line < subjects_.size() ? escaped(subjects_[line]) : "geometric mean");
    }
    return labels;
  }

  [[nodiscard]] std::string drawPanel(const std::vector<Timing>& timings) const {
    const Timing& first = timings.front();
    std::string panel = fmt::format(
        "<text y=\"11\" font-weight=\"bold\">{}</text><text y=\"27\" fill=\"#666\">{}</text>\n",
        escaped(first.call),
        escaped(first.type + (first.format.empty() ? "" : ", ") + first.format));
    for (const Timing& timing : timings) {
      if (timing.correct) panel += drawBar(lineOf(timing.subject), timing.ratios, "#4a90d9");
    }
    panel += drawBar(subjects_.size(), meansOf(timings), "#1b4f8a");
    return panel +
           fmt::format("<path d=\"M{:.1f} {}V{}\" stroke=\"#222\" stroke-dasharray=\"2\"/>\n",
                       lengthOf(1), topOf(0) - 3, topOf(subjects_.size() + 1) - 3);
  }

 private:
  static int topOf(size_t line) { return static_cast<int>(line + 2) * ChartPolicy::lineHeight; }
  [[nodiscard]] size_t lineOf(const std::string& subject) const {
    return std::find(subjects_.begin(), subjects_.end(), subject) - subjects_.begin();
  }
  [[nodiscard]] std::optional<double> ratioOf(const Ratios& ratios) const {
    return hasPeer_ ? ratios.peer : ratios.floor;
  }
  [[nodiscard]] double lengthOf(double ratio) const {
    return ChartPolicy::longestBar * ratio / largest_;
  }

  [[nodiscard]] std::string drawBar(size_t line, const Ratios& ratios, const char* colour) const {
    const std::optional<double> ratio = ratioOf(ratios);
    if (!ratio) return {};
    return fmt::format(
        "<rect y=\"{}\" width=\"{:.1f}\" height=\"14\" fill=\"{}\"/><text x=\"{:.1f}\" "
        "y=\"{}\">{}</text>\n",
        topOf(line), lengthOf(*ratio), hasPeer_ && *ratio < 1 ? "#d9603b" : colour,
        lengthOf(std::max(*ratio, 1.0)) + 4, topOf(line) + 11,
        hasPeer_ ? asRatio(ratio) : asShare(ratio));
  }

  bool hasPeer_;
  std::vector<std::string> subjects_;
  int labelWidth_ = 16 * ChartPolicy::letterWidth;
  double largest_ = 1;
};

}  // namespace

std::string toChart(const Json& document) {
  const std::vector<Timing> timings = withoutForcedFormats(timingsIn(document));
  const auto panels = groupBy(timings, [](const Timing& timing) {
    return std::tuple(timing.call, timing.type, timing.format);
  });
  const Chart chart(timings);
  const char* rival = !chart.hasPeer()                 ? "the floor"
                      : document.at("results").empty() ? "NVIDIA's libraries"
                                                       : "cuSPARSE CSR";
  const std::string title =
      text("Speed of spgpu against ", rival, " (dashed), on ", escaped(document.at("device")));

  std::string body;
  int top = ChartPolicy::margin + 2 * ChartPolicy::lineHeight - chart.panelHeight();
  const auto place = [&](int left, const std::string& drawing) {
    body += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", ChartPolicy::margin + left,
                        top, drawing);
  };
  for (size_t panel = 0; panel < panels.size(); ++panel) {
    const auto column = static_cast<int>(panel % ChartPolicy::panelsAcross);
    if (column == 0) {
      top += chart.panelHeight();
      place(0, chart.drawLabels());
    }
    place(chart.labelWidth() + column * ChartPolicy::panelWidth, chart.drawPanel(panels[panel]));
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" "
      "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n<title>{2}</title>\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n"
      "<text x=\"{3}\" y=\"30\" font-size=\"16\" font-weight=\"bold\">{2}</text>\n{4}</svg>\n",
      2 * ChartPolicy::margin + chart.labelWidth() +
          ChartPolicy::panelsAcross * ChartPolicy::panelWidth,
      top + chart.panelHeight(), title, ChartPolicy::margin, body);
}

}  // namespace spgpu::cli
