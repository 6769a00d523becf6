#include "cli/arguments.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "cli/suggestion.hpp"
#include "client/arrays.hpp"
#include "engine/options.hpp"
#include "io/words.hpp"
#include "runtime/error.hpp"
#include "solvers/krylov/options.hpp"

namespace spgpu::cli {
namespace {

constexpr std::array operationNames{"n", "t", "c"};
constexpr std::array layoutNames{"col", "row"};
constexpr std::array typeNames{"float", "double", "complex-float", "complex-double"};
constexpr std::array typeLetters{"s", "d", "c", "z"};
constexpr int64_t mostCountsInRange = 4096;

template <size_t Count>
int positionOf(const char* flag, const std::string& word,
               const std::array<const char*, Count>& names) {
  const auto* found = std::find(names.begin(), names.end(), lowerCase(word));
  if (found != names.end()) return static_cast<int>(found - names.begin());
  std::string list;
  for (const char* name : names) list += text(list.empty() ? "" : ", ", name);
  throw UsageError(text(flag, ": ", quoted(word), " is not one of ", list,
                        suggest(word, {names.begin(), names.end()})));
}

spgpuLayout_t layoutOf(const std::string& word) {
  const std::string name = lowerCase(word);
  if (name == "column" || name == "col-major" || name == "column-major") return SPGPU_COL_MAJOR;
  return name == "row-major" ? SPGPU_ROW_MAJOR : positionOf("--layout", word, layoutNames);
}

void checkClassic(const Arguments& arguments, const std::string& format,
                  const MatrixOptions& options) {
  if (options.format == Format::automatic)
    throw UsageError("--format: the classic calls have no auto");
  const std::vector<client::Form> forms = formsOf(arguments);
  const auto isPlain = [](const client::Form& form) {
    return form.op == SPGPU_OP_N && form.layout == SPGPU_COL_MAJOR;
  };
  if (options.singleStorage || !std::all_of(forms.begin(), forms.end(), isPlain)) {
    throw UsageError(
        text("--format: ", format, " has only --op n and --layout col, and no storage=fp32"));
  }
}

}  // namespace

std::vector<int> countsOf(const char* flag, const std::vector<std::string>& words, int most) {
  std::vector<int> counts;
  for (const std::string& word : words) {
    const size_t dash = word.find('-');
    const std::optional<int64_t> first = parseInteger(word.substr(0, dash));
    const std::optional<int64_t> last =
        dash == std::string::npos ? first : parseInteger(word.substr(dash + 1));
    if (!first || !last || *first < 1 || *last < *first || *last > most ||
        *last - *first >= mostCountsInRange) {
      throw UsageError(text(flag, ": ", quoted(word), " is neither a count from 1 to ", most,
                            " nor a ", "range of at most ", mostCountsInRange,
                            " counts, such as 2-64"));
    }
    for (int64_t count = *first; count <= *last; ++count) counts.push_back(static_cast<int>(count));
  }
  return counts;
}

int deviceOf(const Arguments& arguments) {
  if (arguments.device == "auto") return SPGPU_DEVICE_AUTO;
  if (arguments.device == "host") return SPGPU_DEVICE_HOST;
  const std::optional<int64_t> number = parseInteger(arguments.device);
  if (number && *number >= 0 && *number <= INT_MAX) return static_cast<int>(*number);
  throw UsageError(
      text("--device: ", quoted(arguments.device), " is not auto, host or the number of a GPU"));
}

std::vector<Type> typesOf(const Arguments& arguments) {
  std::vector<Type> types;
  for (const std::string& word : arguments.types) {
    const int position = positionOf("--type", word, word.size() == 1 ? typeLetters : typeNames);
    types.push_back(static_cast<Type>(SPGPU_TYPE_FLOAT + position));
  }
  return types;
}

std::vector<client::Form> formsOf(const Arguments& arguments) {
  const std::vector<int> counts =
      arguments.columns.empty() ? std::vector{1, 8} : countsOf("--columns", arguments.columns);
  std::vector<client::Form> forms;
  for (const std::string& operation : arguments.operations) {
    const spgpuOperation_t op = positionOf("--op", operation, operationNames);
    if (std::count(counts.begin(), counts.end(), 1) > 0) forms.push_back({op, SPGPU_COL_MAJOR, 1});
    for (const std::string& word : arguments.layouts) {
      const spgpuLayout_t layout = layoutOf(word);
      for (const int64_t count : counts) {
        if (count > 1) forms.push_back({op, layout, count});
      }
    }
  }
  return forms;
}

void checkMatrixOptions(const Arguments& arguments) {
  try {
    if (parseMatrixOptions(arguments.options).format != Format::automatic) {
      throw UsageError("--options: leave format out; bench takes --format, and info shows all");
    }
    for (const std::string& format : arguments.formats) {
      positionOf("--format", client::layoutOf(format), formatWords);
      const MatrixOptions options =
          parseMatrixOptions(arguments.options + " format=" + client::layoutOf(format));
      if (client::isClassic(format)) checkClassic(arguments, format, options);
    }
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

int countOf(const char* flag, const std::string& word) {
  const std::vector<int> counts = countsOf(flag, {word});
  if (counts.size() > 1) throw UsageError(text(flag, ": it takes one count here, not a range"));
  return counts.front();
}

void checkSolverOption(const std::string& key, const std::string& value) try {
  require(value.find_first_of(" \t\r\n") == std::string::npos, "options: '", value,
          "' is more than one word");
  solvers::parseSolverOptions(text(key, '=', value), Type::realDouble);
} catch (const Error& error) {
  const std::string message = error.what();
  throw UsageError(text("--", key, message.substr(message.find(':'))));
}

const char* nameOfOperation(spgpuOperation_t op) {
  return operationNames.at(op);
}

const char* nameOfLayout(spgpuLayout_t layout) {
  return layoutNames.at(layout);
}

}  // namespace spgpu::cli
