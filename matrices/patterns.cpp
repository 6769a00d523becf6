#include "matrices/patterns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "formats/canonical.hpp"
#include "matrices/lattice.hpp"
#include "runtime/primitives.hpp"

namespace spgpu {
namespace {

using Columns = std::vector<int>;

enum Stream : uint64_t { points = 1, lengths, nearness, targets, quadrants, names };

int randomBelow(int64_t limit, Stream stream, uint64_t first, uint64_t second) {
  return static_cast<int>(randomUnit(stream, first, second) * static_cast<double>(limit));
}

/// A pattern whose rows list(row, columns) appends, in any order and with repeats. Each
/// row is listed twice, which costs less than keeping it.
template <class List>
Pattern fromRows(int rows, int cols, const List& list) {
  const Queue host;
  Pattern pattern{rows, cols, {host, int64_t{rows} + 1}, {}};
  const auto forEachRow = [&](const auto& use) {
#pragma omp parallel
    {
      Columns columns;
#pragma omp for schedule(dynamic, 4096)
      for (int row = 0; row < rows; ++row) {
        columns.clear();
        list(row, columns);
        if (!std::is_sorted(columns.begin(), columns.end())) {
          std::sort(columns.begin(), columns.end());
        }
        columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
        use(row, columns);
      }
    }
  };
  forEachRow([&](int row, const Columns& columns) {
    pattern.offsets[row] = static_cast<int64_t>(columns.size());
  });
  pattern.columns = {host, sizesToOffsets(host, pattern.offsets.data(), rows)};
  forEachRow([&](int row, const Columns& columns) {
    std::copy(columns.begin(), columns.end(), pattern.columns.data() + pattern.offsets[row]);
  });
  return pattern;
}

template <class List>
Pattern fromRows(int rows, const List& list) {
  return fromRows(rows, rows, list);
}

/// ⌊least·u^-exponent⌋ for a uniform u, which is kept above `leastDraw`.
int paretoLength(int row, int least, double exponent, double leastDraw) {
  return static_cast<int>(least *
                          std::pow(std::max(randomUnit(lengths, row, 0), leastDraw), -exponent));
}

std::vector<int> shuffledNumbers(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  for (int last = count - 1; last > 0; --last)
    std::swap(numbers[last], numbers[randomBelow(last + 1, names, last, 0)]);
  return numbers;
}

}  // namespace

Pattern stencilPattern(Lattice lattice, int mostSteps, int unknowns) {
  return fromRows(lattice.cells() * unknowns, [=](int row, Columns& columns) {
    lattice.forEachNear(row / unknowns, 1, [&](int node, int steps) {
      for (int unknown = 0; steps <= mostSteps && unknown < unknowns; ++unknown) {
        columns.push_back(node * unknowns + unknown);
      }
    });
  });
}

Pattern stencil5Pattern(int side) {
  return stencilPattern({side, side, 1}, 1, 1);
}
Pattern stencil7Pattern(int side) {
  return stencilPattern({side, side, side}, 1, 1);
}
Pattern stencil27Pattern(int side) {
  return stencilPattern({side, side, side}, 3, 1);
}
Pattern elasticityPattern(int side) {
  return stencilPattern({side, side, side}, 3, 3);
}

Pattern meshPattern(int side) {
  constexpr int perCell = 4;
  constexpr double radius = 1.2;
  const Lattice lattice{side, side, side};
  const int count = lattice.cells() * perCell;
  const Buffer<std::array<double, 3>> places(Queue{}, count);
#pragma omp parallel for
  for (int point = 0; point < count; ++point) {
    const std::array<int, 3> corner = lattice.coordinates(point / perCell);
    for (int axis = 0; axis < 3; ++axis) {
      places[point][axis] = corner[axis] + randomUnit(points, point, axis);
    }
  }
  return fromRows(count, [&](int point, Columns& columns) {
    lattice.forEachNear(point / perCell, 2, [&](int cell, int /*steps*/) {
      for (int other = cell * perCell; other < (cell + 1) * perCell; ++other) {
        double squared = 0;
        for (int axis = 0; axis < 3; ++axis) {
          const double gap = places[point][axis] - places[other][axis];
          squared += gap * gap;
        }
        if (squared < radius * radius) columns.push_back(other);
      }
    });
  });
}

Pattern scatteredMeshPattern(int side) {
  const Pattern mesh = meshPattern(side);
  const std::vector<int> renamed = shuffledNumbers(mesh.rows);
  std::vector<int> oldOf(mesh.rows);
  for (int point = 0; point < mesh.rows; ++point) oldOf[renamed[point]] = point;
  return fromRows(mesh.rows, [&](int row, Columns& columns) {
    for (int64_t entry = mesh.offsets[oldOf[row]]; entry < mesh.offsets[oldOf[row] + 1]; ++entry)
      columns.push_back(renamed[mesh.columns[entry]]);
  });
}

Pattern circuitPattern(int nodes) {
  constexpr int rails = 16;
  constexpr int railStride = 64;
  constexpr int64_t reach = 1000;
  // The rails are spread evenly, and rail r touches the nodes that are r modulo 64.
  std::array<int, rails> railNodes{};
  for (int rail = 0; rail < rails; ++rail) {
    railNodes[rail] = static_cast<int>(int64_t{nodes} * (2 * rail + 1) / (int64_t{2} * rails));
  }
  return fromRows(nodes, [=](int row, Columns& columns) {
    columns.push_back(row);
    const int64_t first = std::max<int64_t>(row - reach, 0);
    const int64_t span = std::min<int64_t>(row + reach + 1, nodes) - first;
    for (int link = randomBelow(10, lengths, row, 0); link >= 0; --link) {
      const bool near = randomUnit(nearness, row, link) < 0.95;
      columns.push_back(near ? static_cast<int>(first) + randomBelow(span, targets, row, link)
                             : randomBelow(nodes, targets, row, link));
    }
    if (row % railStride < rails) columns.push_back(railNodes[row % railStride]);
    for (int rail = 0; rail < rails; ++rail) {
      for (int64_t node = rail; row == railNodes[rail] && node < nodes; node += railStride) {
        columns.push_back(static_cast<int>(node));
      }
    }
  });
}

Pattern rmatPattern(int scale) {
  constexpr int edgesPerVertex = 16;
  const int vertices = 1 << scale;
  const std::vector<int> renamed = shuffledNumbers(vertices);
  const KeyCoder coder(vertices, vertices);
  Buffer<uint64_t> keys(Queue{}, int64_t{vertices} * edgesPerVertex);
#pragma omp parallel for
  for (int64_t edge = 0; edge < keys.size(); ++edge) {
    int row = 0;
    int column = 0;
    for (int level = 0; level < scale; ++level) {
      // The quadrants, row by row, have the chances 0.57, 0.19, 0.19 and 0.05.
      const double draw = randomUnit(quadrants, edge, level);
      const int quadrant = static_cast<int>(draw >= 0.57) + static_cast<int>(draw >= 0.76) +
                           static_cast<int>(draw >= 0.95);
      row = 2 * row + quadrant / 2;
      column = 2 * column + quadrant % 2;
    }
    keys[edge] = coder.key(renamed[row], renamed[column]);
  }
  return compressKeys(Queue{}, vertices, vertices, coder, std::move(keys)).pattern;
}

Pattern spikePattern(int rows) {
  return fromRows(rows, [=](int row, Columns& columns) {
    for (int64_t column = std::max(row - 2, 0); column < std::min<int64_t>(row + 3L, rows);
         ++column)
      columns.push_back(static_cast<int>(column));
    for (int64_t column = 0; row == rows / 2 && column < rows; column += 10)
      columns.push_back(static_cast<int>(column));
  });
}

Pattern uniformPattern(int rows) {
  return fromRows(rows, [=](int row, Columns& columns) {
    for (int draw = 0; static_cast<int>(columns.size()) < std::min(12, rows); ++draw) {
      const int column = randomBelow(rows, targets, row, draw);
      if (std::find(columns.begin(), columns.end(), column) == columns.end()) {
        columns.push_back(column);
      }
    }
  });
}

Pattern widePattern(int rows) {
  const int cols = 5 * rows;
  return fromRows(rows, cols, [=](int row, Columns& columns) {
    for (int link = paretoLength(row, 3, 0.8, 1e-5); link > 0; --link) {
      const double draw = randomUnit(targets, row, link);
      const auto distance = static_cast<int64_t>(200000 * draw * draw);
      columns.push_back(static_cast<int>((int64_t{5} * row + distance) % cols));
    }
  });
}

Pattern tallPattern(int rows) {
  constexpr int cols = 5000;
  return fromRows(rows, cols, [=](int row, Columns& columns) {
    for (int link = 3 + randomBelow(11, lengths, row, 0); link > 0; --link)
      columns.push_back(randomBelow(cols, targets, row, link));
  });
}

Pattern longRowsPattern(int rows) {
  return fromRows(rows, [=](int row, Columns& columns) {
    for (int link = 200 + randomBelow(700, lengths, row, 0); link > 0; --link)
      columns.push_back(
          static_cast<int>((int64_t{row} + randomBelow(30000, targets, row, link)) % rows));
  });
}

Pattern webPattern(int pages) {
  return fromRows(pages, [=](int row, Columns& columns) {
    for (int link = paretoLength(row, 4, 0.7, 1e-6); link > 0; --link) {
      const double draw = randomUnit(targets, row, link);
      const int64_t target =
          randomUnit(nearness, row, link) < 0.75
              ? row + static_cast<int64_t>(3000 * draw)
              : 7919 * static_cast<int64_t>(pages * (draw * draw) * (draw * draw));
      columns.push_back(static_cast<int>(target % pages));
    }
  });
}

Pattern documentsPattern(int documents) {
  const int words = std::max(documents / 3, 1);
  return fromRows(documents, words, [=](int row, Columns& columns) {
    // Box and Muller's transform.
    const double normal = std::sqrt(-2 * std::log(randomUnit(lengths, row, 0))) *
                          std::cos(2 * M_PI * randomUnit(lengths, row, 1));
    for (auto link = static_cast<int>(std::exp(4 + normal)); link > 0; --link)
      columns.push_back(static_cast<int>(std::pow(words, randomUnit(targets, row, link))) - 1);
  });
}

Pattern withDenseBlocks(const PatternView& pattern, int size) {
  return fromRows(pattern.rows * size, pattern.cols * size, [&](int row, Columns& columns) {
    for (int64_t entry = pattern.offsets[row / size]; entry < pattern.offsets[row / size + 1];
         ++entry) {
      for (int within = 0; within < size; ++within)
        columns.push_back(pattern.columns[entry] * size + within);
    }
  });
}

}  // namespace spgpu
