#include "matrices/generators.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "io/words.hpp"
#include "matrices/patterns.hpp"
#include "runtime/error.hpp"

namespace spgpu {
namespace {

struct Generator {
  std::string_view kind;
  Pattern (*pattern)(int size);
  int largestSize;  ///< With fewer than 2^31 rows.
  bool symmetric;
  double entriesPerCell;  ///< About.
  int dimensions;         ///< 0: the size is an exponent.

  [[nodiscard]] double bytesFor(int size) const {
    return (sizeof(int) + sizeof(double)) * entriesPerCell *
           (dimensions > 0 ? std::pow(size, dimensions) : std::exp2(size));
  }
};

constexpr std::array<Generator, 9> generators{{
    {"stencil5", stencil5Pattern, 46340, true, 5, 2},
    {"stencil7", stencil7Pattern, 1290, true, 7, 3},
    {"stencil27", stencil27Pattern, 1290, true, 27, 3},
    {"elasticity", elasticityPattern, 894, true, 243, 3},
    {"mesh", meshPattern, 812, true, 116, 3},
    {"circuit", circuitPattern, INT_MAX, false, 7, 1},
    {"rmat", rmatPattern, 30, false, 16, 0},
    {"uniform", uniformPattern, INT_MAX, false, 12, 1},
    {"spike", spikePattern, INT_MAX, false, 5, 1},
}};

constexpr uint64_t valueStream = 100;
constexpr double diagonalShift = 0.01;

const Generator* generatorOf(std::string_view name) {
  const size_t colon = name.find(':');
  const auto* found =
      std::find_if(generators.begin(), generators.end(), [&](const auto& generator) {
        return colon != std::string_view::npos && generator.kind == name.substr(0, colon);
      });
  return found != generators.end() ? found : nullptr;
}

Bytes valuesFor(const PatternView& pattern, bool definite) {
  Bytes bytes(Queue{}, pattern.entries * int64_t{sizeof(double)});
  auto* values = reinterpret_cast<double*>(bytes.data());
#pragma omp parallel for schedule(dynamic, 4096)
  for (int row = 0; row < pattern.rows; ++row) {
    double* diagonal = nullptr;
    double weight = diagonalShift;
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      const int column = pattern.columns[entry];
      if (!definite) {
        values[entry] = 2 * randomUnit(valueStream, row, column) - 1;
      } else if (column == row) {
        diagonal = values + entry;
      } else {
        values[entry] = -randomUnit(valueStream, std::min(row, column), std::max(row, column));
        weight -= values[entry];
      }
    }
    if (diagonal != nullptr) *diagonal = weight;
  }
  return bytes;
}

HostMatrix generateOne(std::string_view name) {
  const Generator* generator = generatorOf(name);
  require(generator != nullptr, quoted(name), " is not a generator's KIND:SIZE");
  std::string_view sizeText = name.substr(generator->kind.size() + 1);
  const size_t colon = sizeText.find(':');
  const bool definite = colon != std::string_view::npos;
  require(!definite || sizeText.substr(colon) == ":spd", name, ": the only suffix is :spd");
  require(!definite || generator->symmetric, name, ": only the grids and the mesh have :spd");
  const std::optional<int64_t> size = parseInteger(sizeText.substr(0, colon));
  require(size && *size >= 1 && *size <= generator->largestSize, name,
          ": the size must be a whole number from 1 to ", generator->largestSize);
  requireRoom(hostDevice, generator->bytesFor(static_cast<int>(*size)), name);
  Pattern pattern = generator->pattern(static_cast<int>(*size));
  Bytes values = valuesFor(pattern.view(), definite);
  return {std::move(pattern), Type::realDouble, std::move(values)};
}

HostMatrix joinDiagonally(const HostMatrix& first, const HostMatrix& second) {
  const PatternView top = first.pattern.view();
  const PatternView bottom = second.pattern.view();
  require(top.rows <= INT_MAX - bottom.rows, "the joined matrix has more than ", INT_MAX, " rows");
  const Queue host;
  const int rows = top.rows + bottom.rows;
  HostMatrix joined{{rows, rows, {host, int64_t{rows} + 1}, {host, top.entries + bottom.entries}},
                    Type::realDouble,
                    {host, first.values.size() + second.values.size()}};
  std::transform(bottom.offsets, bottom.offsets + bottom.rows + 1,
                 std::copy_n(top.offsets, top.rows, joined.pattern.offsets.data()),
                 [&](int64_t offset) { return offset + top.entries; });
  std::transform(bottom.columns, bottom.columns + bottom.entries,
                 std::copy_n(top.columns, top.entries, joined.pattern.columns.data()),
                 [&](int column) { return column + top.cols; });
  std::copy_n(second.values.data(), second.values.size(),
              std::copy_n(first.values.data(), first.values.size(), joined.values.data()));
  return joined;
}

}  // namespace

std::vector<std::string> generatorKinds() {
  std::vector<std::string> kinds(generators.size());
  std::transform(generators.begin(), generators.end(), kinds.begin(),
                 [](const auto& generator) { return generator.kind; });
  return kinds;
}

bool isGeneratorName(const std::string& name) {
  return generatorOf(name) != nullptr;
}

HostMatrix generateMatrix(const std::string& name) {
  size_t plus = name.find('+');
  HostMatrix matrix = generateOne(name.substr(0, plus));
  while (plus != std::string::npos) {
    const size_t first = plus + 1;
    plus = name.find('+', first);
    matrix = joinDiagonally(matrix, generateOne(name.substr(first, plus - first)));
  }
  return matrix;
}

const std::vector<std::string>& suiteNames() {
  static const std::vector<std::string> names{
      "stencil5:3000",   "stencil7:200", "stencil27:128",   "elasticity:64", "mesh:80",
      "circuit:6000000", "rmat:22",      "uniform:4000000", "stencil7:32",   "mesh:24"};
  return names;
}

}  // namespace spgpu
