// The manual and the headers against the tables of options.
#include <fstream>
#include <regex>

#include "engine/options.hpp"
#include "solvers/eigen/options.hpp"
#include "solvers/krylov/options.hpp"
#include "tests/support/backend.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

std::string contentOf(const char* path) {
  return text(std::ifstream(path).rdbuf());
}

/// The rows of the page's table whose first heading is Key, by their keys.
std::map<std::string, std::string> rowsOf(const char* page) {
  std::map<std::string, std::string> rows;
  std::ifstream lines(page);
  std::string line;
  while (std::getline(lines, line) && line.rfind("| Key |", 0) != 0) continue;
  for (std::getline(lines, line); std::getline(lines, line) && !line.empty();)
    rows[line.substr(3, line.find('`', 3) - 3)] = line;
  return rows;
}

/// The manual has one line for all options of such a part.
bool isOfInnerPart(const std::string& key) {
  return key.rfind("amg-ilu-", 0) == 0 || key.rfind("schur-amg-", 0) == 0;
}

template <class Options>
void expectDescribed(const std::vector<Option<Options>>& options, const char* page,
                     const char* header) {
  std::map<std::string, std::string> rows = rowsOf(page);
  for (const OptionInfo& option : options) {
    if (isOfInnerPart(option.key)) continue;
    const std::string key(option.key);
    SCOPED_TRACE(key);
    const std::string row = rows[key];
    rows.erase(key);
    EXPECT_THAT(row, testing::StartsWith(text("| `", key, "` | `", option.byDefault, '`')));
    for (const std::string_view name : option.choices)
      EXPECT_THAT(row, HasSubstr(text('`', name, '`')));
    for (const std::string_view name : option.appliesTo) {
      // One sentence under the table speaks for these two, which pass options on.
      if (name == "auto" || (name == "schur" && key.rfind("schur", 0) != 0)) continue;
      EXPECT_THAT(row, HasSubstr(text('`', name, '`')));
    }
    if (option.kind == OptionInfo::Kind::wholeNumber) {
      EXPECT_THAT(row,
                  HasSubstr(option.most == INT32_MAX ? text("from ", option.least)
                                                     : text(option.least, " to ", option.most)));
    }
    std::smatch values;
    const std::string comments = contentOf(header);
    ASSERT_TRUE(std::regex_search(comments, values, std::regex(" \\*   " + key + "=(\\S+)")));
    EXPECT_THAT(values.str(1), testing::StartsWith(option.byDefault));
    for (const std::string_view name : option.choices)
      EXPECT_THAT('|' + values.str(1) + '|', HasSubstr(text('|', name, '|')));
  }
  EXPECT_THAT(rows, testing::IsEmpty()) << "these are no options";
}

TEST(Manual, HasEveryOptionWithItsDefaultAndRange) {
  if (!std::filesystem::exists("docs")) GTEST_SKIP() << "this is not the project's folder";
  expectDescribed(matrixOptionTable().rows(), "docs/library.md", "spgpu/matrix.h");
  expectDescribed(solvers::solverOptionTable().rows(), "docs/solvers.md", "spgpu/solver.h");
  auto own = solvers::eigenOptionTable().rows();
  const auto shared = static_cast<int64_t>(solvers::preconditionerOptionTable().rows().size());
  own.erase(own.end() - shared, own.end());
  expectDescribed(own, "docs/eigen.md", "spgpu/eigen.h");
}

}  // namespace
}  // namespace spgpu::test
