#include "io/matrix_market.hpp"

#include <filesystem>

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

/// The collection's archives hold NAME/NAME.mtx, beside right-hand sides and the like. Any other
/// name will do if it is the only one; as that shows last, the archive is then read again.
// NOLINTNEXTLINE(misc-no-recursion): once at most.
MatrixFile readArchive(const std::string& path, Input& input, RightSides rightSides,
                       const std::string& wanted = "") {
  constexpr int mostListed = 5;
  Archive archive(input);
  std::optional<MatrixFile> matrix;
  std::optional<HostMatrix> b;
  int64_t count = 0;
  std::string list;
  std::string last;
  while (const std::optional<std::string> name = archive.nextFile()) {
    const std::filesystem::path file = *name;
    if (file.extension() != ".mtx" || file.filename().string().front() == '.') continue;
    const std::string shown = spgpu::quoted(std::string_view(*name));
    if (++count <= mostListed) list += text(count > 1 ? ", " : "", shown);
    last = *name;
    const std::string folder = file.parent_path().filename();
    if (*name == wanted || file.stem() == folder) {
      if (matrix)
        input.fail("the archive holds more than one matrix (", list, "); unpack it and name one");
      matrix = readText(text(input.name(), ": ", shown), archive);
    } else if (rightSides == RightSides::wanted && file.stem() == folder + "_b") {
      b = readText(text(input.name(), ": ", shown), archive).matrix;
    }
  }
  if (matrix) return {std::move(matrix->matrix), matrix->comments, std::move(b)};
  if (count == 0) input.fail("the archive holds no .mtx file");
  std::error_code ignored;
  if (count > 1 || !wanted.empty() || path == "-" ||
      !std::filesystem::is_regular_file(path, ignored)) {
    input.fail("the archive holds no NAME/NAME.mtx, but ", list,
               count > mostListed ? " and more" : "", "; unpack it and name one");
  }
  Input again(path);
  return readArchive(path, again, rightSides, last);
}

}  // namespace

MatrixFile readMatrixFile(const std::string& path, RightSides rightSides) {
  Input input(path);
  if (Archive::startsWithHeader(input.peek(Archive::blockBytes)))
    return readArchive(path, input, rightSides);
  return readText(input.name(), input);
}

}  // namespace spgpu
