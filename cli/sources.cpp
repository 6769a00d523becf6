#include "cli/sources.hpp"

#include <algorithm>
#include <filesystem>

#include "algebra/transpose.hpp"
#include "cli/suggestion.hpp"
#include "client/cholmod_reader.hpp"
#include "io/words.hpp"
#include "matrices/generators.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {
namespace {

namespace fs = std::filesystem;

bool isThere(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

/// NAME, for NAME.mtx and NAME.mtx.gz.
std::string withoutEnding(fs::path path) {
  if (lowerCase(path.extension().string()) == ".gz") path.replace_extension();
  return path.replace_extension();
}

std::optional<std::string> fileNamed(const std::string& name) {
  for (const char* ending : {".mtx", ".mtx.gz", ".MTX"}) {
    if (isThere(name + ending)) return name + ending;
  }
  return {};
}

/// Right-hand sides, coordinates and modes beside their matrix, and all else that an unpacked
/// archive has beside NAME/NAME.mtx.
bool isCompanion(const fs::path& path) {
  const std::string name = withoutEnding(path);
  const std::string suffix = name.substr(std::min(name.rfind('_'), name.size()));
  if ((suffix == "_b" || suffix == "_coordinates" || suffix == "_modes") &&
      fileNamed(name.substr(0, name.rfind('_'))))
    return true;
  const std::string owner = fs::weakly_canonical(path.parent_path()).filename();
  return path.filename().string().rfind(owner + '_', 0) == 0 &&
         isThere(path.parent_path() / (owner + ".mtx"));
}

Csr upright(Csr block, int64_t rows) {
  if (block.pattern.rows != 1 || block.pattern.cols != rows) return block;
  return transpose({}, block.pattern.view(), block.valuesView(), false);
}

}  // namespace

bool hasMatrixEnding(const std::string& path) {
  fs::path name = lowerCase(fs::path(path).filename().string());
  if (name.extension() == ".gz") name = name.stem();
  return name.extension() == ".mtx" || name.extension() == ".tar" || name.extension() == ".tgz";
}

bool isGenerated(const std::string& name) {
  return isGeneratorName(name) && !isThere(name);
}

MatrixFile load(const Arguments& arguments, const std::string& name, Reading reading) {
  if (isGenerated(name)) return {generateMatrix(name)};
  if (name != "-" && name.find_first_of("./") == std::string::npos && !isThere(name)) {
    fail(Status::ioError, name,
         " is neither a file nor a generator's KIND:SIZE, such as stencil7:100",
         suggest(name.substr(0, name.find(':')), generatorKinds()));
  }
  if (arguments.reader == "cholmod") return {client::readThroughCholmod(name)};
  return readMatrixFile(name, reading, fileOptionTable().parse(arguments.fileOptions.c_str()));
}

Csr loadColumns(const Arguments& arguments, const std::string& name, int64_t rows) {
  return upright(load(arguments, name, Reading::block).matrix, rows);
}

void requireSquare(const std::string& name, const Shape& shape) {
  require(shape.rows == shape.cols, name, " has ", shape.rows, " rows and ", shape.cols,
          " columns, but must be square");
}

std::optional<std::string> fileBeside(const std::string& path, const char* suffix) {
  return hasMatrixEnding(path) ? fileNamed(withoutEnding(path) + suffix) : std::nullopt;
}

std::optional<HostArray> coordinatesOf(const Arguments& arguments, const std::string& matrix,
                                       const std::string& file) {
  if (file.empty()) return isGenerated(matrix) ? generateCoordinates(matrix) : std::nullopt;
  const Csr points = load(arguments, file, Reading::block).matrix;
  require(points.pattern.cols >= 1 && points.pattern.cols <= 3, file, " has ", points.pattern.cols,
          " columns, but coordinates have a row for each node, and 1 to 3 columns");
  return blockOf(points, Type::realDouble, file);
}

HostArray blockOf(const Csr& matrix, Type type, const std::string& origin) try {
  return HostArray::of(matrix, type);
} catch (const Error& error) {
  fail(error.status(), origin, ": ", error.what());
}

std::optional<HostArray> columnsFrom(const Arguments& arguments, const std::string& file, int rows,
                                     const char* what, Type type) {
  if (file.empty()) return {};
  const Csr columns = loadColumns(arguments, file, rows);
  require(columns.pattern.rows == rows, file, " has ", columns.pattern.rows, " rows, but ",
          arguments.matrices.front(), " has ", rows, what);
  return blockOf(columns, type, file);
}

client::Geometry geometryOf(const Arguments& arguments, int rows, Type type) {
  client::Geometry geometry{
      coordinatesOf(arguments, arguments.matrices.front(), arguments.coordinates),
      columnsFrom(arguments, arguments.nearNullSpace, rows, "", type),
      columnsFrom(arguments, arguments.nullSpace, rows, "", type)};
  const std::string& file = arguments.constraintRows;
  if (const auto marks = columnsFrom(arguments, file, rows, "", Type::realDouble)) {
    require(marks->cols == 1, file, " has ", marks->cols, " columns, but must have one");
    for (int row = 0; row < rows; ++row) {
      const double mark = (*marks)[row].real;
      require(mark == 0 || mark == 1, file, " has ", mark, " in row ", row,
              " (counted from 0), but must have 1 for a constraint and else 0");
      if (mark == 1) geometry.constraintRows.push_back(row);
    }
  }
  return geometry;
}

std::optional<Csr> massOf(const Arguments& arguments, int rows) {
  if (arguments.mass.empty()) return {};
  Csr mass = upright(load(arguments, arguments.mass, Reading::matrixOrBlock).matrix, rows);
  const Shape shape = mass.shape();
  require(shape.rows == rows && (shape.cols == rows || shape.cols == 1), arguments.mass, " is ",
          shape.rows, " by ", shape.cols, ", but must have the ", rows, " rows of ",
          arguments.matrices.front(), ", and as many columns or one");
  if (shape.cols == rows) return mass;
  return Csr{diagonalPattern({}, rows), mass.type, blockOf(mass, mass.type, arguments.mass).values};
}

std::vector<std::string> matricesIn(const std::string& name) {
  std::error_code ignored;
  if (name == "-" || !fs::is_directory(name, ignored)) return {name};
  std::vector<std::string> names;
  for (fs::recursive_directory_iterator entry(name, fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const fs::path& path = entry->path();
    if (path.filename().string().front() == '.') {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored) && !entry->is_other(ignored) &&
               hasMatrixEnding(path) && !isCompanion(path)) {
      names.push_back(path);
    }
  }
  require(!names.empty(), "the folder ", name, " holds no .mtx, .mtx.gz or .tar.gz file");
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace spgpu::cli
