#include <algorithm>

#include "cli/report/exports.hpp"
#include "cli/report/timings.hpp"

namespace spgpu::cli {
namespace {

std::string fieldOf(const Json& value) {
  if (value.is_null()) return {};
  if (!value.is_string()) return printable(value.dump());
  std::string word = printable(value);
  // A spreadsheet would run what starts like a formula, even in quotes.
  const bool looksLikeFormula =
      word.find_first_of("=+-@") == word.find_first_not_of(' ') && !word.empty();
  if (!looksLikeFormula && word.find_first_of(",;\" ") == std::string::npos) return word;
  std::string field = looksLikeFormula ? "\"'" : "\"";
  for (const char letter : word) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

/// A record within gives a key for each of its own. A list, such as a history, fits no line.
Json flatten(const Json& record) {
  Json flat;
  for (const auto& [key, value] : record.items()) {
    if (value.is_object()) {
      for (const auto& [part, inner] : value.items()) {
        if (!inner.is_array()) flat[key + '_' += part] = inner;
      }
    } else if (!value.is_null() && !value.is_array()) {
      flat[key] = value;
    }
  }
  return flat;
}

}  // namespace

std::string toCsv(const Json& document) {
  std::vector<Json> records;
  std::vector<std::string> keys;
  for (const char* list :
       {"results", "sparse_products", "factors", "operations", "solves", "eigenproblems"}) {
    for (const Json& record : laterList(document, list)) {
      for (const auto& item : records.emplace_back(flatten(record)).items()) {
        if (std::count(keys.begin(), keys.end(), item.key()) == 0) keys.push_back(item.key());
      }
    }
  }
  std::string lines;
  const auto addLine = [&](const auto& valueOf) {
    for (const std::string& key : keys)
      lines += fieldOf(valueOf(key)) + (&key == &keys.back() ? '\n' : ',');
  };
  addLine([](const std::string& key) { return Json(key); });
  for (const Json& record : records)
    addLine([&](const std::string& key) { return record.value(key, Json()); });
  return lines;
}

}  // namespace spgpu::cli
