#include "tests/support/problem.hpp"

#include "io/reader.hpp"
#include "matrices/generators.hpp"

namespace spgpu::test {

void append(Triplets& triplets, int row, int column, Number value) {
  triplets.rowIndices.push_back(row);
  triplets.colIndices.push_back(column);
  triplets.values.push_back(value);
}

Triplets makeGrid(int side, bool definite) {
  std::mt19937 random(side);
  const int order = side * side;
  const auto weight = [](int row) { return 1 + row % 3; };
  Triplets grid{order, order};
  for (int row = 0; row < order; ++row) {
    append(grid, row, row, Number(4.1, definite ? 0 : 0.3) * (1.0 * weight(row) * weight(row)));
    for (const int column : {row % side > 0 ? row - 1 : -1, row - side}) {
      if (column < 0) continue;
      const Number coupling =
          -std::polar(1.0 * weight(row) * weight(column), 0.3 * randomNumber(random).real());
      append(grid, row, column, coupling * (definite ? 1.0 : 1.3));
      append(grid, column, row, std::conj(coupling) * (definite ? 1.0 : 0.6));
    }
  }
  return grid;
}

Triplets makeDiagonal(const Numbers& diagonal) {
  const auto order = static_cast<int>(diagonal.size());
  Triplets triplets{order, order};
  for (int row = 0; row < order; ++row) append(triplets, row, row, diagonal[row]);
  return triplets;
}

Triplets makeDense(int order, const Numbers& elements) {
  Triplets triplets{order, order};
  for (int index = 0; index < order * order; ++index) {
    if (elements[index] != 0.0) append(triplets, index / order, index % order, elements[index]);
  }
  return triplets;
}

Triplets makeOblong(int rows, int cols) {
  std::mt19937 random(rows);
  const int shorter = std::min(rows, cols);
  Triplets oblong{std::max(rows, cols), shorter};
  for (int line = 0; line < oblong.rows; ++line) {
    append(oblong, line, line % shorter, 2.0 + randomNumber(random));
    for (const int step : {1, 5})
      append(oblong, line, (3 * line + step) % shorter, randomNumber(random));
  }
  if (rows < cols) oblong = {rows, cols, oblong.colIndices, oblong.rowIndices, oblong.values};
  return oblong;
}

Triplets readTriplets(const std::filesystem::path& path) {
  const Csr matrix = readMatrix(path);
  const PatternView pattern = matrix.pattern.view();
  Triplets triplets{pattern.rows,
                    pattern.cols,
                    {},
                    {pattern.columns, pattern.columns + pattern.entries},
                    decode(matrix.type, download({}, matrix.values))};
  for (int row = 0; row < pattern.rows; ++row)
    triplets.rowIndices.resize(pattern.offsets[row + 1], row);
  return triplets;
}

Triplets makeFreeChain(int order) {
  Triplets chain{order, order};
  for (int link = 0; link + 1 < order; ++link) {
    const double stiffness = 1 + link % 7 / 8.0;
    chain.rowIndices.insert(chain.rowIndices.end(), {link, link, link + 1, link + 1});
    chain.colIndices.insert(chain.colIndices.end(), {link, link + 1, link, link + 1});
    chain.values.insert(chain.values.end(), {stiffness, -stiffness, -stiffness, stiffness});
  }
  return chain;
}

Triplets makeStokes(int side, double stabilisation) {
  const int points = side * side;
  const Number phase = std::polar(1.0, 0.3);
  Triplets stokes{3 * points, 3 * points};
  const auto join = [&](int row, int column, Number value) {
    append(stokes, row, column, value);
    append(stokes, column, row, std::conj(value));
  };
  for (int point = 0; point < points; ++point) {
    const std::array before{point % side > 0 ? point - 1 : -1, point - side};
    for (int axis = 0; axis < 2; ++axis) {
      const int velocity = 3 * point + axis;
      append(stokes, velocity, velocity, 4);
      for (const int neighbour : before) {
        if (neighbour >= 0) join(velocity, 3 * neighbour + axis, -1);
      }
      join(velocity, 3 * point + 2, phase);
      if (before.at(axis) >= 0) join(velocity, 3 * before.at(axis) + 2, -phase);
    }
    if (stabilisation != 0) append(stokes, 3 * point + 2, 3 * point + 2, stabilisation);
  }
  return stokes;
}

Triplets makeProblem(const std::string& name) {
  const Csr matrix = generateMatrix(name);
  const PatternView pattern = matrix.pattern.view();
  Triplets triplets{pattern.rows, pattern.cols};
  for (int row = 0; row < pattern.rows; ++row) {
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry)
      append(triplets, row, pattern.columns[entry], matrix.value(entry).real);
  }
  return triplets;
}

Triplets changed(Triplets triplets, const std::function<Number(int, int, Number)>& change) {
  for (int64_t entry = 0; entry < triplets.size(); ++entry) {
    Number& value = triplets.values[entry];
    value = change(triplets.rowIndices[entry], triplets.colIndices[entry], value);
  }
  return triplets;
}

Triplets operated(Triplets triplets, spgpuOperation_t op) {
  if (op == SPGPU_OP_N) return triplets;
  std::swap(triplets.rows, triplets.cols);
  std::swap(triplets.rowIndices, triplets.colIndices);
  for (Number& value : triplets.values) value = op == SPGPU_OP_C ? std::conj(value) : value;
  return triplets;
}

Triplets mirrored(const Triplets& triplets, Symmetry symmetry) {
  std::map<std::pair<int, int>, Number> upper;
  for (int64_t entry = 0; entry < triplets.size(); ++entry)
    upper[std::minmax(triplets.rowIndices[entry], triplets.colIndices[entry])] =
        triplets.values[entry];
  const int order = std::max(triplets.rows, triplets.cols);
  const bool conjugates = symmetry == Symmetry::hermitian;
  Triplets result{order, order};
  for (const auto& [place, value] : upper) {
    const auto [row, column] = place;
    append(result, row, column, row == column && conjugates ? value.real() : value);
    if (row != column)
      append(result, column, row, conjugates ? Number(value.real(), 0 - value.imag()) : value);
  }
  return result;
}

Triplets rescaled(Triplets triplets) {
  return changed(std::move(triplets), [](int row, int column, Number value) {
    return value * (1.0 * (1 + row % 11) * (1 + column % 11));
  });
}

namespace {

std::string findFact(const client::Facts& facts, const std::string& key) {
  return std::map<std::string, std::string>(facts.begin(), facts.end())[key];
}

}  // namespace

std::string factOf(spgpuPreconditioner_t preconditioner, const std::string& key) {
  return findFact(client::factsOf(preconditioner), key);
}

std::string factOf(spgpuSolver_t solver, const std::string& key) {
  return findFact(client::factsOf(solver), key);
}

std::string factOf(spgpuEigensolver_t solver, const std::string& key) {
  return findFact(client::factsOf(solver), key);
}

testing::AssertionResult endsWith(const Solution& solution, spgpuSolverStop_t stop,
                                  const std::string& words) {
  if (solution.worst.stop != stop)
    return testing::AssertionFailure()
           << "it stopped with " << spgpuSolverStopString(solution.worst.stop);
  const bool isBreakdown = stop >= SPGPU_STOP_BREAKDOWN && stop <= SPGPU_STOP_DIVERGENCE;
  return failsWith(solution.status, isBreakdown ? SPGPU_BREAKDOWN : SPGPU_NOT_CONVERGED, words);
}

double distance(const Numbers& found, const Numbers& expected) {
  double difference = 0;
  double size = 0;
  for (size_t index = 0; index < expected.size(); ++index) {
    const double here = std::abs(found.at(index) - expected[index]);
    difference = std::isnan(here) ? INFINITY : std::max(difference, here);
    size = std::max(size, std::abs(expected[index]));
  }
  return difference / size;
}

OwnedPreconditioner Problem::preconditioner(const std::string& options) const {
  return client::createPreconditioner(handle_, matrix(), options);
}

void Problem::setValuesOf(const Problem& other) const {
  client::check(
      spgpuMatrixSetValues(handle_, matrix(), encode(type_, other.triplets().values).data()));
}

Problem::Problem(const client::Handle& handle, Triplets triplets, Type type, const Storage& storage)
    : Subject(handle, std::move(triplets), type, storage), handle_(handle), type_(type) {}

Numbers Problem::randomColumns(int count, unsigned seed) const {
  std::mt19937 random(seed);
  return tabulate(static_cast<size_t>(rows()) * count,
                  [&](size_t /*index*/) { return roundTo(type_, randomNumber(random)); });
}

client::OwnedSolver Problem::solver(const std::string& options) const {
  return client::createSolver(handle_, matrix(), options);
}

Solution Problem::solve(spgpuSolver_t solver, const Numbers& b, const Numbers& guess,
                        Placement placement) const {
  const auto count = static_cast<int>(b.size() / rows());
  const Columns right(handle_.queue(), type_, count, placement, b);
  const Columns x(handle_.queue(), type_, count, placement,
                  guess.empty() ? Numbers(static_cast<size_t>(triplets().cols) * count) : guess);
  const spgpuStatus_t status = client::withCalls(type_, [&](auto calls) {
    return calls.solve(handle_, solver, count, right, right.pitch(), x, x.pitch());
  });
  const bool hasResults = status == SPGPU_SUCCESS || status >= SPGPU_NOT_CONVERGED;
  EXPECT_EQ(right.elements(), encode(type_, b));
  return {client::summarize(solver, hasResults ? count : 0), status, x.elements(), x.now()};
}

Solution Problem::solve(spgpuSolver_t solver, spgpuOperation_t op, const Numbers& b) const {
  const bool isPlain = op == SPGPU_OP_N;
  const auto count = static_cast<int>(b.size() / (isPlain ? rows() : triplets().cols));
  const Columns right(handle_.queue(), type_, count, {}, b);
  const Columns x(handle_.queue(), type_, count, {},
                  Numbers(static_cast<size_t>(isPlain ? triplets().cols : rows()) * count));
  const spgpuStatus_t status = client::withCalls(type_, [&](auto calls) {
    return calls.solveOp(handle_, solver, op, count, right, right.pitch(), x, x.pitch());
  });
  const bool hasResults = status == SPGPU_SUCCESS || status >= SPGPU_NOT_CONVERGED;
  EXPECT_EQ(right.elements(), encode(type_, b));
  return {client::summarize(solver, hasResults ? count : 0), status, x.elements(), x.now()};
}

Numbers Problem::times(const Numbers& x, spgpuOperation_t op) const {
  const Triplets& a = triplets();
  Numbers y(op == SPGPU_OP_N ? a.rows : a.cols);
  for (int64_t entry = 0; entry < a.size(); ++entry) {
    if (op == SPGPU_OP_N) {
      y[a.rowIndices[entry]] += a.values[entry] * x[a.colIndices[entry]];
    } else {
      y[a.colIndices[entry]] += std::conj(a.values[entry]) * x[a.rowIndices[entry]];
    }
  }
  return y;
}

double Problem::residualOf(const Numbers& b, const Numbers& x, int column) const {
  using Long = std::complex<long double>;
  const size_t count = b.size() / rows();
  std::vector<Long> residual(rows());
  long double rightSide = 0;
  for (int row = 0; row < rows(); ++row)
    rightSide += std::norm(residual[row] = b[row * count + column]);
  for (int64_t entry = 0; entry < triplets().size(); ++entry) {
    residual[triplets().rowIndices[entry]] -=
        Long(triplets().values[entry]) * Long(x[triplets().colIndices[entry] * count + column]);
  }
  long double squares = 0;
  for (const Long element : residual) squares += std::norm(element);
  return squares == 0 ? 0 : static_cast<double>(std::sqrt(squares / rightSide));
}

testing::AssertionResult Problem::isSolved(const Numbers& b, const Solution& solution,
                                           double tolerance) const {
  if (solution.status != SPGPU_SUCCESS) return succeeds(solution.status);
  if (tolerance == 0) tolerance = singleOf(type_) == type_ ? 1e-5 : 1e-8;
  for (size_t column = 0; column < b.size() / rows(); ++column) {
    const client::ColumnFacts& facts = solution.columns.at(column);
    const double found = residualOf(b, solution.x, static_cast<int>(column));
    // The library's own residual has the rounding errors of the type.
    const bool agrees = std::fabs(found - facts.relativeResidual) <= 0.1 * tolerance;
    if (facts.stop != SPGPU_STOP_CONVERGED || facts.relativeResidual > tolerance || !agrees) {
      return testing::AssertionFailure()
             << "column " << column << " has a residual of " << found << ", and reports "
             << spgpuSolverStopString(facts.stop) << " at " << facts.relativeResidual;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace spgpu::test
