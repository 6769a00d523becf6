#include "io/matrix_market.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "io/archive.hpp"
#include "io/entries.hpp"
#include "io/words.hpp"

namespace spgpu {
namespace {

template <class Source>
MatrixFile readText(const std::string& name, Source& source) {
  LineReader lines(name, [&](char* bytes, size_t count) { return source.read(bytes, count); });
  const Header header = readHeader(lines);
  return {assemble(readEntries(lines, header), header, lines.place()), header.comments};
}

/// Of an archive's .mtx files, the one that all others are named after, as NAME_b.mtx is.
std::optional<std::string> principalOf(const std::set<std::string>& names) {
  const std::string& first = *names.begin();  // A point sorts before an underscore.
  const std::string stem = first.substr(0, first.rfind('.')) + '_';
  const auto isCompanion = [&](const std::string& name) { return name.rfind(stem, 0) == 0; };
  if (std::all_of(std::next(names.begin()), names.end(), isCompanion)) return first;
  return {};
}

std::string listOf(const std::set<std::string>& names) {
  constexpr int mostListed = 5;
  std::string list;
  int count = 0;
  for (const std::string_view name : names) {
    if (++count > mostListed) return list + " and more";
    list += text(count > 1 ? ", " : "", spgpu::quoted(name));
  }
  return list;
}

/// The collection's archives hold NAME/NAME.mtx, beside right-hand sides and the like. Any other
/// name will do if it has no rival; as that shows last, the archive is then read again.
// NOLINTNEXTLINE(misc-no-recursion): once at most.
MatrixFile readArchive(const std::string& path, Input& input, RightSides rightSides,
                       const std::filesystem::path& wanted = {}) {
  Archive archive(input);
  std::optional<MatrixFile> matrix;
  std::filesystem::path home;
  std::map<std::filesystem::path, std::optional<HostMatrix>> rightSidesIn;
  std::set<std::string> names;
  while (const std::optional<std::string> name = archive.nextFile()) {
    const std::filesystem::path file = *name;
    if (file.extension() != ".mtx" || file.filename().string().front() == '.') continue;
    names.insert(*name);
    const std::string shown = text(input.name(), ": ", spgpu::quoted(std::string_view(*name)));
    const std::string stem = wanted.empty() ? file.parent_path().filename() : wanted.stem();
    if (file.stem() == stem) {
      if (matrix)
        input.fail("the archive holds more than one matrix (", listOf(names),
                   "); unpack it and name one");
      matrix = readText(shown, archive);
      home = file.parent_path();
    } else if (rightSides == RightSides::wanted && file.stem() == stem + "_b") {
      rightSidesIn[file.parent_path()] = readText(shown, archive).matrix;
    }
  }
  if (matrix) return {std::move(matrix->matrix), matrix->comments, std::move(rightSidesIn[home])};
  if (names.empty()) input.fail("the archive holds no .mtx file");
  const std::optional<std::string> principal = principalOf(names);
  std::error_code ignored;
  if (!principal || !wanted.empty() || path == "-" ||
      !std::filesystem::is_regular_file(path, ignored))
    input.fail("the archive holds no NAME/NAME.mtx, but ", listOf(names),
               "; unpack it and name one");
  Input again(path);
  return readArchive(path, again, rightSides, *principal);
}

}  // namespace

MatrixFile readMatrixFile(const std::string& path, RightSides rightSides) {
  Input input(path);
  if (Archive::startsWithHeader(input.peek(Archive::blockBytes)))
    return readArchive(path, input, rightSides);
  return readText(input.name(), input);
}

}  // namespace spgpu
