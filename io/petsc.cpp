// A file is a sequence of objects, each after the number of its class. All is big-endian. The
// widths of indices and values depend on how PETSc was built, and the file does not state them.
#include "io/petsc.hpp"

#include <algorithm>
#include <climits>

#include "io/binary.hpp"
#include "io/listed.hpp"
#include "io/petsc_signs.hpp"

namespace spgpu {
namespace {

constexpr int64_t vecClass = 1211214;
constexpr int64_t matClass = 1211216;
constexpr int64_t firstClass = 1211211;
constexpr int64_t lastClass = 1211226;
constexpr int64_t entriesOfDenseMat = -1;

/// The number of the class at the start, or 0 if there is none.
int64_t classAt(std::string_view bytes, size_t indexBytes) {
  const int64_t number = integerOf(bytes.substr(0, indexBytes), ByteOrder::big);
  return bytes.size() >= indexBytes && number >= firstClass && number <= lastClass ? number : 0;
}

class PetscReader {
 public:
  PetscReader(LineReader& file, const FileOptions& options)
      : file_(file), options_(options), indexBytes_(classAt(file.peek(4), 4) != 0 ? 4 : 8) {}

  [[nodiscard]] int64_t nextClass() const { return classAt(file_.peek(indexBytes_), indexBytes_); }

  Csr takeVec() {
    takeIndex();
    return takeDense(takeIndex(), 1);
  }

  /// One that is only passed over is taken as it is.
  Csr takeMat(bool isWanted) {
    takeIndex();
    Header header;
    header.rows = static_cast<int>(checkedCount(place(), "rows", takeIndex(), INT_MAX));
    header.cols = static_cast<int>(checkedCount(place(), "columns", takeIndex(), INT_MAX));
    header.entries = takeIndex();
    wasSparse_ = header.entries != entriesOfDenseMat;
    if (!wasSparse_) return takeDense(header.rows, header.cols);
    checkedCount(place(), "entries", header.entries, INT64_MAX);
    requireFewEmptyRows(place(), header);
    std::vector<Position> positions = takePattern(header);
    std::vector<double> parts = takeValues(header);
    if (isWanted) interpretTriangle(header, positions, parts);
    return sparseOf(header, positions, parts, place());
  }

  [[nodiscard]] bool wasSparse() const { return wasSparse_; }

 private:
  [[nodiscard]] const Place& place() const { return file_.place(); }

  [[nodiscard]] int64_t indexAt(std::string_view indices, int64_t index) const {
    return integerOf(indices.substr(index * indexBytes_, indexBytes_), ByteOrder::big);
  }
  int64_t takeIndex() { return indexAt(takeBytes(file_, 1, indexBytes_, "header"), 0); }

  Csr takeDense(int64_t rows, int64_t cols) {
    Header header = denseHeader(rows, cols, false, place());
    const std::vector<double> parts = takeValues(header);
    return denseOf(header, ValueOrder::byRows, parts);
  }

  std::vector<Position> takePattern(const Header& header) {
    const std::string lengths = takeBytes(file_, header.rows, indexBytes_, "row lengths");
    const std::string columns = takeBytes(file_, header.entries, indexBytes_, "column indices");
    std::vector<Position> positions;
    positions.reserve(header.entries);
    int64_t entry = 0;
    for (int row = 0; row < header.rows; ++row) {
      const int64_t length = indexAt(lengths, row);
      if (length < 0 || length > header.entries - entry) refuseLengths(header);
      for (const int64_t end = entry + length; entry < end; ++entry) {
        const int64_t column = indexAt(columns, entry);
        if (column < 0 || column >= header.cols) {
          place().failInFile("row ", row, " has the column index ", column, ", but the matrix has ",
                             header.cols, " columns (both counted from 0)");
        }
        positions.push_back({row, static_cast<int>(column)});
      }
    }
    if (entry < header.entries) refuseLengths(header);
    return positions;
  }

  /// Of a symmetric matrix it keeps the upper triangle, which is then mirrored.
  void interpretTriangle(Header& header, std::vector<Position>& positions,
                         std::vector<double>& parts) const {
    if (options_.petscMatrix == PetscMatrix::general || header.rows != header.cols ||
        blockSizeOfTriangle(positions, header.rows) == 0)
      return;
    if (options_.petscMatrix == PetscMatrix::automatic) {
      place().failInFile(
          "it holds an upper triangle, which is also how PETSc writes a symmetric matrix (SBAIJ); "
          "say which it is with the option petsc-matrix=general, symmetric or hermitian");
    }
    header.symmetry = options_.petscMatrix == PetscMatrix::hermitian ? FileSymmetry::hermitian
                                                                     : FileSymmetry::symmetric;
    const int width = header.partsPerValue();
    header.entries = 0;
    for (size_t entry = 0; entry < positions.size(); ++entry) {
      if (positions[entry].column < positions[entry].row) continue;
      std::copy_n(&parts[entry * width], width, &parts[header.entries * width]);
      positions[header.entries++] = positions[entry];
    }
    positions.resize(header.entries);
  }

  /// All objects of a file come from one build, so the first one decides.
  bool areComplexFloats(std::string_view bytes) {
    if (options_.petscValues == PetscValues::automatic && looksLikeComplexFloats(bytes)) {
      place().failInFile(
          "its values look like complex floats, which take as many bytes as doubles; say which "
          "they are with the option petsc-values=double or complex-float");
    }
    if (options_.petscValues == PetscValues::automatic && !bytes.empty())
      options_.petscValues = PetscValues::realDouble;
    return options_.petscValues == PetscValues::complexFloat;
  }

  [[noreturn]] void refuseLengths(const Header& header) const {
    place().failInFile("the row lengths do not add up to the ", header.entries,
                       " entries declared");
  }

  /// Values are as wide as makes them end with the file or at the next object.
  /// Sets the header's field to match.
  std::vector<double> takeValues(Header& header) {
    std::string bytes;
    for (const int width : {4, 8, 16}) {
      bytes += takeBytes(file_, header.entries, width == 4 ? 4 : width / 2, "values");
      const bool isAtBoundary = file_.peek(1).empty() || nextClass() != 0;
      if (!isAtBoundary || width < valueBytes_) continue;
      if (header.entries > 0) valueBytes_ = width;
      if (width == 16 && looksLikeQuadruples(bytes))
        place().failInFile(
            "its values look like quadruple precision; have PETSc write Matrix Market");
      const bool isComplex = width == 16 || (width == 8 && areComplexFloats(bytes));
      header.field = isComplex ? Field::complex : Field::real;
      return numbersOf(bytes,
                       {Encoding::Kind::real, isComplex ? width / 2 : width, ByteOrder::big});
    }
    place().failInFile("its values are not float, double or complex double, or it is damaged");
  }

  LineReader& file_;
  FileOptions options_;
  int indexBytes_;
  int valueBytes_ = 0;  ///< Once an object has shown it.
  bool wasSparse_ = false;
};

}  // namespace

bool looksLikePetsc(std::string_view start) {
  return classAt(start, 4) != 0 || classAt(start, 8) != 0;
}

MatrixFile readPetsc(LineReader& file, Reading reading, const FileOptions& options) {
  PetscReader reader(file, options);
  if (reader.nextClass() == vecClass) return {reader.takeVec()};
  if (reader.nextClass() != matClass)
    file.place().failInFile("its first PETSc object is neither a Mat nor a Vec; view those first");
  MatrixFile contents{reader.takeMat(reading != Reading::block)};
  if (reading != Reading::matrix && reader.nextClass() == vecClass) {
    Csr vector = reader.takeVec();
    if (vector.pattern.rows == contents.matrix.pattern.rows)
      contents.rightSides = std::move(vector);
  }
  if (reading == Reading::block && reader.wasSparse() && !contents.rightSides)
    file.place().failInFile("it holds a sparse matrix, and no right-hand side");
  return contents;
}

}  // namespace spgpu
