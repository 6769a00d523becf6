#include "tests/support/problem.hpp"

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
                  guess.empty() ? Numbers(b.size()) : guess);
  const spgpuStatus_t status = client::withCalls(type_, [&](auto calls) {
    return calls.solve(handle_, solver, count, right, right.pitch(), x, x.pitch());
  });
  const bool hasResults = status == SPGPU_SUCCESS || status >= SPGPU_NOT_CONVERGED;
  EXPECT_EQ(right.elements(), encode(type_, b));
  return {client::summarize(solver, hasResults ? count : 0), status, x.elements(), x.now()};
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
