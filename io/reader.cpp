#include "io/reader.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "io/archive.hpp"
#include "io/forms.hpp"
#include "io/words.hpp"

namespace spgpu {
namespace {

using Path = std::filesystem::path;

template <class Source>
MatrixFile readFrom(const std::string& name, Source& source, Reading reading,
                    const FileOptions& options = {}) {
  LineReader lines(name, [&](char* bytes, size_t count) { return source.read(bytes, count); });
  return readAnyForm(lines, reading, options);
}

/// The collection's archives hold the matrix as Matrix Market or as Rutherford-Boeing.
bool isMatrixMember(const Path& file) {
  return file.extension() == ".mtx" ||
         (file.extension() == ".rb" && file.stem() == file.parent_path().filename());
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

/// The Matrix Market files of an archive that it cannot give: links, and compressed ones. Another
/// file must not be taken for one of them.
class Unreadable {
 public:
  explicit Unreadable(const Input& input) : input_(input) {}

  void note(const Archive::Member& member) {
    Path file = member.path;
    if (file.extension() == ".gz") file.replace_extension();
    if (file.extension() == ".mtx") members_.emplace(file, member);
  }

  void refuseIfThere(const Path& file) const {
    if (const auto found = members_.find(file); found != members_.end()) refuse(found->second);
  }

  /// `principal` is the file that would be read instead, if there is any.
  void refuseIfOneIsTheMatrix(const std::optional<std::string>& principal) const {
    for (const auto& [file, member] : members_) {
      if (principal && Path(member.target).filename() == Path(*principal).filename()) continue;
      const std::string companions = Path(file).replace_extension().string() + '_';
      if (!principal || file.stem() == file.parent_path().filename() ||
          principal->rfind(companions, 0) == 0)
        refuse(member);
    }
  }

 private:
  [[noreturn]] void refuse(const Archive::Member& member) const {
    input_.fail("in the archive, ", spgpu::quoted(std::string_view(member.path)), " is ",
                !member.target.empty() ? "a link"
                : member.isRegular     ? "compressed"
                                       : "not a regular file",
                "; unpack the archive and name the files");
  }

  const Input& input_;
  std::map<Path, Archive::Member> members_;
};

/// The collection's archives hold NAME/NAME.mtx, beside right-hand sides and the like. Any other
/// name will do if it has no rival; as that shows last, the archive is then read again.
// NOLINTNEXTLINE(misc-no-recursion): once at most.
MatrixFile readArchive(const std::string& path, Input& input, Reading reading,
                       const Path& wanted = {}) {
  Archive archive(input);
  std::optional<MatrixFile> matrix;
  Path source;
  std::map<Path, std::optional<Csr>> rightSidesIn;
  std::set<std::string> names;
  Unreadable unreadable(input);
  while (const std::optional<Archive::Member> member = archive.next()) {
    const Path file = member->path;
    if (file.filename().string().rfind('.', 0) == 0) continue;
    if (!member->isRegular || !isMatrixMember(file)) {
      unreadable.note(*member);
      continue;
    }
    names.insert(member->path);
    const std::string shown =
        text(input.name(), ": ", spgpu::quoted(std::string_view(member->path)));
    const std::string stem = wanted.empty() ? file.parent_path().filename() : wanted.stem();
    if (file.stem() == stem) {
      // Where an archive has both forms, Matrix Market keeps the most digits.
      if (matrix && file.extension() == ".rb") continue;
      if (matrix && source.extension() != ".rb")
        input.fail("the archive holds more than one matrix (", listOf(names),
                   "); unpack it and name one");
      matrix = readFrom(shown, archive, Reading::matrix);
      source = file;
    } else if (reading == Reading::system && file.stem() == stem + "_b") {
      rightSidesIn[file.parent_path()] = readFrom(shown, archive, Reading::block).matrix;
    }
  }
  if (matrix) {
    std::optional<Csr>& found = rightSidesIn[source.parent_path()];
    if (reading == Reading::system && !found)
      unreadable.refuseIfThere(source.replace_extension() += "_b.mtx");
    return {std::move(matrix->matrix), matrix->comments, std::move(found), true};
  }
  const std::optional<std::string> principal = names.empty() ? std::nullopt : principalOf(names);
  unreadable.refuseIfOneIsTheMatrix(principal);
  if (names.empty()) input.fail("the archive holds no .mtx file");
  std::error_code ignored;
  if (!principal || !wanted.empty() || path == "-" ||
      !std::filesystem::is_regular_file(path, ignored))
    input.fail("the archive holds no NAME/NAME.mtx, but ", listOf(names),
               "; unpack it and name one");
  Input again(path);
  return readArchive(path, again, reading, *principal);
}

}  // namespace

MatrixFile readMatrixFile(const std::string& path, Reading reading, const FileOptions& options) {
  Input input(path);
  if (Archive::startsWithHeader(input.peek(Archive::blockBytes)))
    return readArchive(path, input, reading);
  return readFrom(input.name(), input, reading, options);
}

}  // namespace spgpu
