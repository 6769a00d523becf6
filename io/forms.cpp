#include "io/forms.hpp"

#include "io/entries.hpp"
#include "io/foreign.hpp"
#include "io/harwell_boeing.hpp"
#include "io/npy.hpp"
#include "io/petsc.hpp"
#include "io/plain_numbers.hpp"
#include "io/words.hpp"

namespace spgpu {
namespace {

constexpr size_t bytesThatTellTheForm = 4096;

MatrixFile readMatrixMarket(LineReader& lines) {
  Header header = readHeader(lines);
  const Place sizeLine = lines.place();
  std::vector<Slab> slabs = readEntries(lines, header);
  if (header.entries == Header::uncounted) {
    header.entries = 0;
    for (const Slab& slab : slabs) header.entries += slab.count;
    requireFewEmptyRows(sizeLine, header);
  }
  return {assemble(std::move(slabs), header, sizeLine), header.comments};
}

MatrixFile readForm(LineReader& lines, Reading reading, const FileOptions& options) {
  const Place& file = lines.place();
  const std::string_view start = lines.peek(bytesThatTellTheForm);
  refuseForeignForms(start, file);
  if (looksLikeNpy(start)) return {readNpy(lines)};
  if (looksLikePetsc(start)) return readPetsc(lines, reading, options);
  const std::string_view text = withoutByteOrderMark(start);
  const size_t first = text.find_first_not_of(" \t\f\v\r\n");
  const std::string lower = lowerCase(text);
  const bool hasBanner = first == std::string_view::npos || contains(lower, "%matrixmarket") ||
                         contains(lower, "matrixmarket matrix");
  if (hasBanner) return readMatrixMarket(lines);
  if (looksLikeHarwellBoeing(start)) return readHarwellBoeing(lines, reading);
  if (looksLikeSupplement(start)) return {readSupplement(lines)};
  if (start.find('\0') != std::string_view::npos) {
    file.failInFile(
        "it is binary data of no known form; save an array with numpy.save, "
        "or a sparse matrix as Matrix Market");
  }
  if (reading == Reading::block || reading == Reading::matrixOrBlock)
    return {readPlainNumbers(lines)};
  // Plain numbers could be a matrix's rows, or its entries with their indices.
  if (contains(text, "# type: sparse"))
    file.failInFile("it is a sparse matrix in Octave's text form; write it with NIST's mmwrite.m");
  return readMatrixMarket(lines);
}

}  // namespace

MatrixFile readAnyForm(LineReader& lines, Reading reading, const FileOptions& options) {
  MatrixFile contents = readForm(lines, reading, options);
  if (reading == Reading::block && contents.rightSides) return {std::move(*contents.rightSides)};
  return contents;
}

}  // namespace spgpu
