// A libFuzzer target: any bytes are either refused, or give a canonical matrix that survives being
// written and read again. scripts/fuzz.sh runs it.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <numeric>
#include <optional>

#include "io/archive.hpp"
#include "io/reader.hpp"
#include "io/writer.hpp"

using namespace spgpu;

namespace {

void insist(bool holds) {
  if (!holds) std::abort();
}

/// No mutation would get past a tar header's checksum, so each is set right.
void mendChecksums(std::string& bytes) {
  constexpr size_t checksumPlace = 148;
  constexpr size_t magicPlace = 257;
  for (size_t first = 0; first + Archive::blockBytes <= bytes.size();
       first += Archive::blockBytes) {
    if (bytes.compare(first + magicPlace, 5, "ustar") != 0) continue;
    auto* header = reinterpret_cast<unsigned char*>(&bytes[first]);
    std::fill_n(header + checksumPlace, 8, ' ');
    std::snprintf(&bytes[first + checksumPlace], 7, "%06o",
                  std::accumulate(header, header + Archive::blockBytes, 0U) & 0777777U);
  }
}

template <class T>
bool areEqual(const Buffer<T>& left, const Buffer<T>& right) {
  return std::equal(left.data(), left.data() + left.size(), right.data(),
                    right.data() + right.size());
}

void checkCanonical(const PatternView& pattern) {
  insist(pattern.offsets[0] == 0 && pattern.offsets[pattern.rows] == pattern.entries);
  for (int row = 0; row < pattern.rows; ++row) {
    const int* first = pattern.columns + pattern.offsets[row];
    const int* end = pattern.columns + pattern.offsets[row + 1];
    insist(first <= end && std::adjacent_find(first, end, std::greater_equal<>()) == end);
    insist(first == end || (*first >= 0 && end[-1] < pattern.cols));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const int descriptor = memfd_create("input", 0);
  static const std::string path = text("/proc/self/fd/", descriptor);
  static const std::string copy = text("copy-", getpid(), ".mtx");
  std::string bytes(data, data + size);
  mendChecksums(bytes);
  insist(ftruncate(descriptor, 0) == 0 &&
         pwrite(descriptor, bytes.data(), size, 0) == static_cast<ssize_t>(size));

  std::optional<MatrixFile> file;
  try {
    // Only a block may be plain numbers.
    file = readMatrixFile(path, size % 2 == 0 ? Reading::system : Reading::block);
  } catch (const Error& error) {
    insist(error.status() == Status::ioError);
    return 0;
  }
  const Csr& matrix = file->matrix;
  // Millions of empty rows are legal, and would only slow the search.
  if (matrix.pattern.rows > 100000) return -1;
  checkCanonical(matrix.pattern.view());
  Output output(copy);
  writeMatrixMarket(output, matrix.pattern.view(), {matrix.type, matrix.values.data()});
  const Csr again = readMatrix(copy);
  insist(areEqual(again.pattern.offsets, matrix.pattern.offsets) &&
         areEqual(again.pattern.columns, matrix.pattern.columns) &&
         areEqual(again.values, matrix.values));
  return 0;
}
