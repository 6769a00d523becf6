#include "matrices/generators.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <variant>

#include "io/words.hpp"
#include "matrices/patterns.hpp"
#include "matrices/problems.hpp"
#include "runtime/error.hpp"

namespace spgpu {
namespace {

struct Generator {
  std::string_view kind;
  /// A pattern, which gets random values, or a problem with its own.
  std::variant<Pattern (*)(int size), Csr (*)(int size)> make;
  int largestSize;  ///< With fewer than 2^31 rows.
  bool takesSpd;
  double entriesPerCell;  ///< About.
  int dimensions;         ///< 0: the size is an exponent.

  [[nodiscard]] bool isProblem() const { return make.index() == 1; }
  [[nodiscard]] double bytesFor(int size) const {
    return (sizeof(int) + sizeof(double)) * entriesPerCell *
           (dimensions > 0 ? std::pow(size, dimensions) : std::exp2(size));
  }
};

constexpr std::array<Generator, 24> generators{{
    {"stencil5", stencil5Pattern, 46340, true, 5, 2},
    {"stencil7", stencil7Pattern, 1290, true, 7, 3},
    {"stencil27", stencil27Pattern, 1290, true, 27, 3},
    {"elasticity", elasticityPattern, 894, true, 243, 3},
    {"mesh", meshPattern, 812, true, 116, 3},
    {"scattered-mesh", scatteredMeshPattern, 812, true, 232, 3},
    {"circuit", circuitPattern, INT_MAX, false, 7, 1},
    {"rmat", rmatPattern, 30, false, 16, 0},
    {"uniform", uniformPattern, INT_MAX, false, 12, 1},
    {"spike", spikePattern, INT_MAX, false, 5, 1},
    {"wide", widePattern, INT_MAX / 5, false, 14, 1},
    {"tall", tallPattern, INT_MAX, false, 8, 1},
    {"long-rows", longRowsPattern, INT_MAX, false, 550, 1},
    {"web", webPattern, INT_MAX, false, 13, 1},
    {"documents", documentsPattern, INT_MAX, false, 90, 1},
    {"poisson5", poisson5Problem, 46340, false, 5, 2},
    {"poisson7", poisson7Problem, 1290, false, 7, 3},
    {"poisson27", poisson27Problem, 1290, false, 27, 3},
    {"anisotropic", anisotropicProblem, 1290, false, 7, 3},
    {"jumps", jumpsProblem, 1290, false, 7, 3},
    {"lognormal", lognormalProblem, 1290, false, 7, 3},
    {"wind", windProblem, 1290, false, 7, 3},
    {"convection", convectionProblem, 1290, false, 7, 3},
    {"solid", solidProblem, 894, false, 243, 3},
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

struct Suffixes {
  bool definite = false;
  int blockSize = 1;
};

/// `words` is empty, or begins with a colon.
Suffixes parseSuffixes(std::string_view name, std::string_view words) {
  constexpr std::string_view block = ":block";
  Suffixes suffixes;
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(':', 1));
    words.remove_prefix(word.size());
    if (word == ":spd" && !suffixes.definite) {
      suffixes.definite = true;
      continue;
    }
    require(word.size() == block.size() + 1 && word.substr(0, block.size()) == block &&
                word.back() >= '2' && word.back() <= '8' && suffixes.blockSize == 1,
            name, ": the only suffixes are :spd, and one of :block2 to :block8");
    suffixes.blockSize = word.back() - '0';
  }
  return suffixes;
}

Csr generateOne(std::string_view name) {
  const Generator* generator = generatorOf(name);
  require(generator != nullptr, quoted(name), " is not a generator's KIND:SIZE");
  const std::string_view rest = name.substr(generator->kind.size() + 1);
  const std::string_view sizeText = rest.substr(0, rest.find(':'));
  const auto [definite, blockSize] = parseSuffixes(name, rest.substr(sizeText.size()));
  require(!definite || generator->takesSpd, name,
          ": only the stencils, elasticity and the meshes have :spd");
  require(blockSize == 1 || !generator->isProblem(), name,
          ": it has values of its own, and only a pattern takes blocks");
  const std::optional<int64_t> size = parseInteger(sizeText);
  require(size && *size >= 1 && *size <= generator->largestSize, name,
          ": the size must be a whole number from 1 to ", generator->largestSize);
  requireRoom(hostDevice, generator->bytesFor(static_cast<int>(*size)) * blockSize * blockSize,
              name);
  if (generator->isProblem()) return std::get<1>(generator->make)(static_cast<int>(*size));
  Pattern pattern = std::get<0>(generator->make)(static_cast<int>(*size));
  if (blockSize > 1) {
    require(greater(pattern.rows, pattern.cols) <= INT_MAX / blockSize, name, ": it has more than ",
            INT_MAX, " rows or columns");
    pattern = withDenseBlocks(pattern.view(), blockSize);
  }
  Bytes values = valuesFor(pattern.view(), definite);
  return {std::move(pattern), Type::realDouble, std::move(values)};
}

Csr joinDiagonally(std::vector<Csr> blocks) {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t entries = 0;
  for (const Csr& block : blocks) {
    rows += block.pattern.rows;
    cols += block.pattern.cols;
    entries += block.pattern.columns.size();
  }
  require(greater(rows, cols) <= INT_MAX, "the joined matrix has more than ", INT_MAX,
          " rows or columns");
  Csr joined = Csr::allocate({}, {static_cast<int>(rows), static_cast<int>(cols), entries},
                             Type::realDouble);
  int firstRow = 0;
  int firstColumn = 0;
  int64_t firstEntry = 0;
  for (Csr& block : blocks) {
    const PatternView part = block.pattern.view();
    std::transform(part.offsets, part.offsets + part.rows + 1, &joined.pattern.offsets[firstRow],
                   [&](int64_t offset) { return offset + firstEntry; });
    std::transform(part.columns, part.columns + part.entries, &joined.pattern.columns[firstEntry],
                   [&](int column) { return column + firstColumn; });
    std::copy_n(block.values.data(), block.values.size(),
                &joined.values[firstEntry * sizeof(double)]);
    firstRow += part.rows;
    firstColumn += part.cols;
    firstEntry += part.entries;
    block = {};
  }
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

bool hasRandomValues(const std::string& name) {
  const Generator* generator = generatorOf(name);
  return generator != nullptr && !generator->isProblem();
}

Csr generateMatrix(const std::string& name) {
  std::vector<Csr> blocks;
  for (size_t first = 0; first <= name.size();) {
    const size_t plus = std::min(name.find('+', first), name.size());
    blocks.push_back(generateOne(std::string_view(name).substr(first, plus - first)));
    first = plus + 1;
  }
  return blocks.size() == 1 ? std::move(blocks.front()) : joinDiagonally(std::move(blocks));
}

std::optional<HostArray> generateCoordinates(const std::string& name) {
  const size_t colon = name.find(':');
  const std::optional<int64_t> side = parseInteger(std::string_view(name).substr(colon + 1));
  if (name.substr(0, colon) != "solid" || !side) return {};
  return solidCoordinates(static_cast<int>(*side));
}

const std::vector<std::string>& suiteNames() {
  static const std::vector<std::string> names{
      "stencil5:3000",   "stencil7:200", "stencil27:128",   "elasticity:64", "mesh:80",
      "circuit:6000000", "rmat:22",      "uniform:4000000", "stencil7:32",   "mesh:24"};
  return names;
}

}  // namespace spgpu
