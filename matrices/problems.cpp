#include "matrices/problems.hpp"

#include <cmath>

#include "matrices/lattice.hpp"
#include "runtime/hash.hpp"

namespace spgpu {
namespace {

using Point = std::array<int, 3>;

/// Gives each entry value(row, column).
template <class Value>
Csr withValues(Pattern pattern, const Value& value) {
  const PatternView view = pattern.view();
  Csr matrix{
      std::move(pattern), Type::realDouble, {Queue{}, view.entries * int64_t{sizeof(double)}}};
  auto* values = reinterpret_cast<double*>(matrix.values.data());
#pragma omp parallel for schedule(dynamic, 4096)
  for (int row = 0; row < view.rows; ++row) {
    for (int64_t entry = view.offsets[row]; entry < view.offsets[row + 1]; ++entry)
      values[entry] = value(row, view.columns[entry]);
  }
  return matrix;
}

/// A point is joined to each neighbour by -weight(point, step). Its diagonal is the sum of its
/// weights, those of the neighbours beyond the boundary included.
template <class Weight>
Csr gridProblem(int side, int dimensions, int mostSteps, const Weight& weight) {
  const Lattice lattice{side, side, dimensions == 3 ? side : 1};
  std::vector<Point> steps;
  for (int code = 0; code < 27; ++code) {
    const Point step{code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
    const int length = std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]);
    if (length > 0 && length <= mostSteps && (dimensions == 3 || step[2] == 0))
      steps.push_back(step);
  }
  return withValues(stencilPattern(lattice, mostSteps, 1), [&](int row, int column) {
    const Point point = lattice.coordinates(row);
    const Point other = lattice.coordinates(column);
    if (row != column)
      return -weight(point, {other[0] - point[0], other[1] - point[1], other[2] - point[2]});
    double sum = 0;
    for (const Point& step : steps) sum += weight(point, step);
    return sum;
  });
}

double evenWeight(const Point& /*point*/, const Point& /*step*/) {
  return 1;
}

/// Each face has the harmonic mean of its two points' conductivities.
template <class Conductivity>
Csr diffusionProblem(int side, const Conductivity& conductivity) {
  return gridProblem(side, 3, 1, [&](const Point& point, const Point& step) {
    Point other{};
    for (int axis = 0; axis < 3; ++axis)
      other[axis] = std::clamp(point[axis] + step[axis], 0, side - 1);
    const double here = conductivity(point);
    const double there = conductivity(other);
    return 2 * here * there / (here + there);
  });
}

/// A smooth function on the grid, with a mean near 0 and a deviation near 1. It adds products of a
/// cosine along each axis, of random phases and up to four periods.
class RandomField {
 public:
  RandomField(int side, int seed) : waves_(static_cast<size_t>(side) * 3) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int mode = 0; mode < modes; ++mode) {
        const int key = 2 * ((seed * modes + mode) * 3 + axis);
        for (int place = 0; place < side; ++place) {
          const double turns = 4 * randomFor(key) * (place + 0.5) / side + randomFor(key + 1);
          waves_[place * 3 + axis][mode] = std::cos(2 * M_PI * turns);
        }
      }
    }
  }

  double operator()(const Point& point) const {
    double sum = 0;
    for (int mode = 0; mode < modes; ++mode) {
      double product = 1;
      for (int axis = 0; axis < 3; ++axis) product *= waves_[point[axis] * 3 + axis][mode];
      sum += product;
    }
    return sum;
  }

 private:
  static constexpr int modes = 8;

  std::vector<std::array<double, modes>> waves_;
};

/// Integrals over a line of unit elements, of the hat functions of two nodes and their derivatives.
struct Hats {
  int nodes;

  [[nodiscard]] double integral(int first, bool derivesFirst, int second,
                                bool derivesSecond) const {
    const int before = first > 0 ? 1 : 0;
    const int after = first < nodes - 1 ? 1 : 0;
    if (derivesFirst && derivesSecond) return first == second ? before + after : -1;
    if (!derivesFirst && !derivesSecond) return first == second ? (before + after) / 3.0 : 1 / 6.0;
    if (first == second) return (before - after) / 2.0;
    return (derivesFirst ? first - second : second - first) / 2.0;
  }
};

}  // namespace

Csr poisson5Problem(int side) {
  return gridProblem(side, 2, 1, evenWeight);
}
Csr poisson7Problem(int side) {
  return gridProblem(side, 3, 1, evenWeight);
}
Csr poisson27Problem(int side) {
  return gridProblem(side, 3, 3, evenWeight);
}

Csr anisotropicProblem(int side) {
  return gridProblem(side, 3, 1, [](const Point& /*point*/, const Point& step) {
    return step[0] != 0 ? 1 : step[1] != 0 ? 0.1 : 0.001;
  });
}

Csr jumpsProblem(int side) {
  return diffusionProblem(side, [](const Point& point) {
    const auto [x, y, z] = Point{point[0] / 8, point[1] / 8, point[2] / 8};
    return std::array{1e0, 1e1, 1e2, 1e3, 1e4}[(x * x + 3 * y * y + 7 * z * z + x * y + y * z) % 5];
  });
}

Csr lognormalProblem(int side) {
  const RandomField field(side, 0);
  return diffusionProblem(side, [&](const Point& point) { return std::exp(2 * field(point)); });
}

Csr windProblem(int side) {
  const std::array fields{RandomField(side, 1), RandomField(side, 2), RandomField(side, 3)};
  return gridProblem(side, 3, 1, [&](const Point& point, const Point& step) {
    const int axis = std::abs(step[1]) + 2 * std::abs(step[2]);
    Point across = point;
    across[axis] = 0;  // So no cell gains or loses by the flow.
    return 1 + std::max(-5 * fields[axis](across) * step[axis], 0.0);
  });
}

Csr convectionProblem(int side) {
  return gridProblem(side, 3, 1, [&](const Point& point, const Point& step) {
    const double x = 2.0 * (point[0] + 1) / (side + 1) - 1;
    const double y = 2.0 * (point[1] + 1) / (side + 1) - 1;
    const double flow =
        20 * y * (1 - x * x) * step[0] - 20 * x * (1 - y * y) * step[1] + 2 * step[2];
    return 1 + std::max(-flow, 0.0);
  });
}

Csr solidProblem(int side) {
  constexpr double poisson = 0.3;
  constexpr double lambda = poisson / ((1 + poisson) * (1 - 2 * poisson));
  constexpr double mu = 1 / (2 * (1 + poisson));
  const Lattice free{side - 1, side, side};
  const Hats hats{side};
  return withValues(stencilPattern(free, 3, 3), [&](int row, int column) {
    const Point first = free.coordinates(row / 3);
    const Point second = free.coordinates(column / 3);
    // Of the two nodes' shape functions, derived along these axes. They are products of hats.
    const auto integral = [&](int firstAxis, int secondAxis) {
      double product = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const int fixed = axis == 0 ? 1 : 0;
        product *= hats.integral(first[axis] + fixed, axis == firstAxis, second[axis] + fixed,
                                 axis == secondAxis);
      }
      return product;
    };
    const int along = row % 3;
    const int across = column % 3;
    const double shear = along == across ? integral(0, 0) + integral(1, 1) + integral(2, 2) : 0;
    return lambda * integral(along, across) + mu * (integral(across, along) + shear);
  });
}

HostArray solidCoordinates(int side) {
  const Lattice free{side - 1, side, side};
  const int nodes = (side - 1) * side * side;
  HostArray points = HostArray::zeros(nodes, 3, Type::realDouble, "the coordinates");
  for (int node = 0; node < nodes; ++node) {
    for (int64_t axis = 0; axis < 3; ++axis)
      elementsOf<double>(points.values)[axis * nodes + node] =
          free.coordinates(node)[axis] + (axis == 0 ? 1 : 0);
  }
  return points;
}

}  // namespace spgpu
