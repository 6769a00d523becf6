#include "engine/choice.hpp"

#include <cmath>
#include <optional>

#include "runtime/error.hpp"

namespace spgpu {
namespace {

constexpr const char* askedFor = "it was asked for";

int hackSizeOf(const MatrixOptions& options) {
  return options.format == Format::hell || options.format == Format::hdia ? options.hackSize : 0;
}

bool isEllpack(Format format) {
  return format == Format::ell || format == Format::hell;
}

// In doubles, since the slots of a hopeless format can overflow when counted in bytes.
double plannedBytes(const EllpackLayout& layout, int bytesPerSlot) {
  return static_cast<double>(layout.hackStarts.bytes() + layout.lengths.bytes()) +
         static_cast<double>(layout.slots) * (bytesPerSlot + static_cast<int>(sizeof(int)));
}

double plannedBytes(const DiagonalLayout& layout, int bytesPerSlot) {
  return static_cast<double>(layout.hackStarts.bytes() + layout.offsets.bytes()) +
         static_cast<double>(layout.slots) * (bytesPerSlot + 1.0 / 8);
}

Layout buildPadded(const Queue& queue, const PatternView& pattern, int valueBytes,
                   const MatrixOptions& options, SlotMap& map) {
  const auto requireFit = [&](const auto& layout) {
    requireRoom(queue.device, plannedBytes(layout, valueBytes + static_cast<int>(sizeof(int64_t))),
                text("format=", nameOf(options.format), " pads ", pattern.entries, " entries to ",
                     layout.slots, " slots; building it"));
  };
  if (isEllpack(options.format)) {
    EllpackLayout layout = planEllpack(queue, pattern, hackSizeOf(options));
    requireFit(layout);
    fillEllpack(queue, pattern, layout, map);
    return layout;
  }
  DiagonalLayout layout = planDiagonal(queue, pattern, hackSizeOf(options));
  requireFit(layout);
  fillDiagonal(queue, pattern, layout, map);
  return layout;
}

std::string describe(const MixedLayout& layout, int64_t entries) {
  std::string parts;
  const auto mention = [&](int64_t count, const char* where) {
    if (count == 0) return;
    const long percent =
        std::lround(100 * static_cast<double>(count) / static_cast<double>(entries));
    parts += text(parts.empty() ? "" : ", ", percent > 0 ? text(percent) : "under 1", "% ", where);
  };
  mention(layout.census.diagonal, "lie on diagonals and need no index");
  mention(layout.census.blockDiagonal, "lie in diagonals of dense blocks and need no index");
  mention(layout.census.blocks, "lie in dense blocks and take one column a block");
  mention(layout.census.narrow, "are near each other and take 16-bit columns");
  mention(layout.census.wide, "are scattered and take 32-bit columns");
  mention(layout.census.longRows, "are in long rows, which are cut into pieces");
  if (layout.popular.columns.size() > 0) {
    parts += text("; ", std::lround(100 * layout.popular.share),
                  "% lie in a few popular columns, whose part of x is kept in shared memory");
  }
  if (layout.ranking.count > 0)
    parts += "; x is gathered from a copy with its busiest columns first";
  return "of the entries, " + parts;
}

/// Measures a pattern by building its layouts, and keeps them for the one that is chosen.
class LayoutBuilder : public Statistics {
 public:
  LayoutBuilder(const Queue& queue, const PatternStatistics& measured, Pattern pattern,
                const EntryValues& values, int valueBytes, const MatrixOptions& options,
                SlotMap& map)
      : Statistics(pattern.shape(), measured.locality),
        queue_(queue),
        rows_(measured.rows),
        pattern_(std::move(pattern)),
        values_(values),
        valueBytes_(valueBytes),
        options_(options),
        map_(map) {}

  int64_t slotsOnDiagonals() override {
    if (!diagonals_) diagonals_ = planDiagonal(queue_, pattern_.view(), 0);
    return diagonals_->slots;
  }
  double popularShare(int places) override {
    return popular_.emplace(findPopularColumns(queue_, pattern_.view(), places)).share;
  }
  MixedCensus census(bool withRanks) override {
    diagonals_.reset();
    popular_.reset();
    Ranking ranking = withRanks ? rankColumns(queue_, pattern_) : Ranking{};
    return mixed_
        .emplace(buildMixed(queue_, pattern_.view(), std::move(ranking), valueBytes_, map_))
        .census;
  }

  Repetition repetition() override {
    const bool isDeclared = options_.symmetry != Symmetry::unknown && !options_.ignoresValues;
    if (!options_.trustsValues() && !isDeclared) return {};
    Repetition found = measureRepetition(queue_, pattern_.view(), values_);
    if (!options_.trustsValues()) found.ofValues = 0;
    return found;
  }
  bool hasDistinctRowsUpTo(int most) override {
    distinct_ = findDistinctRows(queue_, pattern_.view(), values_, most);
    return distinct_.has_value();
  }
  bool isMirrored() override {
    symmetry_ = options_.symmetry;
    if (symmetry_ == Symmetry::unknown && options_.trustsValues())
      symmetry_ = findSymmetry(queue_, pattern_.view(), values_, Equality::ofBits);
    return symmetry_ != Symmetry::unknown;
  }

  Choice build(const Decision& decision) {
    const bool isUniform =
        mayBeUniform(decision.format) && hasUniformValues(queue_, pattern_.view(), values_);
    Choice choice = layOut(decision);
    choice.symmetry = symmetry_;
    if (!isUniform) return choice;
    choice.isUniform = true;
    choice.reason += "; all values are equal, so one is stored";
    map_ = {1, {}};
    return choice;
  }

 private:
  /// A format that was asked for by name is stored as the manual describes it.
  [[nodiscard]] bool mayBeUniform(Format format) const {
    const bool isMixed = format >= Format::mixed && format <= Format::ranked;
    return options_.trustsValues() &&
           (isMixed || (format == Format::csr && options_.format == Format::automatic));
  }

  Choice layOut(const Decision& decision) {
    switch (decision.format) {
      case Format::csr:
        return inCsr(decision.reason);
      case Format::dia:
        if (diagonals_) return onWholeDiagonals(std::move(*diagonals_));
        [[fallthrough]];
      case Format::ell:
      case Format::hell:
      case Format::hdia:
        return {decision.format, askedFor, locality,
                buildPadded(queue_, pattern_.view(), valueBytes_, options_, map_)};
      case Format::mixed:
      case Format::popular:
      case Format::ranked:
        return inMixed(decision);
      case Format::mirrored:
        return inUpperDiagonals();
      case Format::table:
        return inTable();
      case Format::automatic:
        break;
    }
    fail(Status::unspecified, "no layout was chosen");
  }

  Choice inCsr(const char* reason) {
    return {Format::csr, reason, locality, buildCsr(queue_, std::move(pattern_), rows_, map_)};
  }

  Choice onWholeDiagonals(DiagonalLayout layout) {
    fillDiagonal(queue_, pattern_.view(), layout, map_);
    return {Format::dia,
            text("all entries lie on ", layout.offsets.size(),
                 " nearly full diagonal(s), which need no index"),
            locality, std::move(layout)};
  }

  /// The rules have planned them. A test that names the format has not.
  const DiagonalLayout& stencilDiagonals() {
    slotsOnDiagonals();
    require(diagonals_.value().offsets.size() <= mostStencilDiagonals, "A has too many diagonals");
    return diagonals_.value();
  }

  Choice inUpperDiagonals() {
    require(symmetry_ != Symmetry::unknown || isMirrored(), "A is not symmetric");
    StencilLayout layout =
        buildMirrored(queue_, pattern_.view(), stencilDiagonals(), symmetry_, map_);
    const int count = layout.shape.count;
    return {Format::mirrored,
            text("the matrix is ", symmetry_ == Symmetry::hermitian ? "Hermitian" : "symmetric",
                 ", so of its ", count, " diagonal(s) only the upper ", count - count / 2,
                 " are stored"),
            locality, std::move(layout)};
  }

  Choice inTable() {
    require(distinct_ || hasDistinctRowsUpTo(DistinctRows::most), "A has too many distinct rows");
    StencilLayout layout =
        buildTable(queue_, pattern_.view(), stencilDiagonals(), std::move(distinct_.value()), map_);
    return {Format::table,
            text("the matrix has only ", layout.distinctRows, " distinct row(s), on ",
                 layout.shape.count, " diagonal(s), so each row is a 16-bit code into a table"),
            locality, std::move(layout)};
  }

  Choice inMixed(const Decision& decision) {
    if (!mixed_) census(decision.format == Format::ranked);
    MixedLayout& layout = mixed_.value();
    if (decision.tablePlaces > 0) {
      if (!popular_) popularShare(decision.tablePlaces);
      layout.popular = std::move(popular_.value());
    }
    return {decision.format, describe(layout, shape.entries), locality, std::move(layout)};
  }

  const Queue& queue_;
  RowStatistics rows_;
  Pattern pattern_;
  const EntryValues& values_;
  int valueBytes_;
  const MatrixOptions& options_;
  SlotMap& map_;
  Symmetry symmetry_ = Symmetry::unknown;
  std::optional<DistinctRows> distinct_;
  std::optional<DiagonalLayout> diagonals_;
  std::optional<MixedLayout> mixed_;
  std::optional<PopularColumns> popular_;
};

Decision decisionFor(Format named) {
  // Only the tests name these. The table is small enough for small matrices to miss it too.
  const bool hasTable = named == Format::popular || named == Format::ranked;
  return {named, askedFor, hasTable ? 61 : 0};
}

}  // namespace

Choice chooseLayout(const Queue& queue, const Hardware& hardware, Pattern pattern,
                    const EntryValues& values, Type type, const MatrixOptions& options,
                    SlotMap& map) {
  const PatternStatistics measured = measurePattern(queue, pattern.view());
  LayoutBuilder builder(queue, measured, std::move(pattern), values,
                        sizeOf(options.singleStorage ? singleOf(type) : type), options, map);
  return builder.build(options.format == Format::automatic
                           ? decideLayout(builder, hardware, sizeOf(type))
                           : decisionFor(options.format));
}

double bytesInFormat(const Queue& queue, const PatternView& pattern, int valueBytes,
                     const MatrixOptions& options) {
  if (options.format == Format::csr) {
    return static_cast<double>((pattern.rows + int64_t{1}) * int64_t{sizeof(int64_t)} +
                               pattern.entries * (valueBytes + int64_t{sizeof(int)}));
  }
  if (isEllpack(options.format)) {
    return plannedBytes(planEllpack(queue, pattern, hackSizeOf(options)), valueBytes);
  }
  return plannedBytes(planDiagonal(queue, pattern, hackSizeOf(options)), valueBytes);
}

}  // namespace spgpu
