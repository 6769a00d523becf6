// Options are a table, with a row for each key. Parsing, the ranks' agreement, an object's
// description, the command's flags and the check of the manual all come from it.
#pragma once

#include <algorithm>
#include <cfloat>
#include <functional>

#include "runtime/error.hpp"
#include "runtime/option_words.hpp"

namespace spgpu {

struct OptionInfo {
  enum class Kind { choice, wholeNumber, tolerance };

  std::string_view key;
  Kind kind;
  std::string_view help;
  Names choices{};
  int least = 0;
  int most = 0;
  Names appliesTo{};  ///< The methods or preconditioners that read it. None: all do.
  bool ranksMustAgree = true;
  std::string byDefault{};

  [[nodiscard]] bool isReadBy(std::string_view name) const {
    return appliesTo.empty() || std::count(appliesTo.begin(), appliesTo.end(), name) > 0;
  }
};

/// A row that belongs to one member of `Options`, whose initialiser is its default.
template <class Options>
struct Option : OptionInfo {
  using Read = std::function<void(Options&, const OptionWord&)>;
  using Show = std::function<std::string(const Options&)>;

  Option(OptionInfo info, Read read, Show show)
      : OptionInfo(std::move(info)), read(std::move(read)), show(std::move(show)) {
    byDefault = this->show(Options{});
  }
  /// From the table of a base class.
  template <class Base>
  explicit Option(const Option<Base>& row) : Option(row, row.read, row.show) {}

  Option onlyFor(const Names& names) && {
    appliesTo = names;
    return std::move(*this);
  }
  Option ownToEachRank() && {
    ranksMustAgree = false;
    return std::move(*this);
  }

  Read read;
  Show show;
};

/// For an enum or a bool, whose values are the positions of the names.
template <class Options, class Value>
Option<Options> choiceOption(std::string_view key, Value Options::*member, const Names& names,
                             std::string_view help) {
  return {{key, OptionInfo::Kind::choice, help, names},
          [=](Options& options, const OptionWord& word) {
            options.*member = static_cast<Value>(word.choice(names));
          },
          [=](const Options& options) {
            return std::string(names.at(static_cast<size_t>(options.*member)));
          }};
}

template <class Kind>
const Kind& kindNamed(const std::vector<Kind>& kinds, std::string_view name) {
  for (const Kind& kind : kinds) {
    if (kind.name == name) return kind;
  }
  fail(Status::invalidArgument, "options: nothing is called ", name);
}

/// For a pointer to one of `kinds`, each of which has a name.
template <class Options, class Kind>
Option<Options> kindOption(std::string_view key, const Kind* Options::*member,
                           const std::vector<Kind>& kinds, std::string_view help) {
  Names names;
  for (const Kind& kind : kinds) names.push_back(kind.name);
  return {{key, OptionInfo::Kind::choice, help, names},
          [=, &kinds](Options& options, const OptionWord& word) {
            options.*member = &kinds[word.choice(names)];
          },
          [=](const Options& options) { return std::string((options.*member)->name); }};
}

template <class Options>
Option<Options> wholeOption(std::string_view key, int Options::*member, int least, int most,
                            std::string_view help) {
  return {{key, OptionInfo::Kind::wholeNumber, help, {}, least, most},
          [=](Options& options, const OptionWord& word) {
            options.*member = word.wholeNumber(least, most);
          },
          [=](const Options& options) { return text(options.*member); }};
}

template <class Options>
Option<Options> toleranceOption(std::string_view key, double Options::*member,
                                std::string_view help, double most = DBL_MAX) {
  return {{key, OptionInfo::Kind::tolerance, help},
          [=](Options& options, const OptionWord& word) { options.*member = word.tolerance(most); },
          [=](const Options& options) { return shortest(options.*member); }};
}

template <class Options>
class OptionTable {
 public:
  explicit OptionTable(std::vector<Option<Options>> rows) : rows_(std::move(rows)) {
    for (const OptionInfo& row : rows_) keys_.push_back(row.key);
  }

  [[nodiscard]] const std::vector<Option<Options>>& rows() const { return rows_; }

  /// Changes `options` by the words, of which null has none.
  [[nodiscard]] Options parse(const char* words, Options options = {}) const {
    for (const OptionWord& word : splitOptions(words != nullptr ? words : "", keys_))
      rows_[std::find(keys_.begin(), keys_.end(), word.key) - keys_.begin()].read(options, word);
    return options;
  }

  [[nodiscard]] bool names(std::string_view words, std::string_view key) const {
    const std::vector<OptionWord> given = splitOptions(words, keys_);
    return std::any_of(given.begin(), given.end(),
                       [&](const OptionWord& word) { return word.key == key; });
  }

  /// Words that `parse` turns back into the same options.
  [[nodiscard]] std::string words(const Options& options) const {
    return list(options, ' ', [](const OptionInfo& /*row*/) { return true; });
  }
  /// Those that must be the same on all ranks.
  [[nodiscard]] std::string terms(const Options& options) const {
    return list(options, ' ', [](const OptionInfo& row) { return row.ranksMustAgree; });
  }
  /// A line for each that the method or preconditioner of this name reads.
  [[nodiscard]] std::string facts(const Options& options, std::string_view name) const {
    return list(options, '\n', [&](const OptionInfo& row) { return row.isReadBy(name); }) + '\n';
  }

 private:
  template <class Predicate>
  [[nodiscard]] std::string list(const Options& options, char separator,
                                 const Predicate& isWanted) const {
    std::string words;
    for (const Option<Options>& row : rows_) {
      if (!isWanted(row)) continue;
      words.append(words.empty() ? 0 : 1, separator)
          .append(row.key)
          .append("=")
          .append(row.show(options));
    }
    return words;
  }

  std::vector<Option<Options>> rows_;
  Names keys_;
};

/// Appends the rows of a part whose options are a member.
template <class Options, class Part>
void nestOptions(std::vector<Option<Options>>& rows, Part Options::*member,
                 const OptionTable<Part>& table) {
  for (const Option<Part>& row : table.rows()) {
    rows.emplace_back(
        row, [=](Options& options, const OptionWord& word) { row.read(options.*member, word); },
        [=](const Options& options) { return row.show(options.*member); });
  }
}

}  // namespace spgpu
