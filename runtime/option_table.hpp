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

  std::string key;
  Kind kind;
  std::string help;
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
Option<Options> choiceOption(const char* key, Value Options::*member, const Names& names,
                             const char* help) {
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
Option<Options> kindOption(const char* key, const Kind* Options::*member,
                           const std::vector<Kind>& kinds, const char* help) {
  Names names;
  for (const Kind& kind : kinds) names.push_back(kind.name);
  return {{key, OptionInfo::Kind::choice, help, names},
          [=, &kinds](Options& options, const OptionWord& word) {
            options.*member = &kinds[word.choice(names)];
          },
          [=](const Options& options) { return std::string((options.*member)->name); }};
}

template <class Options>
Option<Options> wholeOption(const char* key, int Options::*member, int least, int most,
                            const char* help) {
  return {{key, OptionInfo::Kind::wholeNumber, help, {}, least, most},
          [=](Options& options, const OptionWord& word) {
            options.*member = word.wholeNumber(least, most);
          },
          [=](const Options& options) { return text(options.*member); }};
}

template <class Options>
Option<Options> toleranceOption(const char* key, double Options::*member, const char* help,
                                double most = DBL_MAX) {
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
  OptionTable(const OptionTable&) = delete;
  OptionTable& operator=(const OptionTable&) = delete;

  [[nodiscard]] const std::vector<Option<Options>>& rows() const { return rows_; }

  /// Changes `options` by the words, of which null has none. They are read in the order of the
  /// rows, so a later row can refine an earlier one.
  [[nodiscard]] Options parse(const char* words, Options options = {}) const {
    const std::vector<OptionWord> given = splitOptions(words != nullptr ? words : "", keys_);
    for (const Option<Options>& row : rows_) {
      for (const OptionWord& word : given) {
        if (word.key == row.key) row.read(options, word);
      }
    }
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

/// How a part's options appear among those of the whole.
struct Nesting {
  const char* prefix = "";  ///< Of their keys,
  const char* place = "";   ///< and what follows their help.
  Names appliesTo{};        ///< None: as in the part's own table.
};

/// Appends the rows of a part whose options are a member.
template <class Options, class Part>
void nestOptions(std::vector<Option<Options>>& rows, Part Options::*member,
                 const OptionTable<Part>& table, const Nesting& nesting = {}) {
  for (const Option<Part>& row : table.rows()) {
    OptionInfo info = row;
    info.key.insert(0, nesting.prefix);
    info.help += nesting.place;
    if (!nesting.appliesTo.empty()) info.appliesTo = nesting.appliesTo;
    rows.emplace_back(
        std::move(info),
        [&row, member](Options& options, const OptionWord& word) {
          row.read(options.*member, word);
        },
        [&row, member](const Options& options) { return row.show(options.*member); });
  }
}

}  // namespace spgpu
